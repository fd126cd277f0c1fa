"""The charts that the window and the report draw."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.evaluation.assessment import Assessment
from engine.evaluation.logistic import expit, fit_line
from engine.present.curves import calibration_chart, marked_charts
from engine.study import Operating
from tests.predictions import predictions_of, scored_rows, true_risks


def test_net_benefit_is_that_of_dcurves(shared):
    cases = pl.read_csv(shared / "reference" / "df_binary.csv")
    events = cases["cancer"].to_numpy()
    family = Assessment(predictions_of(cases["famhistory"].to_numpy(), events))
    model, everyone = family.net_benefits(Operating(), np.array([0.05, 0.1, 0.2]))
    assert everyone == pytest.approx([0.094737, 0.044444, -0.075], abs=1e-6)
    assert model == pytest.approx([0.025614, 0.018519, 0.001667], abs=1e-6)

    # The reference turns age into a risk by a logistic regression.
    ages = cases["age"].to_numpy()
    slope, intercept = fit_line(ages, events)
    by_age = Assessment(predictions_of(expit(intercept + slope * ages), events))
    whole = pl.read_csv(
        shared / "reference" / "df_binary_net_benefit.csv", infer_schema_length=None
    )
    curves = whole.filter(pl.col("threshold") > 0).partition_by("variable", as_dict=True)
    model, everyone = by_age.net_benefits(Operating(), curves["age",]["threshold"].to_numpy())
    assert model == pytest.approx(curves["age",]["net_benefit"].to_numpy())
    assert everyone == pytest.approx(curves["all",]["net_benefit"].to_numpy())


@settings(max_examples=15)
@given(scored_rows(), st.none() | st.floats(0.001, 0.999), st.floats(0, 1))
def test_every_chart_can_be_drawn(rows, prevalence, cutoff):
    assessment = Assessment(predictions_of(*rows))
    charts = marked_charts(
        assessment, assessment.point(Operating(prevalence=prevalence, source="hand", cutoff=cutoff))
    )
    for chart in charts.values():
        assert chart.x_range[0] < chart.x_range[1]
        assert chart.y_range[0] < chart.y_range[1]
        for series in chart.series:
            assert len(series.x) == len(series.y) + (series.shape == "bars")
            assert np.isfinite([*series.x, *series.y]).all()
    assert [abs(bars.y.sum()) for bars in charts["spread"].series[:2]] == pytest.approx([1, 1])


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_the_marks_lie_on_their_curves(prevalence):
    assessment = Assessment(predictions_of(*true_risks(300)))
    charts = marked_charts(
        assessment, assessment.point(Operating(miss_cost=4, prevalence=prevalence))
    )
    for key in "roc", "pr", "benefit":
        curve, point = charts[key]["curve"], charts[key]["point"]
        assert np.hypot(curve.x - point.x, curve.y - point.y).min() < 1e-12
    cost, p = charts["cost"], prevalence or assessment.events.mean()
    assert cost["point"].x == pytest.approx(4 * p / (4 * p + 1 - p))
    assert cost["point"].y == pytest.approx(
        np.interp(cost["point"].x, cost["own"].x, cost["own"].y)
    )
    assert cost["hindsight"].y <= cost["point"].y
    equal_cost = charts["roc"]["line"]
    assert np.diff(equal_cost.y) / np.diff(equal_cost.x) == pytest.approx((1 - p) / (4 * p))
    assert charts["benefit"]["point"].x == charts["spread"]["line"].x[0] == 0.2


def test_the_drawn_precision_steps_have_the_average_precision_as_their_area():
    assessment = Assessment(predictions_of(*true_risks(300)))
    curve = marked_charts(assessment, assessment.point(Operating()))["pr"]["curve"]
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(assessment.table.average_precision)


def test_true_risks_lie_on_the_diagonal_and_equal_risks_stay_together():
    dots = calibration_chart(
        Assessment(predictions_of(*true_risks(20_000))).calibration(Operating())
    )["curve"]
    assert len(dots.x) == 10
    assert dots.y == pytest.approx(dots.x, abs=0.03)
    risks = np.repeat([0.1, 0.7], [5, 95])
    dots = calibration_chart(
        Assessment(predictions_of(risks, np.arange(100) % 2)).calibration(Operating())
    )["curve"]
    assert dots.x == pytest.approx([0.1, 0.7])


def test_a_rare_outcome_gets_a_shorter_risk_axis():
    assessment = Assessment(predictions_of(*true_risks(20_000, spread=0.7, centre=-4.3)))
    charts = marked_charts(assessment, assessment.point(Operating()))
    assert charts["benefit"].x_range == charts["spread"].x_range == (0, 0.1)
    assert charts["spread"]["events"].y.sum() == pytest.approx(1)
