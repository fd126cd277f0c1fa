"""One model on awkward rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.metrics import log_loss

from engine.boosting.rules import RULES
from engine.model.scoring import Scorer, risks
from engine.study import PRESETS, Method, Validation
from engine.training import early_stopping, recipe
from tests.methods import methods
from tests.tables import column_of, dataset_of, mixed_dataset, run_on

TEXTBOOK = PRESETS["textbook"]


def fitted(dataset, method):
    return run_on(dataset, method=method, validation=Validation("none")).model_at(None)


@pytest.mark.parametrize("rule", RULES)
def test_everything_stays_finite_over_5000_rounds_of_noise(rule):
    rng = np.random.default_rng(0)
    dataset = dataset_of(rng.normal(size=(20, 3)), rng.integers(2, size=20))
    model = fitted(dataset, replace(TEXTBOOK, rule=rule, rounds=5000, target_error=None))
    steps = [done.steps[0] for done in model.rounds]
    assert len(steps) == 5000
    assert np.isfinite([(step.alpha, step.weighted_error) for step in steps]).all()
    assert np.isfinite(Scorer(model, dataset.predictors).scores()).all()


@pytest.mark.parametrize("method", [*PRESETS.values(), replace(TEXTBOOK, thresholds="exact")])
@pytest.mark.parametrize("recorded", [np.arange(40.0), np.ones(40)])
def test_a_blank_that_gives_the_outcome_away_is_a_branch(method, recorded):
    labels = np.arange(40) % 2
    dataset = dataset_of({"x": np.where(labels, np.nan, recorded)}, labels)
    assert fitted(dataset, method).rounds[-1].train_error == 0


@pytest.mark.parametrize("low", [1.0, np.nextafter(1.0, 2), 1e300, -5e-324])
def test_neighbouring_floats_are_separated(low):
    dataset = dataset_of({"x": [low, np.nextafter(low, np.inf)]}, [0, 1])
    model = fitted(dataset, replace(TEXTBOOK, thresholds="exact"))
    assert risks(model, dataset.predictors).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("method", PRESETS.values())
def test_what_training_never_met_gets_the_mean_contribution(method):
    dataset = mixed_dataset(0)
    model = fitted(dataset, method)
    trained = Scorer(model, dataset.predictors).scores()
    for position, new in ((0, np.full(200, np.nan)), (3, np.full(200, "never met"))):
        columns = list(dataset.predictors)
        columns[position] = column_of(columns[position].name, new)
        scorer = Scorer(model, columns)
        assert scorer.scores().mean() == pytest.approx(trained.mean())
        assert scorer.contributions()[1][0, :, position] == pytest.approx(0)


def test_one_blank_cell_has_little_effect_by_default():
    dataset = mixed_dataset(0)
    age = dataset.predictors[0].values
    age[np.flatnonzero(dataset.labels)[age[dataset.labels == 1].argmin()]] = np.nan
    parts = Scorer(fitted(dataset, Method()), dataset.predictors).contributions()[1]
    assert np.exp(2 * np.abs(parts[0, np.isnan(age), 0])) < 1.25


@given(method=methods(), seed=st.integers(0, 50), classes=st.integers(2, 4))
def test_the_records_score_the_rows_as_the_loop_did(method, seed, classes):
    dataset = mixed_dataset(seed, rows=90, classes=classes)
    model = fitted(dataset, method)
    scorer = Scorer(model, dataset.predictors)
    walked = scorer.start()
    for number, done in enumerate(model.rounds, start=1):
        walked += [scorer.votes(step.tree) for step in done.steps]
        assert scorer.scores(number) == pytest.approx(walked)
        called = walked[0] >= 0 if classes == 2 else walked.argmax(axis=0)
        assert done.train_error == np.mean(called != dataset.labels)
        if done.bound is not None:
            loss = np.exp(-(2 * dataset.labels - 1) * walked[0]).mean()
            assert done.train_error <= done.bound == pytest.approx(loss)
    mean, parts = scorer.contributions()
    assert mean[:, None] + parts.sum(axis=2) == pytest.approx(walked)
    assert scorer.risks().sum(axis=1) == pytest.approx(1)


def test_a_case_weight_counts_as_so_many_copies():
    complete = mixed_dataset(3)
    columns, copies = complete.predictors[:1], np.arange(200) % 3 + 1
    weighted = dataset_of(list(columns), complete.labels, weights=copies * 1.0)
    repeated = dataset_of(list(columns), complete.labels).take(np.arange(200).repeat(copies))
    first, second = (risks(fitted(each, TEXTBOOK), columns) for each in (weighted, repeated))
    assert first == pytest.approx(second)


def test_the_ways_of_a_large_table_learn_as_well_as_a_full_search(monkeypatch):
    monkeypatch.setattr(recipe, "_MANY_ROWS", 0)
    monkeypatch.setattr(early_stopping, "_NO_REFIT_FROM", 0)
    dataset, new = mixed_dataset(4, rows=10_000), mixed_dataset(5, rows=10_000)
    lazy, full = (
        log_loss(new.labels, risks(fitted(dataset, method), new.predictors))
        for method in (Method(), Method(thresholds="quantile"))
    )
    assert lazy == pytest.approx(full, abs=0.002)
    assert lazy < 0.6
