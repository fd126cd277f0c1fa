"""The weights for loss to follow-up, against scikit-survival and a naive twin."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sksurv.metrics import brier_score, cumulative_dynamic_auc
from sksurv.nonparametric import cumulative_incidence_competing_risks, kaplan_meier_estimator
from sksurv.util import Surv

from engine.errors import InputError
from engine.evaluation.cutoffs import CutoffTable
from engine.evaluation.delong import estimate_auc
from engine.evaluation.sampling import Sampling
from engine.tables.follow_up.loss import with_loss_model
from engine.tables.follow_up.reach import cannot_reach, is_reached, longest_horizon
from engine.tables.follow_up.times import FollowUpTimes
from tests.cohorts import HORIZON, SCENARIOS, simulate
from tests.tables import column_of

patients = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 2)), min_size=1, max_size=25)


def followed(cohort):
    endings = (cohort.status == "relapsed") + 2 * (cohort.status == "died")
    return FollowUpTimes(HORIZON, cohort.times, endings)


def columns_of(cohort):
    return [column_of(name, values) for name, values in cohort.predictors.items()]


def score_of(cohort):
    return 0.08 * (cohort.predictors["age"] - 62) + np.log(cohort.predictors["marker"])


def handed_on(times, lost):
    """Efron's redistribution: each lost patient shares their weight among those followed longer."""
    weights = np.ones(len(times))
    for time in np.unique(times[lost]):
        leaving, later = lost & (times == time), times > time
        weights[later] += weights[leaving].sum() / later.sum()
        weights[leaving] = 0
    return weights


@given(patients, st.integers(1, 8))
def test_the_lost_hand_their_weight_to_those_followed_longer(rows, horizon):
    times, endings = np.array(rows).T
    follow_up = FollowUpTimes(horizon, times.astype(float), endings)
    if not follow_up.lost.any():
        assert follow_up.weights() is None
    elif follow_up.lost[times == times.max()].any():
        with pytest.raises(InputError, match="None of these patients"):
            follow_up.weights()
    else:
        assert follow_up.weights() == pytest.approx(handed_on(times, follow_up.lost))


@given(patients, st.integers(0, 99))
def test_a_sampling_weight_counts_as_so_many_copies(rows, seed):
    times, endings = np.array([*rows, (9, 0)]).T
    copies = np.random.default_rng(seed).integers(1, 4, len(times))
    once = FollowUpTimes(6, times.astype(float), endings)
    repeated = once.take(np.repeat(np.arange(len(times)), copies))
    weighted = replace(once, sampling_weights=copies.astype(float))
    assert weighted.observed_risk == pytest.approx(repeated.observed_risk)


@given(st.integers(0, 999))
def test_strata_lose_no_weight(seed):
    follow_up = followed(simulate("mixed", 200, seed))
    scores = np.random.default_rng(seed).normal(size=200).round(seed % 3) - follow_up.times
    assert replace(follow_up, loss_scores=scores).weights().sum() == pytest.approx(200)


def test_follow_up_that_ends_on_the_horizon_reached_it():
    follow_up = FollowUpTimes(365, np.array([365.0, 365, 364, 366]), np.array([0, 1, 0, 1]))
    assert follow_up.reached.tolist() == [True, False, False, True]
    assert follow_up.events.tolist() == [False, True, False, False]
    assert follow_up.lost.tolist() == [False, False, True, False]


def test_the_observed_risk_is_kaplan_meier_s_even_with_ties():
    follow_up = followed(simulate("random", 400, 0))
    follow_up = replace(follow_up, times=np.ceil(follow_up.times * 4) / 4)
    times, survival = kaplan_meier_estimator(follow_up.endings == 1, follow_up.times)
    assert follow_up.observed_risk == pytest.approx(1 - survival[times <= HORIZON][-1])


def test_with_competing_events_it_is_aalen_johansen_s():
    follow_up = followed(simulate("competing", 400, 0))
    follow_up = replace(follow_up, times=np.ceil(follow_up.times * 4) / 4)
    times, risks = cumulative_incidence_competing_risks(follow_up.endings, follow_up.times)
    assert follow_up.observed_risk == pytest.approx(risks[1][times <= HORIZON][-1])


