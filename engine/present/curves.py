"""Each curve of an assessment as a chart, and the marks that an operating point puts on it.

A chart changes only with the assessment and the prevalence; its marks are quick enough for a
drag. The rows must hold both classes. The functions of a bare table serve any score.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..evaluation.assessment import Assessment, Point
from ..evaluation.calibration import Calibration
from ..evaluation.costs import Envelope, normalised_cost
from ..evaluation.cutoffs import CutoffTable
from ..evaluation.estimate import Estimate
from ..language import tr
from ..study import Operating
from .charts import Chart, Meaning, Series, Shape
from .formats import percent_text
from .metrics import named
from .sentences import event_and_rest
from .ticks import round_ticks

COST_LINES = 40  # more would merge into one grey patch
THRESHOLDS = np.arange(1, 200) / 200
RISK_BARS = 20
RISK_AXIS_ENDS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0


def _series(
    key: str,
    shape: Shape,
    meaning: Meaning,
    points: Sequence[tuple[float, float]],
    name: str = "",
    paper_name: str = "",
) -> Series:
    x, y = np.array([point for point in points if np.isfinite(point).all()]).reshape(-1, 2).T
    return Series(key, shape, meaning, x, y, name, paper_name=paper_name)


def upright(x: float, paper_name: str = "") -> Series:
    return _series("line", "line", "point", [(x, -2), (x, 2)], paper_name=paper_name)


def _chosen(x: float, y: float, point: Point) -> Series:
    return _series("point", "marker", "point", [(x, y)], paper_name=_cutoff_name(point))


def _cutoff_name(point: Point) -> str:
    return tr("cut-off of {cutoff}").format(cutoff=percent_text(point.cutoff))


def auc_name(name: str, auc: Estimate) -> str:
    """A ROC curve's entry in a legend."""
    metric = named("auc", auc)
    text = tr("{name}: AUC {auc} (95% CI {interval})") if auc.interval else tr("{name}: AUC {auc}")
    return text.format(name=name, auc=metric.value_text, interval=metric.interval_text)


def roc_chart(table: CutoffTable) -> Chart:
    series = (
        _series("chance", "dashed", "reference", [(0, 0), (1, 1)], paper_name=tr("chance")),
        Series("hull", "dashed", "model", *table.roc(table.hull), tr("hull"), extra=True),
        Series("curve", "line", "model", *table.roc(table.drawn)),
    )
    return Chart(
        tr("ROC curve"),
        tr("False positive rate (1 − specificity)"),
        tr("Sensitivity"),
        series,
        square=True,
    )


def roc_band(assessment: Assessment) -> Series:
    """It resamples, so it belongs in a worker."""
    return band_series(*assessment.resampled.roc_band())


def band_series(x: Floats, low: Floats, high: Floats) -> Series:
    return Series("band", "band", "model", x, high, tr("95% CI"), low)


def roc_marks(assessment: Assessment, point: Point) -> tuple[Series, ...]:
    fpr, tpr = 1 - point.counts.specificity, point.counts.sensitivity
    run, rise = point.probability_cost, 1 - point.probability_cost
    ends = [(fpr + side * run, tpr + side * rise) for side in (-2, 2)]
    best = assessment.table.roc(np.array([assessment.hindsight(point)]))
    return (
        replace(_series("line", "dashed", "point", ends, tr("equal cost")), extra=True),
        _chosen(fpr, tpr, point),
        Series("hindsight", "dots", "hindsight", *best, tr("best in hindsight"), extra=True),
    )


def cost_chart(table: CutoffTable) -> Chart:
    spread = table.drawn[np.linspace(0, len(table.drawn) - 1, COST_LINES).astype(int)]
    fpr, tpr = table.roc(np.unique(spread))
    ends = np.column_stack([fpr, 1 - tpr]).ravel()
    envelope = Envelope.of(table)
    series = (
        Series(
            "lines",
            "segments",
            "reference",
            np.tile([0.0, 1.0], len(fpr)),
            ends,
            paper_name=tr("other cut-offs"),
        ),
        _series("all", "dashed", "event", [(0, 1), (1, 0)], tr("treat all")),
        _series("none", "dashed", "other", [(0, 0), (1, 1)], tr("treat none")),
        Series("curve", "line", "model", envelope.x, envelope.y, tr("lower envelope")),
    )
    x_label = tr("Weight of misses (probability cost)")
    return Chart(tr("Cost curve"), x_label, tr("Normalised cost"), series, y_range=(0, 0.55))


def cost_marks(assessment: Assessment, point: Point) -> tuple[Series, ...]:
    x, fpr, tpr = point.probability_cost, 1 - point.counts.specificity, point.counts.sensitivity
    best = np.array([x])
    return (
        upright(x, tr("chosen costs")),
        _series("own", "dashed", "point", [(0, fpr), (1, 1 - tpr)], tr("this cut-off")),
        _chosen(x, normalised_cost(x, fpr, tpr), point),
        Series(
            "hindsight",
            "dots",
            "hindsight",
            best,
            assessment.envelope.at(best),
            paper_name=tr("best in hindsight"),
            extra=True,
        ),
    )


def pr_chart(table: CutoffTable, prevalence: float | None = None) -> Chart:
    counts = table.counts(table.drawn).at_prevalence(prevalence)
    # In steps, whose area is the average precision; straight lines between points would flatter.
    x, y = np.repeat(counts.sensitivity, 2)[1:-1], np.repeat(counts.precision[1:], 2)
    chance = float(counts.prevalence[0])
    series = (
        _series("chance", "dashed", "reference", [(0, chance), (1, chance)], tr("chance")),
        Series("curve", "line", "model", x, y),
    )
    return Chart(
        tr("Precision-recall curve"),
        tr("Recall (sensitivity)"),
        tr("Precision"),
        series,
        square=True,
    )


