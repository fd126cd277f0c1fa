"""Outcomes with follow-up, in words and charts."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..evaluation.assessment import Assessment
from ..evaluation.incidence import incidence_by_risk
from ..language import tr
from ..study import Operating
from ..tables.dataset import Dataset, Outcome, with_time_unit
from ..tables.follow_up.times import FollowUpTimes
from ..tables.table import listed
from .charts import Chart, Meaning, Series, Ticks
from .formats import percent_text

ABOUT = "≈\N{NO-BREAK SPACE}"  # before a count that is an estimate
_STEPS = 300  # a curve is read at so many times, so that no step is one patient's exact time


def lost_name() -> str:
    return tr("lost before the horizon")


def stratum_names(dataset: Dataset) -> tuple[str, ...]:
    """One for each value of `dataset.strata`: the classes, then the lost if there are any."""
    return (*dataset.outcome.classes, *([lost_name()] if dataset.lost.any() else []))


def are_estimates(assessment: Assessment) -> bool:
    """Whether its counts are sums of weights that stand in for lost patients."""
    return assessment.predictions.follow_up is not None and assessment.sampling.weights is not None


def estimates_note() -> str:
    return tr("Counts are estimates: patients who were lost early are made up for by weights.")


def follow_up_summary(follow_up: FollowUpTimes, outcome: Outcome) -> str:
    """What became of the patients by the horizon."""
    text = tr(
        "The observed risk of “{event}” is {risk}. Of {rows:,} patients, {events:,} had the event, "
        "{reached:,} did not and {lost:,} were lost earlier."
    )
    if follow_up.competing.any():
        text = tr(
            "The observed risk of “{event}” is {risk}. Of {rows:,} patients, {events:,} had the "
            "event, {competing:,} had a competing event, {reached:,} had neither and {lost:,} were "
            "lost earlier."
        )
    return text.format(
        rows=len(follow_up),
        events=follow_up.events.sum(),
        reached=follow_up.reached.sum(),
        competing=follow_up.competing.sum(),
        lost=follow_up.lost.sum(),
        event=outcome.title(1),
        risk=percent_text(follow_up.observed_risk, 1),
    )


def follow_up_method(outcome: Outcome, dataset: Dataset | None) -> str:
    """Sentences for a paper. Without the `dataset` they say only what any such model does."""
    if outcome.follow_up is None:
        return ""
    sentences = [tr("The outcome was “{event}”.").format(event=outcome.title(1))]
    if competing := outcome.follow_up.competing:
        text = tr("Patients with a competing event ({values}) counted as free of it.")
        sentences.append(text.format(values=listed(list(map(outcome.value_label, competing)))))
    follow_up = dataset.follow_up if dataset else None
    if follow_up is not None and not follow_up.lost.any():
        return " ".join([*sentences, tr("No patient was lost before the horizon.")])
    sentences.append(
        tr(
            "Patients censored before the horizon were made up for by inverse probability of "
            "censoring weights, in training and in every metric, so the AUC is the time-dependent "
            "(cumulative/dynamic) one. Each fit estimated its weights from its own training rows."
        )
    )
    if dataset is None or follow_up is None:
        return " ".join(sentences)
    if names := [dataset.table.column(name).label for name in follow_up.loss_predictors]:
        text = tr(
            "As censoring depended on {names}, its Kaplan-Meier curve was estimated within strata "
            "of a proportional hazards score."
        )
    else:
        text = tr(
            "No predictor was clearly related to censoring, so the weights come from its "
            "Kaplan-Meier curve."
        )
    known = tr("Confidence intervals allow for the weights, which they treat as known.")
    return " ".join([*sentences, text.format(names=listed(names, 10)), known])


def follow_up_chart(follow_up: FollowUpTimes, outcome: Outcome) -> Chart:
    """The whole of follow-up, to pick a horizon from."""
    end = float(follow_up.times.max()) or 1.0
    # Beyond the horizon the strata of loss run out of patients, so this is the plain estimate.
    whole = replace(follow_up, horizon=end, loss_scores=None)
    name = tr("Kaplan-Meier estimate")
    if whole.competing.any():
        name = tr("Aalen-Johansen estimate")
    curve = Series("curve", "line", "event", *_steps(*whole.incidence()), name)
    ticks = _time_ticks(end)
    at_risk = follow_up.at_risk(np.array([at for at, _ in ticks]))
    footing = ((tr("At risk"), _counts(ticks, at_risk.astype(float))),)
    return _chart(tr("Follow-up"), outcome, (curve,), ticks, footing, end)


def incidence_chart(assessment: Assessment, operating: Operating) -> Chart | None:
    """The observed incidence up to the horizon, by predicted risk. None without follow-up."""
    follow_up, outcome = assessment.predictions.follow_up, assessment.predictions.dataset.outcome
    if follow_up is None:
        return None
    ticks = _time_ticks(follow_up.horizon)
    groups = incidence_by_risk(assessment, operating, np.array([at for at, _ in ticks]))[::-1]
    # The highest group has the event's colour, and the lowest the other class's.
    meanings: dict[int, Meaning] = {len(groups) - 1: "other", 0: "event"}
    series = tuple(
        Series(
            f"group {at}",
            "line",
            meanings.get(at, "entry"),
            *_steps(one.times, one.risks),
            one.name,
            entry=at + 2,
        )
        for at, one in enumerate(groups)
    )
    footing = tuple((one.name, _counts(ticks, one.at_risk)) for one in groups)
    return _chart(tr("Observed incidence"), outcome, series, ticks, footing, follow_up.horizon)


def _chart(
    title: str,
    outcome: Outcome,
    series: tuple[Series, ...],
    ticks: Ticks,
    footing: tuple[tuple[str, Ticks], ...],
    end: float,
) -> Chart:
    time = outcome.time_naming
    unit = with_time_unit("", time.unit or "").strip()
    x_label = tr("Follow-up ({unit})").format(unit=unit) if time.unit else time.label or ""
    top = min(1.0, 1.1 * max((float(one.y.max()) for one in series), default=0)) or 1.0
    y_label = tr("Share with the event")
    return Chart(title, x_label, y_label, series, (0, end), (0, top), ticks, footing=footing)


def _steps(times: Floats, risks: Floats) -> tuple[Floats, Floats]:
    grid = np.linspace(0, times[-1], _STEPS)
    heights = risks[times.searchsorted(grid, "right") - 1]
    return np.repeat(grid, 2), np.append(0, np.repeat(heights, 2)[:-1])


def _time_ticks(end: float) -> Ticks:
    power = 10 ** np.floor(np.log10(end / 7))
    step = next(lead * power for lead in (1, 2, 5, 10) if end / (lead * power) <= 7)
    return tuple((n * float(step), f"{n * step:,.6g}") for n in range(int(end / step + 1e-9) + 1))


def _counts(ticks: Ticks, counts: Floats) -> Ticks:
    return tuple((at, f"{count:,.0f}") for (at, _), count in zip(ticks, counts, strict=True))
