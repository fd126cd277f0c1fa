import numpy as np
import pytest
from sklearn.datasets import make_moons

from engine.model.scoring import risks
from engine.study import Operating
from engine.teaching.boundary import Shading, boundary
from engine.teaching.plane import MOST_POINTS, leading_features
from engine.teaching.round_state import RoundState
from tests.tables import dataset_of, mixed_dataset


def drawn(lesson, number, chosen, quantity, cutoff=0.5, booster=0):
    return boundary(
        RoundState(lesson, number, booster), chosen, Shading(quantity, Operating(), cutoff)
    )


def under_the_points(found, cells):
    pairs = zip(found.plane.edges, found.plane.places, strict=True)
    return cells[tuple(edges[1:-1].searchsorted(places) for edges, places in pairs)]


@pytest.fixture(scope="module")
def moons(learn):
    dataset = dataset_of(*make_moons(300, noise=0.2, random_state=3))
    return learn(dataset, rounds=100, thresholds="exact", criterion="gini")


@pytest.mark.parametrize(("number", "mistakes"), [(1, 50), (3, 27), (50, 12), (100, 12)])
def test_the_moons_mistakes_are_the_points_on_the_other_colour(moons, number, mistakes):
    found = drawn(moons, number, (0, 1), "vote")
    assert found.wrong.sum() == mistakes
    assert (found.wrong == (under_the_points(found, found.called) != found.labels)).all()


def test_the_moons_first_cut_and_last_f1(moons):
    first = drawn(moons, 1, (0, 1), "mean vote")
    assert first.cuts == [(1, pytest.approx(0.304033, abs=1e-6))]
    assert np.unique(first.values).tolist() == [-1, 1]
    assert first.weights[first.wrong].sum() == pytest.approx(150)
    assert drawn(moons, 100, (0, 1), "risk").f1 == pytest.approx(0.96)


def test_a_risk_is_called_at_the_cut_off(moons):
    found = drawn(moons, 20, (0, 1), "risk", cutoff=0.2)
    assert (found.called == (found.values >= 0.2)).all()
    assert found.called.sum() > drawn(moons, 20, (0, 1), "risk").called.sum()


def test_the_ten_points_step_curve(ten_points):
    found = drawn(ten_points, 3, leading_features(ten_points), "score")
    assert found.plane.edges[0][1:-1].tolist() == [2.5, 5.5, 8.5]
    assert found.values == pytest.approx([0.32125, -0.52605, 0.97803, -0.32125], abs=1e-5)


@pytest.mark.parametrize(("classes", "depth"), [(2, 1), (3, 2)])
def test_cells_hold_the_models_risks_with_the_others_at_typical_values(learn, classes, depth):
    dataset = mixed_dataset(4, 201, classes)
    lesson = learn(dataset, "recommended", rounds=40, depth=depth)
    found = drawn(lesson, 30, (1, 3), "risk", booster=len(lesson.model.start) - 1)
    age, marker, visits, ward, sex = dataset.predictors
    commonest_sex = np.bincount(sex.values.astype(int)).argmax()
    held = [
        column.take(np.full(201, np.flatnonzero(column.values == value)[0]))
        for column, value in [
            (age, np.median(age.values)),
            (visits, np.median(visits.values)),
            (sex, commonest_sex),
        ]
    ]
    expected = risks(lesson.model.at(30), [marker, ward, *held])[:, -1]
    assert under_the_points(found, found.values) == pytest.approx(expected)
    assert found.plane.held[0] == f"age = {np.median(age.values):.4g}"


def test_a_large_table_is_drawn_from_the_same_few_rows_at_every_round(learn):
    lesson = learn(mixed_dataset(0, 5_000), rounds=3)
    rows = drawn(lesson, 1, (0, 1), "vote").plane.rows
    assert len(set(rows)) == MOST_POINTS
    assert (drawn(lesson, 3, (0, 2), "vote").plane.rows == rows).all()
