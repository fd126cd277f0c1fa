"""The curves of all entries of a comparison, each kind as one chart."""

from collections.abc import Callable
from dataclasses import replace

from ..comparing.comparison import Comparison, Performance
from ..language import tr
from .charts import Chart
from .curves import auc_name, benefit_chart, cost_chart, pr_chart, roc_chart, upright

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
