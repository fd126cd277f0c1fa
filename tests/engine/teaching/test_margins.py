import numpy as np
import pytest

from engine.teaching.margins import MarginCurves, suspects
from tests.tables import dataset_of, mixed_dataset


def test_the_ten_points_margins(ten_points):
    curves = MarginCurves(ten_points)
    assert curves.at(1).tolist() == [1] * 6 + [-1] * 3 + [1]
    expected = np.repeat([0.32125, 0.52605, 0.97803, 0.32125], [3, 3, 3, 1]) / 1.82533
    assert curves.at(3) == pytest.approx(expected, abs=1e-5)
    assert suspects(ten_points, 1).rows.tolist() == [6, 7, 8]
    assert suspects(ten_points, 3).count == 0


@pytest.mark.parametrize(("classes", "rule"), [(2, "discrete"), (2, "logit"), (4, "gentle")])
def test_the_share_of_negative_margins_is_the_training_error(learn, classes, rule):
    lesson = learn(mixed_dataset(7, classes=classes), "recommended", rule=rule, rounds=50)
    curves = MarginCurves(lesson)
    for number in 5, 50:
        x, y = curves.distribution(number)
        assert (np.diff(x) >= -1e-12).all() and (y[0], y[-1]) == (0, 1)
        assert y[x < 0][-1] == pytest.approx(lesson.model.rounds[number - 1].train_error)
    assert curves.by_round()[2].y[-1] == pytest.approx(np.median(curves.at(50)))


def test_mislabelled_rows_head_the_suspects(learn):
    points = np.random.default_rng(0).normal(size=(400, 2))
    labels = points.sum(axis=1) > 0
    flipped = np.argsort(-np.abs(points.sum(axis=1)))[[20, 40, 60, 80]]
    labels[flipped] ^= True
    found = suspects(learn(dataset_of(points, labels), "recommended", rounds=120), 100)
    assert set(found.rows[:4]) == set(flipped)
    assert (found.missed[:4] > 0.9).all() and (np.diff(found.margins) >= -1e-9).all()


def test_being_a_rare_event_is_not_enough_to_be_a_suspect(learn):
    rng = np.random.default_rng(1)
    x = rng.normal(size=2_000)
    events = x + rng.logistic(size=len(x)) > 3.5
    lesson = learn(dataset_of({"x": x}, events), "recommended", rounds=60)
    missed_by_the_vote = lesson.model.rounds[-1].train_error * len(x)
    assert suspects(lesson, 60).count < 0.5 * missed_by_the_vote
