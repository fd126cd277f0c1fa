"""A result in plain words: what a cut-off means, why it is there, and what to beware of."""

import numpy as np
from msgspec import Struct

from ..language import tr
from ..present.formats import percent_text, ratio_text
from .assessment import Assessment, Point
from .delong import Auc

# With 50 events, a sensitivity near 80 % is known to about 11 points either way.
FEW_EVENTS = 50


class Caution(Struct, frozen=True):
    key: str  # never translated
    text: str


def class_names(assessment: Assessment) -> tuple[str, str]:
    """Of the event, and of everything else."""
    event = assessment.classes[assessment.focus]
    many = len(assessment.classes) > 2
    return event, tr("not {name}").format(name=event) if many else assessment.classes[0]


def event_title(assessment: Assessment) -> str:
    return assessment.judged.dataset.outcome.title(assessment.focus)


def cell_name(truth: int, called: int) -> str:
    """Of the 2 x 2 matrix, where 1 is the event."""
    names = (tr("cleared (TN)"), tr("false alarm (FP)")), (tr("missed (FN)"), tr("found (TP)"))
    return names[truth][called]


def sentence(assessment: Assessment, point: Point) -> str:
    """What the operating point means for 100 cases, or for more where the event is rare."""
    counts, event = point.expected, event_title(assessment)
    if not assessment.table.has_both_classes:
        return tr("These rows do not hold cases both with and without “{event}”.").format(
            event=event
        )
    cases = 100
    while cases * min(point.prevalence, 1 - point.prevalence) < 5:
        cases *= 10
    # Rounded in steps, so that the parts add up.
    events = round(cases * point.prevalence)
    found = round(events * counts.sensitivity)
    alarms = round((cases - events) * (1 - counts.specificity))
    text = tr(
        "Of {cases:,} like these, {events:,} are “{event}”: this cut-off finds {found:,} and "
        "misses {missed:,}, and raises a false alarm for {alarms:,} of the other {others:,}."
    ).format(
        cases=cases,
        events=events,
        event=event,
        found=found,
        missed=events - found,
        alarms=alarms,
        others=cases - events,
    )
    if (counts.sensitivity, counts.specificity) == (1, 0):
        text += " " + tr("That is the same as treating everyone.")
    elif (counts.sensitivity, counts.specificity) == (0, 1):
        text += " " + tr("That is the same as treating no one.")
    return text


def cutoff_reason(point: Point) -> str:
    reasons = {
        "costs": tr("The cut-off is {cutoff} because a miss is {ratio} × as bad as a false alarm."),
        "hand": tr("The cut-off of {cutoff} was set by hand."),
        "sensitivity": tr("The cut-off of {cutoff} gives a sensitivity of at least {required}."),
        "specificity": tr("The cut-off of {cutoff} gives a specificity of at least {required}."),
        "youden": tr("The cut-off of {cutoff} has the greatest Youden's index."),
    }
    if point.cost_ratio == 1:
        reasons["costs"] = tr(
            "The cut-off is {cutoff} because a miss and a false alarm cost the same."
        )
    return reasons[point.operating.source].format(
        cutoff=percent_text(point.cutoff),
        ratio=ratio_text(point.cost_ratio),
        required=percent_text(point.operating.required),
    )


def evidence_cautions(assessment: Assessment) -> list[Caution]:
    """About what the rows can show. It needs the AUC's interval, so it belongs in a worker."""
    events, sampling = assessment.events, assessment.sampling
    patients = sampling.patients(events), sampling.patients(~events)
    rarer = int(np.argmin(patients))
    found = auc_cautions(assessment.auc)
    if patients[rarer] < FEW_EVENTS:
        text = tr("Too few to trust the figures: “{name}” has only {count} of the judged cases.")
        if assessment.judged.groups is not None:
            text = tr("Too few to trust the figures: only {count} judged patients have “{name}”.")
        name = class_names(assessment)[rarer]
        found.append(Caution("few_events", text.format(name=name, count=patients[rarer])))
    return found


def auc_cautions(auc: Auc) -> list[Caution]:
    """For a model, or for any score."""
    found = []
    if auc.interval and auc.interval[0] <= 0.5 <= auc.interval[1]:
        text = tr("No better than chance, as far as these rows can tell: the AUC may be 0.5.")
        found.append(Caution("chance", text))
    if auc.value is not None and auc.value < 0.5:
        text = tr("The AUC is under 0.5: higher values go with fewer events. Nothing was flipped.")
        found.append(Caution("wrong_way", text))
    return found


def choice_cautions(assessment: Assessment, point: Point) -> list[Caution]:
    """About how the figures were arrived at. These are quick."""
    judged, source = assessment.judged, point.operating.source
    picked_here = point.exploratory and source != "costs"  # not one that a frozen model brought
    shortfall = {"sensitivity": point.counts.sensitivity, "specificity": point.counts.specificity}
    texts = {
        "training_rows": not judged.held_out
        and tr("These are the rows that the model learnt from, so the figures flatter it."),
        "uncalibrated": not judged.calibrated
        and tr("The risks are uncalibrated: they rank the cases, but are not probabilities."),
        "exploratory_round": judged.exploratory
        and tr("Exploratory: the round was picked by hand, so the figures may be optimistic."),
        "exploratory_cutoff": picked_here
        and tr(
            "Exploratory: the cut-off was picked on judged rows, so its figures may be optimistic."
        ),
        "unreachable": picked_here
        and shortfall.get(source, 1) < point.operating.required - 1e-12
        and tr("No cut-off meets the requirement on these rows; the nearest is shown."),
    }
    return [Caution(key, text) for key, text in texts.items() if text]
