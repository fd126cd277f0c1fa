"""Operating points: the matrix, the calls and the shifted risks never disagree."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.evaluation.assessment import Assessment, predict_classes, shift_risks
from engine.evaluation.cells import Cell, cell_rows
from engine.export.predictions import prediction_columns
from engine.study import Operating
from tests.predictions import predictions_of, scored_rows, true_risks

SOURCES = "costs", "hand", "sensitivity", "specificity", "youden"
prevalences = st.none() | st.floats(1e-6, 1 - 1e-6)


def test_another_prevalence_shifts_the_risks_and_leaves_the_cutoff():
    predictions, operating = (
        predictions_of([0.5, 0.5], [0, 1]),
        Operating(miss_cost=4, prevalence=0.2),
    )
    assert shift_risks(predictions.risks, predictions.base_rates, operating)[0, 0].tolist() == [
        0.8,
        0.2,
    ]
    point = Assessment(predictions).point(operating)
    assert (point.cutoff, point.counts.tp, point.counts.fp) == (0.2, 1, 1)


@given(scored_rows(), prevalences, st.sampled_from(SOURCES), st.floats(0, 1))
def test_the_matrix_counts_exactly_the_calls(rows, prevalence, source, share):
    predictions = predictions_of(*rows)
    operating = Operating(3, prevalence=prevalence, source=source, cutoff=share, required=share)
    assessment = Assessment(predictions)
    point = assessment.point(operating)
    called = (
        predict_classes(
            shift_risks(predictions.risks, predictions.base_rates, operating), point.cutoff
        )[0]
        == 1
    )
    assert (point.counts.tp, point.counts.fp) == (
        (called & rows[1]).sum(),
        (called & ~rows[1]).sum(),
    )
    np.testing.assert_array_equal(assessment.called(point)[0], called)
    assert assessment.point(point.operating, point.cutoff).counts == point.counts
    assert point.exploratory == (source != "costs")


@given(st.floats(1e-9, 1 - 1e-9), prevalences)
def test_neighbouring_floats_are_counted_as_they_are_called(risk, prevalence):
    predictions = predictions_of(
        risk + np.spacing(risk) * np.arange(-20, 20), np.arange(40) % 3 == 0
    )
    shifted = shift_risks(
        predictions.risks, predictions.base_rates, Operating(prevalence=prevalence)
    )
    for cutoff in np.unique(shifted[..., 1]):
        operating = Operating(prevalence=prevalence, source="hand", cutoff=float(cutoff))
        counts = Assessment(predictions).point(operating).counts
        assert counts.tp + counts.fp == predict_classes(shifted, cutoff).sum()


def test_a_cutoff_by_hand_implies_the_costs():
    assessment = Assessment(predictions_of(*true_risks(50)))
    point = assessment.point(Operating(9, 10, source="hand", cutoff=0.2))
    assert (point.cost_ratio, point.costs) == (4, (40, 10))
    for extreme in 0, 1:
        assert 0 < assessment.point(Operating(source="hand", cutoff=extreme)).probability_cost < 1


def test_a_hand_picked_round_is_exploratory():
    assert (
        Assessment(predictions_of(*true_risks(50), exploratory=True)).point(Operating()).exploratory
    )


def test_shifting_one_of_many_classes_keeps_the_sum_and_the_other_odds():
    risks = np.array([[0.25, 0.25, 0.5], [0.1, 0.3, 0.6], [0, 0, 1], [1, 0, 0]])
    shifted = shift_risks(risks, risks[0], Operating(prevalence=0.2, focus=2))
    np.testing.assert_allclose(shifted[[0, 2, 3]], [[0.4, 0.4, 0.2], [0, 0, 1], [1, 0, 0]])
    np.testing.assert_allclose([shifted[1].sum(), shifted[1, 1] / shifted[1, 0]], [1, 3])
    assert predict_classes(shifted, 0.99).tolist() == [0, 1, 2, 0]


def test_repeats_are_counted_as_their_mean_and_listed_once():
    assessment = Assessment(predictions_of([[0.4, 0.1, 0.2], [0.6, 0.3, 0.2]], [1, 1, 0]))
    point = assessment.point(Operating())
    assert (point.counts.tp, point.counts.fn, point.counts.rows) == (0.5, 1.5, 3)
    missed = cell_rows(assessment, point, Cell(actual=1, predicted=0))
    assert (missed.rows.tolist(), missed.repeats.tolist()) == ([1, 0], [2, 1])
    assert missed.risks == pytest.approx([0.2, 0.5])


def test_the_export_has_each_row_of_each_repeat_with_its_fold():
    folds = np.array([[0, 1], [1, 0]])
    assessment = Assessment(predictions_of([[0.2, 0.1], [0.19, 0.3]], [1, 0], folds=folds))
    columns = prediction_columns(assessment, assessment.point(Operating(miss_cost=4)))
    assert {title: values.tolist() for title, values in columns} == {
        "row": [1, 2, 1, 2],
        "repeat": [1, 1, 2, 2],
        "fold": [1, 2, 2, 1],
        "outcome": ["died", "lived", "died", "lived"],
        "risk": [0.2, 0.1, 0.19, 0.3],
        "cut-off": [0.2] * 4,
        "prediction": ["died", "lived", "lived", "died"],
    }
