"""The curves of all entries of a comparison, each kind as one chart."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..comparing.comparison import Comparison, Performance
from ..language import tr
from .charts import Chart, Series
from .curves import (
    auc_name,
    benefit_chart,
    calibration_chart,
    cost_chart,
    pr_chart,
    roc_chart,
    upright,
)
from .rounds import RoundAxis, error_chart

_REFERENCES = ("chance", "all", "none", "ideal")


def roc_overlay(comparison: Comparison) -> Chart:
    chart = _overlay(comparison, lambda one: roc_chart(one.assessment.table))
    series = (
        replace(
            one, paper_name=auc_name(one.name, comparison.performances[one.entry].metrics["auc"])
        )
        if one.meaning == "entry"
        else one
        for one in chart.series
    )
    return replace(chart, series=tuple(series))


def pr_overlay(comparison: Comparison) -> Chart:
    prevalence = comparison.point.operating.prevalence
    return _overlay(comparison, lambda one: pr_chart(one.assessment.table, prevalence))


def cost_overlay(comparison: Comparison) -> Chart:
    chart = _overlay(comparison, lambda one: cost_chart(one.assessment.table))
    return _marked(chart, comparison.point.probability_cost, tr("your costs"))


def benefit_overlay(comparison: Comparison) -> Chart:
    operating = comparison.point.operating
    chart = _overlay(
        comparison, lambda one: benefit_chart(one.assessment, operating) if one.point else None
    )
    return _marked(chart, comparison.point.cutoff, tr("your cut-off"))


def calibration_overlay(comparison: Comparison) -> Chart:
    """Of the entries that give risks. It passes over every row, so use a worker."""
    operating = comparison.point.operating
    charts = {
        at: calibration_chart(one.assessment.calibration(operating))
        for at in comparison.overlaid
        if (one := comparison.performances[at]).entry.scale == "risk"
    }
    series = [charts[0]["ideal"]]
    for at, chart in charts.items():
        dots = Series("dots", "dots", "entry", chart["curve"].x, chart["curve"].y, entry=at)
        name = comparison.performances[at].entry.name
        series += [replace(dots, key="curve", shape="line", name=name), dots]
    reach = 0, max(chart.x_range[1] for chart in charts.values())
    return replace(charts[0], series=tuple(series), x_range=reach, y_range=reach, square=True)


def error_overlay(comparison: Comparison) -> Chart:
    """Of the runs, of which there must be one: validation error in full lines, training dashed."""
    axis = RoundAxis.of(max(len(run.model.rounds) for run in comparison.runs.values()))
    series, top = [], 0.0
    for at, run in comparison.runs.items():
        chart = error_chart(run.model, run, axis)
        top, name = max(top, chart.y_range[1]), comparison.performances[at].entry.name
        for one in chart.series:
            own = replace(one, meaning="entry", entry=at, paper_name=f"{name}: {one.name}")
            if one.key == "training":
                series.append(replace(own, shape="dashed", name=""))
            elif one.key == "validation":
                series.append(replace(own, name=name))
    nowhere = np.empty(0)
    series.append(Series("key", "dashed", "reference", nowhere, nowhere, tr("on training rows")))
    return replace(chart, series=tuple(series), y_range=(0, top))


def _overlay(comparison: Comparison, chart_of: Callable[[Performance], Chart | None]) -> Chart:
    """The first entry's chart gives the axes and the lines to compare with."""
    performances = comparison.performances
    charts = {at: chart for at in comparison.overlaid if (chart := chart_of(performances[at]))}
    references = (
        replace(one, meaning="reference") if one.key == "none" else one
        for one in charts[0].series
        if one.key in _REFERENCES
    )
    curves = (
        replace(
            chart["curve"],
            shape="line",
            meaning="entry",
            entry=at,
            name=performances[at].entry.name,
        )
        for at, chart in charts.items()
    )
    return replace(charts[0], series=(*curves, *references))


def _marked(chart: Chart, x: float, name: str) -> Chart:
    return replace(chart, series=(*chart.series, replace(upright(x), name=name)))