def test_the_auc_and_the_brier_score_are_scikit_survival_s():
    cohort = simulate("random", 500, 1)
    follow_up, risks = followed(cohort), 1 / (1 + np.exp(-score_of(cohort)))
    weights, events = follow_up.weights(), follow_up.events
    peer = Surv.from_arrays(events, cohort.times)
    auc = cumulative_dynamic_auc(peer, peer, risks, HORIZON)[0][0]
    assert CutoffTable.of(risks, events, weights).auc == pytest.approx(auc)
    brier = brier_score(peer, peer, 1 - risks, HORIZON)[1][0]
    assert np.average((risks - events) ** 2, weights=weights) == pytest.approx(brier)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_weighted_risk_and_auc_are_those_of_complete_follow_up(scenario):
    errors = []
    for seed in range(12):
        cohort = simulate(scenario, 1000, seed)
        follow_up, score = with_loss_model(followed(cohort), columns_of(cohort)), score_of(cohort)
        weights = follow_up.weights()
        auc = estimate_auc(score, follow_up.events, Sampling(weights=weights / weights.mean()))
        truth = estimate_auc(score, cohort.truth).value
        errors.append([follow_up.observed_risk - cohort.truth.mean(), auc.value - truth])
        assert auc.low < truth < auc.high
    assert np.abs(np.mean(errors, axis=0)).max() < 0.01


def test_plain_weights_would_miss_the_risk_where_the_old_are_lost_sooner():
    cohort = simulate("dependent", 30_000, 0)
    plain = followed(cohort)
    modelled = with_loss_model(plain, columns_of(cohort))
    assert modelled.loss_predictors == ("age",)
    assert cohort.truth.mean() - plain.observed_risk > 0.025
    assert modelled.observed_risk == pytest.approx(cohort.truth.mean(), abs=0.008)


@pytest.mark.parametrize("shape", ["category", "blank", "both ends"])
def test_loss_may_depend_on_a_predictor_in_any_way(shape):
    rng = np.random.default_rng(0)
    x = rng.normal(size=6000)
    marked = np.abs(x) > 1
    values = {
        "category": np.where(marked, "north", rng.choice(["east", "west"], len(x))),
        "blank": np.where(marked, np.nan, rng.normal(size=len(x))),
        "both ends": x,
    }[shape]
    event, loss = rng.exponential(size=(2, len(x))) / np.where(marked, [[0.4], [0.6]], 0.05)
    plain = FollowUpTimes(HORIZON, np.minimum(event, loss), (event < loss).astype(int))
    truth = np.mean(event <= HORIZON)
    assert truth - plain.observed_risk > 0.04
    found = with_loss_model(plain, [column_of("x", values)])
    assert found.observed_risk == pytest.approx(truth, abs=0.015)


@pytest.mark.parametrize("form", ["year", "day", "reversed", "name", "blank", "one slip"])
def test_a_column_that_follows_the_date_of_enrolment_cannot_reach(form):
    cohort = simulate("staggered", 400, 0)
    year, follow_up = cohort.predictors["year"], followed(cohort)
    values = {
        "year": year,
        "day": 365 * year + np.random.default_rng(0).integers(365, size=400),
        "reversed": 2030 - year,
        "name": np.char.add("wave ", year.astype(str)),
        "blank": np.where(year >= 2019, cohort.predictors["noise"], np.nan),
        "one slip": np.where(np.arange(400) == follow_up.reached.argmax(), 2021, year),
    }[form]
    assert "false effect" in cannot_reach(column_of("x", values), follow_up)
    assert not cannot_reach(column_of("x", values), replace(follow_up, horizon=0.3))


@pytest.mark.parametrize("rows", [150, 600, 5000])
def test_a_real_predictor_of_loss_is_not_taken_for_one_that_cannot_reach(rows):
    for seed in range(15):
        cohort = simulate("dependent", rows, seed)
        assert not any(cannot_reach(column, followed(cohort)) for column in columns_of(cohort))


def test_nor_is_a_stage_that_nearly_no_one_survives():
    rng = np.random.default_rng(0)
    last_stage = rng.random(2000) < 0.2
    event, loss = rng.exponential(size=(2, 2000)) / [np.where(last_stage, 3, 0.1), [0.2] * 2000]
    follow_up = FollowUpTimes(HORIZON, np.minimum(event, loss), (event < loss).astype(int))
    assert not follow_up.reached[last_stage].any()
    assert not cannot_reach(column_of("stage", np.where(last_stage, "IV", "I")), follow_up)


def test_the_longest_horizon_is_the_last_that_is_allowed():
    follow_up = followed(simulate("staggered", 300, 0))
    longest = longest_horizon(follow_up)
    assert is_reached(replace(follow_up, horizon=longest))
    assert not is_reached(replace(follow_up, horizon=longest + 1e-9))
