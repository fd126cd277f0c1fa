"""Refits on bootstrap samples."""

from dataclasses import replace

import numpy as np
import pytest

from engine.explain.case import entered, explain_case, make_case
from engine.explain.effects import Effects
from engine.explain.stability import Stability, stability_of
from engine.study import Method, Operating, Validation
from engine.training.bootstrap import bootstrap_sample, refit
from tests.tables import crossed_dataset, mixed_dataset, run_on

CASE = {"age": "1", "marker": "0", "visits": "2", "ward": "B", "sex": "f"}


def refitted(rows, count=12, **method):
    method = Method(interactions="off", thresholds="random", learning_rate=0.3, **method)
    run = run_on(mixed_dataset(0, rows), method=method, validation=Validation("none"))
    return replace(run, refits=refit(run, count))


def interval(run):
    case = make_case(run.model.inputs, CASE)
    return stability_of(run, None).risk_interval(entered(run.model, case), Operating(), 1)


def test_patients_are_drawn_whole_and_their_copies_stay_one_patient():
    dataset = replace(mixed_dataset(0, 90), groups=np.arange(90) // 3)
    sample = bootstrap_sample(dataset, np.random.default_rng(0))
    times = np.bincount(sample.rows, minlength=90).reshape(30, 3)
    assert (times == times[:, :1]).all() and times.sum() == 90 and times.max() > 1
    assert (sample.groups == sample.rows // 3).all()


def test_validation_rows_are_never_drawn():
    dataset = mixed_dataset(0)
    run = run_on(dataset, method=Method(rounds=5), validation=Validation("holdout"))
    before = refit(run, 2)
    dataset.predictors[0].values[run.plan.validation] = 99
    assert [one.model for one in refit(run, 2)] == [one.model for one in before]


def test_more_patients_give_narrower_bands_and_intervals():
    small, large = refitted(100), refitted(1600)
    assert np.ptp(interval(large)) < 0.6 * np.ptp(interval(small))
    widths = [
        np.ptp(Effects(run.model, 1, None, stability_of(run, None)).of(0).band.ends, axis=0).mean()
        for run in (small, large)
    ]
    assert widths[1] < 0.75 * widths[0]


def test_copies_of_the_model_give_its_own_effects_and_risk():
    model = run_on(crossed_dataset(0, 300), validation=Validation("none")).model_at(None)
    stability = Stability([model] * 3)
    effects = Effects(model, 1, None, stability)
    for effect in map(effects.of, effects.importances):
        assert effect.band.ends == pytest.approx(np.array([effect.log_odds] * 2))
    case = make_case(model.inputs, {"dose": "1", "ward": "B", "noise": "0"})
    operating = Operating(prevalence=0.1)
    risk = explain_case(model, case, operating, 0.5, 9).risks[1]
    assert stability.risk_interval(entered(model, case), operating, 1) == pytest.approx([risk] * 2)
    assert stability.share_using(model.features[2], model.features[0]) == 1


def test_under_a_limit_the_strong_predictor_is_chosen_and_noise_is_not():
    run = refitted(400, 10, max_predictors=2)
    stability, (age, *_, sex) = stability_of(run, None), run.training.predictors
    assert stability.share_using(age) == 1 and stability.share_using(sex) <= 0.2
    assert sum(map(stability.share_using, run.training.predictors)) == pytest.approx(2)
