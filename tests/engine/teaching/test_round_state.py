import gc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.boosting.rules import RULES
from engine.present.thinning import alpha_bars, thinned
from engine.study import PRESETS
from engine.teaching.lesson import lesson_of
from engine.teaching.round_state import RoundState
from engine.teaching.stump import stump_picture
from tests.tables import dataset_of, mixed_dataset, run_on


def test_the_weights_of_the_ten_points(ten_points):
    state = RoundState(ten_points, 2, 0)
    assert state.before == pytest.approx(np.repeat([1 / 14, 1 / 6, 1 / 14], [6, 3, 1]))
    assert state.after == pytest.approx(np.repeat([1 / 22, 1 / 6, 7 / 66, 1 / 22], [3, 3, 3, 1]))
    assert state.heaviest(4).tolist() == [3, 4, 5, 6]
    assert not ten_points.caveat


@settings(max_examples=25)
@given(st.integers(0, 99), st.sampled_from(list(RULES)), st.integers(1, 3), st.integers(2, 3))
def test_the_weights_give_the_error_that_training_recorded(learn, seed, rule, depth, classes):
    lesson = learn(
        mixed_dataset(seed, 80, classes), "recommended", rule=rule, depth=depth, rounds=6
    )
    for number in range(1, len(lesson.model.rounds) + 1):
        state = RoundState(lesson, number, seed % len(lesson.model.start))
        assert state.before @ state.rule_is_wrong == pytest.approx(state.step.weighted_error)
        assert sum(each.rows for each in state.leaves) == 80


@settings(max_examples=20)
@given(st.integers(0, 99), st.sampled_from(["grid", "exact", "random"]), st.sampled_from([12, 200]))
def test_each_bar_stands_on_the_side_that_its_rows_take(learn, seed, thresholds, rows):
    lesson = learn(mixed_dataset(seed, rows), rounds=10, thresholds=thresholds, criterion="gini")
    for number in range(1, len(lesson.model.rounds) + 1):
        state = RoundState(lesson, number, 0)
        picture = stump_picture(state)
        side = np.searchsorted([side.end for side in picture.sides], picture.places)
        for_own = np.array([side.vote > 0 for side in picture.sides])[side]
        wrong = picture.weights[0] @ for_own + picture.weights[1] @ ~for_own
        assert wrong == pytest.approx(state.step.weighted_error, abs=1e-9)
        assert picture.rows.sum() == rows


@pytest.mark.parametrize(
    "values",
    [[1.0, np.nextafter(1.0, 2)], [np.nan, 5.0], [-1e-200, 1e-200], [0, 1e15], ["", "a"]],
)
def test_odd_columns_still_have_a_picture(learn, values):
    lesson = learn(dataset_of({"x": values * 5}, [0, 1] * 5), thresholds="exact")
    picture = stump_picture(RoundState(lesson, 1, 0))
    assert sorted(picture.rows.tolist()) == [[0, 5], [5, 0]]
    assert picture.axis.ticks(6)


def test_a_far_outlier_does_not_squeeze_the_bars(learn):
    x = np.append(np.linspace(0, 1, 299), 1e9)
    picture = stump_picture(
        RoundState(learn(dataset_of({"x": x}, x > 0.5), thresholds="exact"), 1, 0)
    )
    assert picture.axis.high < 2 and len(picture.places) > 15


def test_rows_set_aside_from_a_large_table_are_owned_up_to(learn):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200_000)
    dataset = dataset_of({"x": x}, x + rng.normal(size=len(x)) > 0)
    assert "aside" in learn(dataset, rounds=2, calibrate=True).caveat
    assert not learn(dataset, rounds=2).caveat


def test_a_lesson_is_shared_and_goes_with_its_run():
    run = run_on(mixed_dataset(0, 40), method=PRESETS["textbook"])
    assert lesson_of(run).kept(RoundState, 1, 0) is lesson_of(run).kept(RoundState, 1, 0)
    lesson = weakref.ref(lesson_of(run))
    del run
    gc.collect()
    assert lesson() is None


@given(st.integers(1, 20_000))
def test_a_thinned_curve_keeps_its_ends_and_extremes(rounds):
    values = np.random.default_rng(rounds).random(rounds)
    x, y = thinned(values)
    assert len(x) <= 600 and (x[0], x[-1]) == (1, rounds)
    assert (y == values[x.astype(int) - 1]).all()
    assert (y.min(), y.max()) == (values.min(), values.max())


def test_a_short_run_has_a_bar_a_round(ten_points):
    (x, alphas), width = alpha_bars(ten_points.model, 0)
    assert (x.tolist(), width) == ([1, 2, 3], 1)
    assert alphas == pytest.approx([0.42364893, 0.64964149, 0.75203870])
