"""The cut-off table and the costs read from it, against scikit-learn and brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from engine.evaluation.costs import (
    Envelope,
    cheapest_ranges,
    cost_cutoff,
    implied_ratio,
    probability_cost,
    ratio_at,
)
from engine.evaluation.cutoffs import DRAWN_POINTS, CutoffTable
from engine.study import Operating
from tests.predictions import scored_rows, true_risks


def lowest_cost(table, x):
    fpr, tpr = table.roc(np.arange(len(table)))
    return (x * (1 - tpr) + (1 - x) * fpr).min()


@given(scored_rows())
def test_curves_agree_with_scikit_learn(rows):
    risks, events = rows
    scores = 40 * risks - 20  # any score will do, not only a risk
    table = CutoffTable.of(scores, events)
    fpr, tpr, cutoffs = metrics.roc_curve(events, scores, drop_intermediate=False)
    np.testing.assert_array_equal(table.cutoffs, cutoffs)
    np.testing.assert_allclose(table.roc(table.drawn), [fpr, tpr])
    assert table.auc == pytest.approx(metrics.roc_auc_score(events, scores))
    assert table.average_precision == pytest.approx(metrics.average_precision_score(events, scores))


@given(scored_rows(), st.integers(0, 20), st.floats(0.1, 5))
def test_a_look_up_agrees_with_scikit_learn(rows, twentieths, beta):
    risks, events = rows
    table, called = CutoffTable.of(risks, events), risks >= twentieths / 20
    counts = table.counts_at(table.entry(twentieths / 20))
    assert [counts.tn, counts.fp, counts.fn, counts.tp] == list(
        metrics.confusion_matrix(events, called).ravel()
    )
    expected = metrics.precision_recall_fscore_support(
        events, called, beta=beta, average="binary", zero_division=np.nan
    )
    found = counts.precision, counts.sensitivity, counts.f_score(beta)
    assert found == pytest.approx(expected[:3], nan_ok=True)
    assert counts.cost(4, 1) == pytest.approx(np.mean(4 * (events & ~called) + (called & ~events)))


@given(scored_rows(), st.floats(0, 1))
def test_the_hull_holds_the_cheapest_point_at_every_cost(rows, x):
    table = CutoffTable.of(*rows)
    assert Envelope.of(table).at(np.array(x)) == pytest.approx(lowest_cost(table, x), abs=1e-12)
    fpr, tpr = table.roc(np.array([table.cheapest(x / table.events, (1 - x) / table.others)]))
    assert x * (1 - tpr[0]) + (1 - x) * fpr[0] == pytest.approx(lowest_cost(table, x), abs=1e-12)
    rises, runs = np.diff(table.tp[table.hull]), np.diff(table.fp[table.hull])
    assert (rises[:-1] * runs[1:] >= rises[1:] * runs[:-1]).all()


@given(scored_rows(), st.integers(0, 10))
def test_rules_pick_the_best_entry_that_meets_them(rows, tenths):
    table, required = CutoffTable.of(*rows), tenths / 10
    every = table.counts(slice(None))
    sensitive = np.flatnonzero(every.sensitivity >= required)
    specific = np.flatnonzero(every.specificity >= required)
    assert table.with_sensitivity(required) == min(
        sensitive, key=lambda entry: (every.fp[entry], every.fn[entry])
    )
    assert table.with_specificity(required) == min(
        specific, key=lambda entry: (every.fn[entry], every.fp[entry])
    )
    youden = every.sensitivity + every.specificity
    assert youden[table.youden()] == pytest.approx(youden.max())


def test_tied_scores_count_one_half_and_the_drawn_curve_has_that_area():
    table = CutoffTable.of(np.array([0.9, 0.5, 0.5, 0.1]), np.array([True, True, False, False]))
    fpr, tpr = table.roc(table.drawn)
    assert table.auc == np.trapezoid(tpr, fpr) == 0.875


def test_a_constant_score_is_chance():
    table = CutoffTable.of(np.full(100, 0.3), np.arange(100) < 5)
    assert (table.auc, table.average_precision, Envelope.of(table).area) == (0.5, 0.05, 0.25)


def test_a_long_curve_is_thinned_without_losing_its_ends_or_its_area():
    risks, events = true_risks(30_000)
    table = CutoffTable.of(np.where((risks > 0.3) & (risks < 0.6), 0.4, risks), events)
    fpr, tpr = table.roc(table.drawn)
    assert len(fpr) <= DRAWN_POINTS
    assert (fpr[0], tpr[0], fpr[-1], tpr[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(tpr, fpr) == pytest.approx(table.auc, abs=1e-4)


@pytest.mark.parametrize("costs", [(4, 1), (1.2, 0.3), (0.4, 0.1), (2800, 700)])
def test_a_miss_that_costs_four_false_alarms_gives_exactly_one_fifth(costs):
    assert cost_cutoff(Operating(*costs)) == 0.2


@given(st.floats(0.01, 100), st.floats(0.01, 0.99))
def test_cost_ratio_cutoff_and_probability_cost_convert_both_ways(cost_ratio, prevalence):
    assert implied_ratio(cost_cutoff(Operating(cost_ratio))) == pytest.approx(cost_ratio)
    assert ratio_at(probability_cost(cost_ratio, prevalence), prevalence) == pytest.approx(
        cost_ratio
    )


@given(scored_rows(), st.integers(0, 1000))
def test_each_range_names_the_models_that_are_cheapest_in_it(rows, seed):
    risks, events = rows
    baselines = np.random.default_rng(seed).random((2, len(risks)))
    tables = [CutoffTable.of(scores, events) for scores in (risks, *baselines)]
    ranges = cheapest_ranges(tables, 0.3)
    assert (ranges[0].low, ranges[-1].high) == (0, np.inf)
    assert [each.high for each in ranges[:-1]] == [each.low for each in ranges[1:]]
    for each in ranges:
        ends = probability_cost(each.low, 0.3), probability_cost(min(each.high, 1e12), 0.3)
        for x in np.linspace(*ends, 5)[1:-1]:
            costs = np.array([lowest_cost(table, x) for table in tables])
            assert costs[list(each.models)] == pytest.approx(costs.min(), abs=1e-9)
