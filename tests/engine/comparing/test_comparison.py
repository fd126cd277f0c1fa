from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss, roc_auc_score

from engine.comparing.comparison import Performance, compare, paired_tests
from engine.comparing.entries import Entry, Score, score_entry
from engine.errors import InputError
from engine.present.comparison import comparison_notes, entry_notes
from engine.study import Operating
from engine.tables.ordinal import level_order
from engine.tables.table import CellRules
from tests.predictions import predictions_of, true_risks
from tests.tables import column_of

RISKS, EVENTS = true_risks(300)
NOISY = np.clip(RISKS + np.random.default_rng(1).normal(0, 0.2, 300), 0.01, 0.99)


def with_score(values, **fields):
    predictions = predictions_of(RISKS, EVENTS, columns=[column_of("score", values)], **fields)
    return Entry("run", predictions), score_entry(Score("score"), predictions.dataset, predictions)


@pytest.mark.parametrize(
    "levels",
    [
        ["low", "medium", "high"],
        ["Low risk", "Intermediate risk", "High risk", "Very high risk"],
        ["none", "mild", "moderate", "severe"],
        ["I", "II", "IV", "V", "IX"],
        ["Stage I", "Stage IIa", "Stage IIb", "Stage III"],
        ["<50", "50-59", "60-100", ">100"],
        ["T1", "T2a", "T2b", "T10"],
        ["Child A", "Child B", "Child C"],
        ["neg", "+", "++", "+++"],
        ["low", "high"],
        ["normal", "abnormal"],
    ],
)
def test_ordered_categories_are_ranked_by_meaning(levels):
    column = column_of("grade", levels)
    assert [column.levels[at] for at in level_order(column)] == levels


def test_labelled_codes_give_the_order():
    labels = ("1", "well"), ("2", "ailing"), ("3", "moribund")
    column = replace(
        column_of("state", [name for _, name in labels]), rules=CellRules(labels=labels)
    )
    assert [column.levels[at] for at in level_order(column)] == ["well", "ailing", "moribund"]


@pytest.mark.parametrize("levels", [["east", "west", "north"], ["J45", "C18", "I10"]])
def test_categories_without_an_order_are_refused(levels):
    with pytest.raises(InputError, match="no order"):
        with_score(levels * 100)


def test_only_a_risk_has_a_log_loss():
    risk, points, call = (
        Performance(with_score(values)[1], Operating())
        for values in (NOISY, 40 * NOISY - 5, 1.0 * (NOISY > 0.5))
    )
    assert risk.metrics["log_loss"].value == pytest.approx(log_loss(EVENTS, NOISY))
    assert points.metrics["auc"] == risk.metrics["auc"]
    assert not {"log_loss", "error"} & points.metrics.keys()
    assert call.metrics["error"] == risk.metrics["error"]
    assert "log_loss" not in call.metrics


def test_a_score_that_runs_the_wrong_way_is_not_flipped():
    performance = Performance(with_score(-10 * NOISY)[1], Operating())
    assert performance.metrics["auc"].value == pytest.approx(1 - roc_auc_score(EVENTS, NOISY))
    assert any("under 0.5" in note for note in entry_notes(performance))


def test_blanks_in_a_score_hold_every_entry_to_the_other_rows():
    known = np.arange(300) % 3 > 0
    found = compare(with_score(np.where(known, 9 * NOISY, np.nan)), Operating())
    aucs = [roc_auc_score(EVENTS[known], each[known]) for each in (RISKS, NOISY)]
    assert [each.metrics["auc"].value for each in found.performances] == pytest.approx(aucs)
    assert found.pairs[0].rows == 200
    assert found.pairs[0].test.difference == pytest.approx(aucs[0] - aucs[1])
    assert "200 of 300" in next(comparison_notes(found))


def test_scores_that_share_no_row_have_no_test():
    odd = np.arange(300) % 2 > 0
    columns = [
        column_of(name, np.where(rows, NOISY, np.nan)) for name, rows in (("a", odd), ("b", ~odd))
    ]
    dataset = predictions_of(RISKS, EVENTS, columns=columns).dataset
    entries = [score_entry(Score(name), dataset) for name in "ab"]
    assert [(pair.rows, pair.test.p) for pair in paired_tests(entries, 1)] == [(0, None)]
    with pytest.raises(InputError, match="No validation row"):
        compare(entries, Operating())


def test_refitting_widens_the_test():
    frozen, refitted = (
        paired_tests(with_score(NOISY, refitted=flag), 1)[0].test for flag in (False, True)
    )
    assert frozen.difference == refitted.difference
    assert 0 < refitted.z < frozen.z / 1.2


def test_entries_on_other_rows_are_listed_but_never_paired():
    run, _ = with_score(NOISY)
    halves = [Entry(str(at), run.predictions.take(np.arange(at, 300, 2))) for at in (0, 1)]
    # The same labels in the same order, but of another file's patients.
    elsewhere, _ = with_score(NOISY[::-1])
    found = compare([run, *halves, elsewhere], Operating())
    assert (len(found.performances), found.overlaid, found.pairs) == (4, (0,), ())
    [note] = (note for note in comparison_notes(found) if "other rows" in note)
    assert note.startswith("0; 1; run: ")


def test_the_cheapest_ranges_agree_with_trying_every_cutoff():
    found = compare(with_score(NOISY), Operating())
    for span in found.cheapest:
        ratio = (span.low + min(span.high, 2 * span.low + 1)) / 2
        costs = [
            min(ratio * (EVENTS & (s < t)).sum() + (~EVENTS & (s >= t)).sum() for t in [*s, 2])
            for s in (RISKS, NOISY)
        ]
        assert costs[span.models[0]] == pytest.approx(min(costs))
    assert any(span.models == (0,) for span in found.cheapest)
