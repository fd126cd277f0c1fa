"""The table and the charts of a check-up, for the Validate page and the report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..evaluation.assessment import Assessment
from ..language import tr
from ..updating.checkup import Appraisal
from .charts import Chart, Series
from .curves import benefit_chart, calibration_chart, roc_chart, upright
from .formats import percent_text
from .metrics import named


class Heading(NamedTuple):
    title: str
    explanation: str
    text: Callable[[Appraisal], str]


def cohort_title(appraisal: Appraisal) -> str:
    return appraisal.file.name if appraisal.file else tr("Development")


def model_title(appraisal: Appraisal) -> str:
    """In its own cohort's rows, an update need not name that cohort."""
    saved = appraisal.result.saved
    if not (appraisal.fitted_here and saved):
        return appraisal.model_name
    names = {
        "level": tr("Level corrected (cross-validated)"),
        "slope": tr("Slope corrected (cross-validated)"),
        "retrain": tr("Retrained (cross-validated)"),
    }
    return names[saved.updates[-1].remedy]


def summary_headings() -> list[Heading]:
    def rows(one: Appraisal) -> str:
        predictions = one.result.predictions
        return f"{len(predictions.rows):,}" if predictions and not one.problem else ""

    def share(key: str, one: Appraisal) -> str:
        return percent_text(one.metrics[key].value or 0, 1) if key in one.metrics else ""

    return [
        Heading(tr("Rows"), tr("Those that have the outcome, and did not train the model."), rows),
        Heading(tr("Observed"), tr("The share that had the event."), partial(share, "observed")),
        Heading(
            tr("Mean risk"),
            tr("It should be near the observed share."),
            partial(share, "predicted"),
        ),
    ]


def metric_headings() -> list[Heading]:
    def metric(key: str, title: str = "") -> Heading:
        def text(one: Appraisal) -> str:
            if key not in one.metrics:
                return ""
            found = named(key, one.metrics[key])
            return found.text if key == "auc" else found.value_text

        return Heading(title or named(key).name, named(key).explanation, text)

    return [
        *summary_headings(),
        metric("auc", tr("AUC (95% CI)")),
        metric("calibration_slope", tr("Slope")),
        *map(metric, ("sensitivity", "specificity", "net_benefit")),
    ]


def calibration_overlay(models: Sequence[Appraisal]) -> Chart | None:
    """One model is drawn in full; of several, each as its groups of similar risk, joined."""
    charts = {
        at: calibration_chart(rows.calibration(one.result.operating))
        for at, one, rows in _drawable(models)
    }
    if len(charts) < 2:
        return next(iter(charts.values()), None)
    widest = max(charts.values(), key=lambda chart: chart.x_range[1])
    series = [widest["ideal"]]
    for at, chart in charts.items():
        line = _entry(chart["curve"], at, models[at])
        series += [line, replace(line, shape="dots", name="")]
    return replace(widest, series=tuple(series))


def benefit_overlay(models: Sequence[Appraisal]) -> Chart | None:
    charts = {at: benefit_chart(rows, one.result.operating) for at, one, rows in _drawable(models)}
    if not charts:
        return None
    widest = max(charts.values(), key=lambda chart: chart.x_range[1])
    cutoff = replace(upright(models[0].result.cutoff), name=tr("frozen cut-off"))
    curves = (_entry(chart["curve"], at, models[at]) for at, chart in charts.items())
    none = replace(widest["none"], meaning="reference")
    return replace(widest, series=(*curves, widest["all"], none, cutoff))


def roc_overlay(models: Sequence[Appraisal]) -> Chart | None:
    charts = {at: roc_chart(rows.table) for at, _, rows in _drawable(models)}
    if not charts:
        return None
    first = next(iter(charts.values()))
    series = [
        first["chance"],
        *(_entry(chart["curve"], at, models[at]) for at, chart in charts.items()),
    ]
    return replace(first, series=tuple(series))


def _drawable(models: Sequence[Appraisal]) -> list[tuple[int, Appraisal, Assessment]]:
    return [
        (at, one, rows)
        for at, one in enumerate(models)
        if not one.problem and (rows := one.result.assessment) and rows.table.has_both_classes
    ]


def _entry(curve: Series, at: int, appraisal: Appraisal) -> Series:
    name = model_title(appraisal)
    return replace(curve, shape="line", meaning="entry", entry=at, name=name, paper_name="")
