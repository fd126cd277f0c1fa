"""A result as a statistical referee would read it. Each finding says what was seen and what to do.

A warning is a reason not to trust the metrics or the risks. A note is to be reported with them.
"""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from .evaluation.assessment import Assessment, Point
from .evaluation.predictions import Predictions
from .evaluation.sampling import Z
from .language import tr
from .model.file import Check
from .present.formats import percent_text
from .present.sentences import class_names
from .result import Result
from .tables.guards.roles import with_role
from .tables.guards.row_notes import overlap_notes
from .tables.table import listed
from .teaching.margins import untrained_text
from .training.run import Run

# With 50 events, a sensitivity near 80 % is known to about 11 points either way; with 20, to 17.
FEW_EVENTS, TOO_FEW_EVENTS = 50, 20
_LEAST_SENSITIVITY = 0.15
_LEAST_MISCALIBRATION = 0.25  # in log-odds: a risk of 10 % for a true 12.5 %
_DOMINANT_AUC, _DOMINANT_LEAD = 0.9, 4  # alone, and so many times nearer to 1 than the next best
_FEW_REPEATS = 0.05  # of the validation rows
_OF_THE_POINT = ("no_events_found", "miscalibrated", "unreachable", "exploratory_cutoff")


def review(result: Result) -> list[Check]:
    """The warnings first. It passes over every validation row, so it belongs in a worker."""
    found = [*_of_run(result.run)] if result.run else [*_as_saved(result)]
    if result.assessment and result.point:
        found += [*_of_rows(result.assessment.predictions), *review_ranking(result.assessment)]
        found += [*_of_size(result.assessment), *_of_point(result.assessment, result.point)]
    elif result.validated_on is None:
        text = tr(
            "The model has not been validated. Choose a validation in Settings, and train again."
        )
        found.append(Check("not_validated", "note", text))
    found += _of_choices(result)
    return sorted(
        {check.key: check for check in found}.values(), key=lambda one: one.level != "warning"
    )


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


def _as_saved(result: Result) -> Iterator[Check]:
    """What was found when the model was saved, as far as it still holds."""
    assert result.saved is not None
    moved = (result.operating.ungrouped, result.cutoff) != (
        result.saved.study.operating.ungrouped,
        result.saved.cutoff,
    )
    lapsed: tuple[str, ...] = _OF_THE_POINT if moved or result.external else ()
    if result.external:
        lapsed += ("chance", "wrong_way", "few_validation_events", "not_validated", "lost")
    return (check for check in result.saved.checks if check.key not in lapsed)


def _of_run(run: Run) -> Iterator[Check]:
    if suspects := run.cohort.suspects:
        text = tr(
            "Perhaps known only after the outcome, yet in the model: {names}. If so, the metrics "
            "are too good: leave them out and train again."
        )
        yield Check("suspects", "warning", text.format(names=listed(suspects, 30)), suspects)
    yield from _dominant_predictor(run)
    yield from _events_per_predictor(run)
    yield from _of_follow_up(run)
    if run.inner_losses and run.stop_reason == "rounds":
        text = tr(
            "Early stopping never stopped: the model was still improving at round {rounds:,}, the "
            "limit. Raise the learning rate and train again."
        )
        yield Check("never_stopped", "warning", text.format(rounds=len(run.model.rounds)))
    if untrained := len(run.study.data.untrained_rows):
        yield Check("untrained_rows", "note", untrained_text(untrained, run))


def _of_follow_up(run: Run) -> Iterator[Check]:
    roles = run.cohort.roles
    times = [name for name, role in roles.items() if role.follow_up]
    if times and run.model.outcome.follow_up is None:
        text = tr(
            "Follow-up seems to differ between patients ({names}), so one who was lost early "
            "counts as free of the event. Predict the risk within a time instead (on the command "
            "line, --time and --horizon)."
        )
        yield Check("follow_up", "warning", text.format(names=listed(times, 3)))
    if short := tuple(name for name in with_role(roles, "predictor") if roles[name].stops_short):
        text = tr(
            "Follow-up stops short of the horizon for some values of {names}, which gives them a "
            "false effect. Leave them out or choose a shorter horizon, and train again."
        )
        yield Check("stops_short", "warning", text.format(names=listed(short, 30)), short)


