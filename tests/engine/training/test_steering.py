"""Directions, a limit on the predictors, and forced ones."""

from dataclasses import replace as changed

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.errors import InputError
from engine.evaluation.assessment import Assessment
from engine.explain.card_validation import make_card
from engine.explain.effects import Effects
from engine.model.scoring import Scorer, risks
from engine.names import Naming
from engine.study import PRESETS, Method, Validation
from engine.training.size_curve import size_curve
from engine.training.steering import ordered_levels
from tests.methods import methods
from tests.tables import column_of, crossed_dataset, dataset_of, mixed_dataset, run_on

NONE = Validation("none")
GRADES = ("none", "mild", "moderate", "severe", "fatal")


def along(predict, dataset, name, values):
    """[value, row]: what `predict` gives every row, with one predictor set to each value."""
    others = [one for one in dataset.predictors if one.name != name]
    return np.array([predict([*others, column_of(name, [v] * len(dataset))]) for v in values])


def graded(dataset, seed):
    """With an ordered category whose true effect zigzags, and whose last level is one patient's."""
    grade = np.random.default_rng(seed).integers(2, size=len(dataset)) + dataset.labels
    grade[::7], grade[0] = 3, 4
    column = changed(column_of("grade", np.array(GRADES)[grade]), naming=Naming(order=GRADES))
    return dataset_of([*dataset.predictors, column], dataset.labels)


@settings(max_examples=40)
@given(method=methods(), seed=st.integers(0, 50))
def test_every_method_holds_every_case_to_the_directions(method, seed):
    dataset = graded(mixed_dataset(seed, rows=90), seed)
    method = replace(method, increasing=("marker", "grade"), decreasing=("visits",))
    model = run_on(dataset, method=method, validation=NONE).model
    new = graded(mixed_dataset(seed + 1, rows=40), seed)

    def score(columns):
        return Scorer(model, columns).scores()[0]

    for name, values in ("marker", np.linspace(-3, 3, 25)), ("visits", range(8, -1, -1)):
        assert np.diff(along(score, new, name, values), axis=0).min() > -1e-12
    assert np.diff(along(score, new, "grade", GRADES), axis=0).min() > -1e-12


def test_pairs_main_effects_and_the_card_hold_to_a_direction():
    dataset = graded(crossed_dataset(0), 0)
    run = run_on(dataset, method=Method(increasing=("dose", "grade")), validation=NONE)
    model, card = run.model_at(None), make_card(run, None, 1, 8)
    effects = Effects(model, 1, run.training)
    assert (0, 2) in effects.pair_importances
    assert np.diff(effects.of(0).log_odds[1:]).min() > -1e-12
    assert {"dose", "grade"} & {item.feature.name for item in card.items}
    for predict in (lambda columns: risks(model, columns)[:, 1]), card.totals:
        for name, values in ("dose", np.linspace(-3, 3, 40)), ("grade", GRADES):
            assert np.diff(along(predict, dataset, name, values), axis=0).min() > -1e-12


def test_the_card_does_not_turn_a_predictor_round_to_stand_in_for_another():
    rng = np.random.default_rng(1)
    a, noise = rng.normal(size=(2, 1500))
    b = a + 0.4 * noise
    dataset = dataset_of({"a": a, "b": b}, 3 * a - 2 * b + rng.logistic(size=1500) > 0)
    card = make_card(run_on(dataset, method=Method(increasing=("b",)), validation=NONE), None, 1, 2)
    assert np.diff(along(card.totals, dataset, "b", np.linspace(-3, 3, 30)), axis=0).min() >= 0


@pytest.mark.parametrize(
    ("levels", "order"),
    [
        (["yes", "no"], ("no", "yes")),
        (["grade 1", "grade 2", "grade 3"], ("grade 1", "grade 2", "grade 3")),
        (["high", "low"], ("low", "high")),
        (["ja", "nein"], ()),
        (["east", "north", "west"], ()),
    ],
)
def test_an_order_is_taken_only_where_it_is_plain(levels, order):
    assert ordered_levels(column_of("x", levels)) == order


@pytest.mark.parametrize(
    ("classes", "steering", "cause"),
    [
        (2, {"increasing": ("sex",)}, "no known order"),
        (2, {"increasing": ("age",), "decreasing": ("AGE",)}, "cannot both"),
        (3, {"increasing": ("age",)}, "needs one event"),
        (2, {"forced": ("age", "sex"), "max_predictors": 1}, "the limit is 1"),
    ],
)
def test_what_cannot_be_held_to_is_refused(classes, steering, cause):
    with pytest.raises(InputError, match=cause):
        run_on(mixed_dataset(0, classes=classes), method=Method(**steering))


def with_a_copy(rows=400):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 8))
    x[:, 5] = x[:, 3] + 0.01 * x[:, 5]
    return dataset_of(x, 2.5 * x[:, 3] + x[:, 6] + rng.logistic(size=rows) > 0)


@pytest.mark.parametrize("method", [*PRESETS.values(), Method(depth=2, rounds=20)])
def test_a_limit_holds_in_every_fold_and_skips_a_near_copy(method):
    run = run_on(with_a_copy(), method=replace(method, max_predictors=2))
    for model in run.model, *(fold.model for fold in run.folds):
        assert [one.name for one in model.features] in (["x3", "x6"], ["x5", "x6"])


def test_a_forced_predictor_takes_a_place_in_the_model_and_on_the_card():
    method = Method(max_predictors=3, forced=("x6", "x0"))
    run = run_on(with_a_copy(), method=method, validation=NONE)
    assert [one.name for one in run.model.features if one.forced] == ["x0", "x6"]
    assert len(run.model.features) == 3
    assert {item.feature.name for item in make_card(run, None, 1, 1).items} <= {"x0", "x6"}


def test_choosing_among_noise_flatters_neither_the_auc_nor_the_risks():
    rng = np.random.default_rng(0)
    dataset = dataset_of(rng.normal(size=(120, 200)), np.arange(120) % 2)
    run = run_on(dataset, method=Method(max_predictors=5))
    assert Assessment(run.validation_at(None)).auc.value < 0.62
    assert risks(run.model_at(None), dataset.predictors)[:, 1].std() < 0.12


def test_each_point_of_the_curve_is_what_that_limit_reports():
    dataset, validation = mixed_dataset(0, rows=120), Validation("cv", folds=2)
    *_, curve = size_curve(run_on(dataset, method=Method(rounds=20), validation=validation), 1)
    assert [point.predictors for point in curve] == [1, 2, 3, 4, 5]
    two = run_on(dataset, method=Method(rounds=20, max_predictors=2), validation=validation)
    assert curve[1].auc == Assessment(two.validation_at(None)).auc


def test_two_predictors_that_only_act_together_are_chosen():
    run = run_on(crossed_dataset(0), method=Method(max_predictors=3), validation=NONE)
    assert [one.name for one in run.model.features] == ["dose", "age", "ward"]