def pr_marks(_assessment: Assessment, point: Point) -> tuple[Series, ...]:
    counts = point.expected
    return (_chosen(counts.sensitivity, counts.precision, point),)


def _risk_axis(
    assessment: Assessment, operating: Operating, reach: float = 0
) -> tuple[float, float]:
    """Shortened for a rare outcome, as far as still shows the risks of 95 % of the events."""
    table = assessment.table
    entry = int(np.searchsorted(table.tp, 0.05 * table.events))
    high = assessment.cutoff_of(entry, operating)
    return 0, next(end for end in RISK_AXIS_ENDS if end >= high and end > reach)


def benefit_chart(assessment: Assessment, operating: Operating) -> Chart:
    prevalence = assessment.point(operating).prevalence
    # A rare event's whole curve lies at low thresholds, between the steps of the even grid.
    thresholds = np.union1d(THRESHOLDS, np.append(THRESHOLDS * prevalence, 0))
    model, everyone = assessment.net_benefits(operating, thresholds)
    series = (
        Series("all", "dashed", "event", thresholds, np.maximum(everyone, -1), tr("treat all")),
        _series("none", "dashed", "other", [(0, 0), (1, 0)], tr("treat none")),
        Series("curve", "line", "model", thresholds, np.maximum(model, -1), tr("model")),
    )
    ranges = _risk_axis(assessment, operating), (-0.25 * prevalence, 1.05 * prevalence)
    return Chart(tr("Decision curve"), tr("Cut-off (risk)"), tr("Net benefit"), series, *ranges)


def benefit_marks(_assessment: Assessment, point: Point) -> tuple[Series, ...]:
    here = point.cutoff, point.expected.net_benefit(point.cutoff)
    return upright(point.cutoff, _cutoff_name(point)), _chosen(*here, point)


def spread_chart(assessment: Assessment, operating: Operating, reach: float = 0) -> Chart:
    """Histograms of the risks: the events' upwards and the others' downwards, to past `reach`."""
    x_range = _risk_axis(assessment, operating, reach)
    edges = np.union1d(np.arange(RISK_BARS + 1) * x_range[1] / RISK_BARS, 1)
    entries = np.append(assessment.entries(operating, edges[:-1]), 0)
    others, events = (-np.diff(rate) for rate in assessment.table.roc(entries))
    event_name, other_name = event_and_rest(assessment)
    series = (
        Series("events", "bars", "event", edges, events, event_name),
        Series("others", "bars", "other", edges, -others, other_name),
    )
    ranges = x_range, (-float(others.max()), float(events.max()))
    # Both directions count shares, so the lower half has no minus signs.
    ticks = tuple((at, f"{abs(at):.2g}") for at in round_ticks(*ranges[1], 6))
    labels = tr("Risks by outcome"), tr("Risk"), tr("Share of each class")
    return Chart(*labels, series, *ranges, y_ticks=ticks)


def spread_marks(_assessment: Assessment, point: Point) -> tuple[Series, ...]:
    return (upright(point.cutoff, _cutoff_name(point)),)


def calibration_chart(calibration: Calibration) -> Chart:
    """It passes over every row, so use a worker."""
    groups = calibration.groups
    risks, observed, low, high = np.array([(g.risk, g.observed, *g.interval) for g in groups]).T
    series = [_series("ideal", "dashed", "reference", [(0, 0), (1, 1)], tr("ideal"))]
    if curve := calibration.smooth:
        x, name, whole = curve.predicted, tr("smoothed"), tr("smoothed, with 95% CI")
        series += [
            Series("band", "band", "model", x, curve.high, low=curve.low, paper_name=whole),
            Series("smooth", "line", "model", x, curve.observed, name, paper_name=whole),
        ]
    name, whole = tr("rows of similar risk"), tr("rows of similar risk, with 95% CI")
    series += [
        Series("intervals", "whiskers", "model", risks, high, low=low, paper_name=whole),
        Series("curve", "dots", "model", risks, observed, name, paper_name=whole),
    ]
    axis = 0, min(1.0, 1.1 * float(max(risks.max(), high.max())))
    labels = tr("Predicted risk"), tr("Observed risk")
    return Chart(tr("Calibration"), *labels, tuple(series), axis, axis, square=True)


def roc_figure(assessment: Assessment) -> Chart:
    """With its band, and its AUC in the legend. It resamples, so it belongs in a worker."""
    chart, name = roc_chart(assessment.table), auc_name(tr("model"), assessment.auc)
    series = (replace(one, paper_name=name) if one.key == "curve" else one for one in chart.series)
    return replace(chart, series=(roc_band(assessment), *series))


def marked_charts(assessment: Assessment, point: Point) -> dict[str, Chart]:
    """Every chart, complete with its band and marks, as a report shows it."""
    table, operating = assessment.table, point.operating
    charts = {
        "roc": (roc_figure(assessment), roc_marks),
        "cost": (cost_chart(table), cost_marks),
        "pr": (pr_chart(table, operating.prevalence), pr_marks),
        "benefit": (benefit_chart(assessment, operating), benefit_marks),
        "spread": (spread_chart(assessment, operating), spread_marks),
    }
    return {
        key: replace(chart, series=chart.series + marks(assessment, point))
        for key, (chart, marks) in charts.items()
    } | {"calibration": calibration_chart(assessment.calibration(operating))}
