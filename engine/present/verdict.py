"""Whether a model still holds on a new cohort, in plain words, and which remedy it calls for."""

from collections.abc import Iterator
from math import hypot, log
from typing import get_args

from ..evaluation.assessment import Assessment
from ..evaluation.estimate import Estimate
from ..language import tr
from ..model.file import Remedy
from ..updating.checkup import Appraisal, Finding, Verdict
from .formats import percent_text
from .metrics import named

ENOUGH_EVENTS = 100  # the usual least for an external validation
_TOO_FEW_EVENTS = 20  # below this, finding no fault says next to nothing
_LEAST_SLOPE_FAULT = log(1.25)  # a slope under 0.8 or over 1.25
_LEAST_AUC_DROP = 0.03
_UNDEFINED = Estimate(None)


def verdict_of(appraisal: Appraisal, development: Appraisal) -> Verdict:
    """A fault is named only if it is large enough to matter, and beyond chance."""
    rows = appraisal.result.assessment
    if appraisal.file is None:
        text = tr("What to expect of the model, from {rows}.").format(
            rows=appraisal.result.validated_on
        )
        known = appraisal.result.validated_on
        return Verdict(
            "", "unclear", [Finding(text if known else tr("It was not validated in development."))]
        )
    if appraisal.problem or rows is None:
        return Verdict(tr("Not validated"), "unclear", [Finding(appraisal.problem)])
    if not rows.table.has_both_classes:
        text = tr("These rows hold only one class, so they cannot validate the model.")
        return Verdict(tr("Cannot tell"), "unclear", [Finding(text)])
    findings = [
        _discrimination(rows.auc, development.metrics.get("auc", _UNDEFINED)),
        *_levels(appraisal, rows),
        *_slope(appraisal.metrics["calibration_slope"]),
        *_benefit(appraisal),
    ]
    events = min(rows.sampling.patients(among) for among in (rows.events, ~rows.events))
    if events < ENOUGH_EVENTS:
        text = tr(
            "The rarer outcome has {count} patients. With under {enough}, a fault can be missed."
        )
        findings.append(Finding(text.format(count=events, enough=ENOUGH_EVENTS)))
    if appraisal.fitted_here:
        text = tr(
            "The update is cross-validated within this cohort. A later one is the harder test."
        )
        findings.append(Finding(text))
    if faults := list(dict.fromkeys(one.fault for one in findings if one.fault)):
        findings.sort(key=lambda one: not one.fault)
        title = ", ".join(faults)
        remedy = _remedy(findings, appraisal)
        return Verdict(title[0].upper() + title[1:], "fault", findings, remedy)
    if events < _TOO_FEW_EVENTS or not rows.auc.low or rows.auc.low <= 0.5:
        return Verdict(tr("Cannot tell"), "unclear", findings)
    return Verdict(tr("Holds"), "holds", findings)


def _remedy(findings: list[Finding], appraisal: Appraisal) -> Remedy | None:
    """Never one that has been tried on these very rows."""
    order, saved = list[Remedy](get_args(Remedy)), appraisal.result.saved
    needed = [order.index(one.remedy) for one in findings if one.remedy]
    if needed and appraisal.fitted_here and saved:
        needed.append(order.index(saved.updates[-1].remedy) + 1)
    return order[max(needed)] if needed and max(needed) < len(order) else None


def _discrimination(now: Estimate, then: Estimate) -> Finding:
    fields = {"now": named("auc", now).text, "then": named("auc", then).value_text}
    if now.high is not None and now.high < 0.5:
        text = tr("It ranks these patients the wrong way: AUC {now}. Check the outcome's values.")
        return Finding(text.format(**fields), tr("ranks the wrong way"))
    if now.value is None or then.value is None:
        return Finding(tr("Its AUC here is {now}.").format(**fields))
    reach = hypot((now.high or 1) - now.value, then.value - (then.low or then.value))
    if then.value - now.value > max(reach, _LEAST_AUC_DROP):
        text = tr("It ranks patients worse than in development: AUC {now}, against {then}.")
        return Finding(text.format(**fields), tr("ranks worse"), "retrain")
    if now.low is None or now.low <= 0.5:
        text = tr("These rows cannot show that it ranks better than chance: AUC {now}.")
    else:
        text = tr(
            "It ranks patients no clearly worse than in development: AUC {now}, against {then}."
        )
    return Finding(text.format(**fields))


def _levels(appraisal: Appraisal, rows: Assessment) -> Iterator[Finding]:
    """Of the focus class and, of many classes, any other whose level is off."""
    result = appraisal.result
    for label in range(len(result.classes)) if len(result.classes) > 2 else (1,):
        own = rows if label == rows.focus else Assessment(rows.predictions, label)
        calibration = own.calibration(result.operating)
        off, (risk, observed) = calibration.level_is_off, calibration.level
        text = tr(
            "The level shows no clear fault: mean risk {risk}, where {observed} were “{event}”."
        )
        if off and risk < observed:
            text = tr("The risks are too low: {risk} on average, where {observed} were “{event}”.")
        elif off:
            text = tr("The risks are too high: {risk} on average, where {observed} were “{event}”.")
        event = result.model.outcome.title(label)
        text = text.format(
            risk=percent_text(risk, 1), observed=percent_text(observed, 1), event=event
        )
        if off:
            yield Finding(text, tr("miscalibrated"), "level")
        elif own is rows:
            yield Finding(text)


def _slope(slope: Estimate) -> Iterator[Finding]:
    if (
        slope.value
        and slope.value > 0
        and _is_off(slope, 1)
        and abs(log(slope.value)) >= _LEAST_SLOPE_FAULT
    ):
        text = tr("The risks are too cautious, too near the mean: calibration slope {slope}.")
        if slope.value < 1:
            text = tr("The risks are too extreme, high and low: calibration slope {slope}.")
        text = text.format(slope=named("calibration_slope", slope).text)
        yield Finding(text, tr("miscalibrated"), "slope")


def _benefit(appraisal: Appraisal) -> Iterator[Finding]:
    point, benefit = appraisal.result.point, appraisal.metrics["net_benefit"]
    if point is None or benefit.value is None or len(appraisal.result.classes) > 2:
        return
    share, cutoff = point.counts.prevalence, point.cutoff
    without = max(0.0, share - (1 - share) * cutoff / (1 - cutoff))
    fields = {
        "cutoff": percent_text(cutoff),
        "benefit": named("net_benefit", benefit).value_text,
        "rule": tr("treating all") if without else tr("treating none"),
        "without": named("net_benefit", Estimate(without)).value_text,
    }
    if benefit.value > without:
        text = tr(
            "At the cut-off of {cutoff} it beats {rule}: net benefit {benefit}, against {without}."
        )
    else:
        text = tr(
            "At the cut-off of {cutoff} it does not beat {rule}: net benefit {benefit}, against "
            "{without}."
        )
    harmful = benefit.high is not None and benefit.high < without
    yield Finding(text.format(**fields), tr("no net benefit") if harmful else "")


def _is_off(estimate: Estimate, ideal: float) -> bool:
    interval = estimate.interval
    return interval is not None and not interval[0] <= ideal <= interval[1]
