"""Checks of the validation rows, and of how the model did on them."""

from collections.abc import Iterator

import numpy as np

from ..evaluation.assessment import Assessment, Point
from ..evaluation.predictions import Predictions
from ..language import tr
from ..model.file import Check
from ..present.formats import percent_text
from ..present.sentences import event_and_rest
from ..tables.guards.row_notes import overlap_notes

# With 50 events, a sensitivity near 80 % is known to about 11 points either way; with 15, to 20.
FEW_EVENTS, TOO_FEW_EVENTS = 50, 15
_LEAST_SENSITIVITY = 0.15
_FEW_REPEATS = 0.05  # of the validation rows


def review_validation(assessment: Assessment, point: Point) -> Iterator[Check]:
    yield from _of_rows(assessment.predictions)
    yield from _of_overlap(assessment.predictions)
    yield from review_ranking(assessment)
    yield from _of_size(assessment)
    yield from _of_point(assessment, point)


def review_ranking(assessment: Assessment) -> Iterator[Check]:
    """For a model, or for any score."""
    auc = assessment.auc
    if auc.interval and auc.interval[0] <= 0.5 <= auc.interval[1]:
        text = tr(
            "No better than chance, as far as these rows can tell: the AUC may be 0.5. It needs "
            "more patients or stronger predictors before it is used."
        )
        yield Check("chance", "warning", text)
    elif auc.value is not None and auc.value < 0.5:
        text = tr(
            "The AUC is under 0.5: higher values go with fewer events. Nothing was flipped. Check "
            "which value of the outcome is the event."
        )
        yield Check("wrong_way", "warning", text)


def _of_rows(predictions: Predictions) -> Iterator[Check]:
    if not predictions.held_out:
        text = tr(
            "These rows trained the model, so the metrics flatter it. Validate on other patients."
        )
        yield Check("training_rows", "warning", text)
    elif predictions.overlap == "likely":
        text = tr(
            "This is the file that trained the model, changed since. The rows that it still holds "
            "from then flatter the metrics: validate on a file of the new patients alone."
        )
        yield Check("overlap", "warning", text)
    elif predictions.overlap == "unchecked":
        text = tr(
            "Overlap with the training rows was not checked, as a model file holds no rows. Make "
            "sure that these are other patients."
        )
        yield Check("overlap", "note", text)
    if (follow_up := predictions.follow_up) and follow_up.lost.any():
        text = tr(
            "Validation rows lost before the horizon: {lost:,} of {rows:,}. Weights make up for "
            "them, so counts are estimates. That assumes that those who left were no sicker or "
            "healthier than their predictors show."
        )
        yield Check("lost", "note", text.format(lost=follow_up.lost.sum(), rows=len(follow_up)))


def _of_overlap(predictions: Predictions) -> Iterator[Check]:
    seen = predictions.dataset.seen
    if seen is None or not seen.any():
        return
    counted = " ".join(overlap_notes(seen))
    if kept := np.count_nonzero(seen[predictions.rows]):
        text = tr("They stay in validation, and may flatter it. Recommended leaves them out.")
        few = kept <= _FEW_REPEATS * len(predictions.rows)
        yield Check("overlap", "note" if few else "warning", f"{counted} {text}")
    else:
        yield Check("left_out", "note", counted + " " + tr("They are left out of validation."))


def _of_size(assessment: Assessment) -> Iterator[Check]:
    patients = [
        assessment.sampling.patients(among) for among in (assessment.events, ~assessment.events)
    ]
    if (count := min(patients)) < FEW_EVENTS:
        outcome, scarce = assessment.predictions.dataset.outcome, patients.index(count)
        name = (
            outcome.title(1 - scarce)
            if len(outcome.classes) == 2
            else event_and_rest(assessment)[scarce]
        )
        text = tr(
            "Only {count} validation patients are “{name}”, so the metrics are uncertain. "
            "Report their intervals, and validate on more patients."
        ).format(count=count, name=name)
        yield Check("few_validation_events", "warning" if count < TOO_FEW_EVENTS else "note", text)


def _of_point(assessment: Assessment, point: Point) -> Iterator[Check]:
    counts, operating = point.counts, point.operating
    if len(assessment.classes) == 2 and counts.sensitivity < _LEAST_SENSITIVITY:
        text = tr(
            "The cut-off of {cutoff} finds {found} of the events. Say what a miss costs, or "
            "choose a lower cut-off."
        ).format(cutoff=percent_text(point.cutoff), found=percent_text(counts.sensitivity, 0))
        yield Check("no_events_found", "warning", text)
    if assessment.predictions.calibrated:
        yield from _calibration_in_the_large(assessment, point)
    if point.exploratory and operating.source != "costs":
        text = tr(
            "Exploratory: the cut-off was picked on the validation rows, so its metrics may be "
            "optimistic. A cut-off from costs has not seen them."
        )
        yield Check("exploratory_cutoff", "note", text)
        reached = {"sensitivity": counts.sensitivity, "specificity": counts.specificity}
        if reached.get(operating.source, 1) < operating.required - 1e-12:
            text = tr("No cut-off meets the requirement on these rows; the nearest is shown.")
            yield Check("unreachable", "warning", text)


def _calibration_in_the_large(assessment: Assessment, point: Point) -> Iterator[Check]:
    calibration = assessment.calibration(point.operating)
    if calibration.level_is_off:
        risk, observed = calibration.level
        if point.operating.prevalence is not None:  # the rows are reweighted to it
            text = tr(
                "The risks average {risk} on these rows once they are reweighted to the "
                "prevalence that was entered, {prevalence}. Check that prevalence, or update the "
                "model on patients like these."
            ).format(risk=percent_text(risk, 1), prevalence=percent_text(observed, 1))
            yield Check("miscalibrated", "warning", text)
            return
        text = (
            tr("The risks are too low: {risk} on average, where {observed} had the event.")
            if observed > risk
            else tr("The risks are too high: {risk} on average, where {observed} had the event.")
        ).format(risk=percent_text(risk, 1), observed=percent_text(observed, 1))
        advice = tr("Enter the prevalence of the place where the model will be used.")
        yield Check("miscalibrated", "warning", f"{text} {advice}")
