"""DeLong, Wilson and the bootstrap: known answers, and what patients and repeats do to them."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from scipy import stats

from engine.evaluation.assessment import Assessment
from engine.evaluation.bootstrap import Bootstrap
from engine.evaluation.delong import estimate_auc, paired_test
from engine.evaluation.metrics import headline
from engine.evaluation.sampling import Sampling, Z, wilson
from tests.predictions import assessed, predictions_of, scored_rows, true_risks


@pytest.fixture(scope="module")
def asah(shared):
    frame = pl.read_csv(shared / "reference" / "aSAH.csv")
    scores = {name: frame[name].to_numpy().astype(float) for name in ("s100b", "ndka", "wfns")}
    return scores, (frame["outcome"] == "Poor").to_numpy()


def widths(predictions):
    found = headline(*assessed(predictions))
    return {key: metric.high - metric.low for key, metric in found.items()}


@pytest.mark.parametrize(
    ("score", "auc", "low", "high"),
    [
        ("s100b", 0.7313685637, 0.6301182118, 0.8326189156),
        ("ndka", 0.6119579946, 0.5012449993, 0.7226709899),
        ("wfns", 0.8236788618, 0.7485348878, 0.8988228358),
    ],
)
def test_delong_interval_is_that_of_proc(asah, score, auc, low, high):
    found = estimate_auc(asah[0][score], asah[1])
    assert (found.value, *found.interval) == pytest.approx((auc, low, high), abs=1e-9)


@pytest.mark.parametrize(
    ("first", "second", "z", "p"),
    [
        ("wfns", "s100b", 2.2089835914, 0.0271757822),
        ("wfns", "ndka", 2.7977759187, 0.0051455797),
        ("ndka", "s100b", -1.3907700257, 0.1642951752),
    ],
)
def test_paired_test_is_that_of_proc(asah, first, second, z, p):
    found = paired_test(asah[0][first], asah[0][second], asah[1])
    assert (found.z, found.p) == pytest.approx((z, p), abs=1e-9)


@given(scored_rows())
def test_delong_agrees_with_comparing_every_pair(rows):
    risks, events = rows
    pairs = (np.sign(risks[events][:, None] - risks[~events]) + 1) / 2
    variance = sum(pairs.mean(axis=a).var(ddof=1) / pairs.shape[1 - a] for a in (0, 1))
    low, high = estimate_auc(risks, events).interval
    if variance > 1e-12:
        expected = np.clip(pairs.mean() + np.array([-Z, Z]) * np.sqrt(variance), 0, 1)
        assert (low, high) == pytest.approx(tuple(expected))
    assert 0 <= low <= pairs.mean() <= high <= 1
    assert low < high


def test_fifty_thousand_rows_a_class_do_not_overflow():
    events = np.arange(100_000) < 50_000
    found = estimate_auc(np.random.default_rng(0).normal(events), events)
    assert found.interval[0] < found.value < found.interval[1] < found.value + 0.004
    assert found.value == pytest.approx(stats.norm.cdf(2**-0.5), abs=0.005)


@pytest.mark.parametrize("inflation", [1, 2.25])
def test_a_perfect_or_constant_score_claims_no_certainty(inflation):
    events, sampling = np.arange(40) < 15, Sampling(inflation=inflation)
    perfect = estimate_auc(events.astype(float), events, sampling)
    constant = estimate_auc(np.zeros(40), events, sampling)
    assert 0.7 < perfect.interval[0] < perfect.interval[1] == perfect.value == 1
    assert constant.interval[0] < 0.4 < constant.value < 0.6 < constant.interval[1]


def test_too_few_of_a_class_give_no_interval_and_no_test():
    scores = np.arange(5.0)
    assert estimate_auc(scores, scores < 0).value is None
    assert estimate_auc(scores, scores == 4).interval is None
    assert paired_test(scores, -scores, scores == 4).p is None


def test_the_same_ranking_is_no_difference():
    risks, events = true_risks(50)
    assert paired_test(risks, 3 * risks, events).p == 1


def test_refitting_weakens_a_paired_test_and_repeats_do_not_strengthen_it():
    (risks, events), baseline = true_risks(200), true_risks(200, seed=1)[0]
    refitted = predictions_of(np.tile(risks, (4, 1)), events, refitted=True)
    sampling = Sampling.of(predictions_of(baseline, events), refitted)
    found = paired_test(refitted.risks[..., 1], baseline, events, sampling)
    assert found.z == pytest.approx(paired_test(risks, baseline, events).z / 1.5)


@pytest.mark.parametrize(("hits", "rows"), [(0, 10), (3, 17), (10, 10), (812, 1000)])
def test_wilson_agrees_with_scipy(hits, rows):
    expected = stats.binomtest(hits, rows).proportion_ci(method="wilson")
    assert wilson(hits / rows, rows) == pytest.approx(tuple(expected))


def test_copies_of_a_patient_narrow_no_interval():
    risks, events = true_risks(300)
    patients = np.repeat(np.arange(300), 4)
    copied = predictions_of(risks[patients], events[patients], groups=patients)
    assert widths(copied) == pytest.approx(widths(predictions_of(risks, events)), rel=0.06)


def test_refitting_widens_every_interval_and_repeats_narrow_none():
    risks, events = true_risks(600)
    frozen = widths(predictions_of(risks, events))
    once = widths(predictions_of(risks, events, refitted=True))
    assert all(once[key] > 1.3 * frozen[key] for key in frozen)
    repeated = predictions_of(np.tile(risks, (7, 1)), events, refitted=True)
    assert widths(repeated) == pytest.approx(once)


@pytest.mark.parametrize("rows", [400, 20_000])
def test_the_bootstrap_has_the_spread_of_a_mean_with_or_without_bundles(rows):
    values = np.sort(np.random.default_rng(0).exponential(size=(1, rows)))
    means = Bootstrap(rows, Sampling()).means(values)
    assert means.std() == pytest.approx(values.std() / np.sqrt(rows), rel=0.1)
    np.testing.assert_array_equal(means, Bootstrap(rows, Sampling()).means(values))


def test_the_band_surrounds_the_true_roc_curve():
    events = np.arange(3000) < 1000
    risks = stats.norm.cdf(np.random.default_rng(0).normal(events))
    fpr, low, high = Assessment(predictions_of(risks, events)).resampled.roc_band()
    truth = stats.norm.cdf(1 + stats.norm.ppf(fpr))
    assert np.mean((low <= truth) & (truth <= high)) > 0.9
    assert (high - low).max() < 0.12


def test_a_small_hold_out_covers_a_high_auc():
    events, truth = np.arange(200) % 10 < 3, stats.norm.cdf(1.8 / 2**0.5)
    covered = []
    for scores in np.random.default_rng(0).normal(1.8 * events, size=(300, 200)):
        held_out = predictions_of(stats.norm.cdf(scores), events).take(np.arange(50))
        low, high = Assessment(held_out).auc.interval
        covered.append(low <= truth <= high)
    assert np.mean(covered) >= 0.92


def test_the_cost_area_interval_allows_for_hindsight():
    def area(rows, seed):
        return headline(*assessed(predictions_of(*true_risks(rows, seed))))["cost_area"]

    truth = Assessment(predictions_of(*true_risks(100_000))).envelope.area
    intervals = [area(80, seed).interval for seed in range(20)]
    assert sum(low <= truth <= high <= 0.25 for low, high in intervals) >= 18