def _dominant_predictor(run: Run) -> Iterator[Check]:
    """Honest strength, as in a biopsy's measurements, is shared among several predictors."""
    roles = (run.cohort.roles.get(feature.name) for feature in run.model.features)
    alone = {
        f.name: role.auc or 0.5 for f, role in zip(run.model.features, roles, strict=True) if role
    }
    ranked = sorted(alone, key=alone.__getitem__, reverse=True)
    if len(ranked) < 3 or ranked[0] in run.cohort.suspects:
        return
    best, second = alone[ranked[0]], alone[ranked[1]]
    if (
        best >= _DOMINANT_AUC
        and 1 - second >= _DOMINANT_LEAD * (1 - best)
        and second < _DOMINANT_AUC
    ):
        text = tr(
            "“{name}” alone has an AUC of {best:.2f}, and no other predictor passes {second:.2f}. "
            "If it is recorded after the outcome or defines it, leave it out and train again."
        )
        yield Check(
            "dominant",
            "warning",
            text.format(name=ranked[0], best=best, second=second),
            (ranked[0],),
        )


def _events_per_predictor(run: Run) -> Iterator[Check]:
    training, predictors = run.training, len(run.model.features)
    patients = np.arange(len(training)) if training.groups is None else training.groups
    counts = [
        len(np.unique(patients[training.labels == at]))
        for at in range(len(training.outcome.classes))
    ]
    events = min(counts)
    # Shrinkage and early stopping bear far fewer events a predictor than a regression's ten.
    if events < (5 if events < 100 else 2) * predictors:
        text = tr(
            "Only {events:,} training cases are “{name}”, for {predictors:,} predictors, so the "
            "model is unstable. Use fewer predictors, chosen without the outcome, or more patients."
        )
        name = training.outcome.title(counts.index(events))
        yield Check(
            "few_events", "warning", text.format(events=events, name=name, predictors=predictors)
        )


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
        text = tr(
            "Only {count} validation cases are “{name}”, so the metrics are uncertain. Report "
            "their intervals, and validate on more patients."
        ).format(count=count, name=class_names(assessment)[patients.index(count)])
        yield Check("few_validation_events", "warning" if count < TOO_FEW_EVENTS else "note", text)


def _of_point(assessment: Assessment, point: Point) -> Iterator[Check]:
    counts, operating = point.counts, point.operating
    if len(assessment.classes) == 2 and counts.sensitivity < _LEAST_SENSITIVITY:
        text = tr(
            "The cut-off of {cutoff} finds only {found} of the events. Say what a miss costs, or "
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
    sampling, intercept = calibration.sampling, calibration.intercept
    if intercept is None or abs(intercept.value) < _LEAST_MISCALIBRATION:
        return
    errors = sampling.weighted(intercept.influence) / len(assessment.events)
    if abs(intercept.value) > Z * sqrt(sampling.inflation * sampling.variance(errors)):
        text = tr(
            "The risks are too high on these rows: {risk} on average, where {observed} had "
            "the event."
        )
        if intercept.value > 0:
            text = tr(
                "The risks are too low on these rows: {risk} on average, where {observed} "
                "had the event."
            )
        risk = sampling.mean(assessment.shifted(assessment.risks, point.operating))
        text = text.format(
            risk=percent_text(risk, 1), observed=percent_text(sampling.mean(assessment.events), 1)
        )
        advice = tr("Enter the prevalence of the place where the model will be used.")
        yield Check("miscalibrated", "warning", f"{text} {advice}")


def _of_choices(result: Result) -> Iterator[Check]:
    if not result.model.calibrated:
        text = tr(
            "The risks are uncalibrated: they rank the cases, but are not probabilities. "
            "Calibrate them before they are quoted."
        )
        yield Check("uncalibrated", "note", text)
    picked = result.run.is_exploratory(result.picked_round) if result.run else result.picked_round
    if picked and not result.external:
        text = tr(
            "Exploratory: the round was picked by hand, so the metrics may be optimistic. Auto "
            "gives the ones to report."
        )
        yield Check("exploratory_round", "note", text)
    if result.exploratory and not picked and result.point is None:
        text = tr("Exploratory: the round or the cut-off was picked with results in view.")
        yield Check("exploratory_cutoff", "note", text)
