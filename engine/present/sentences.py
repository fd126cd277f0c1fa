"""A result in plain words: what a cut-off means, and why it is there."""

from ..evaluation.assessment import Assessment, Point
from ..language import tr
from ..study import Operating
from .formats import percent_text, ratio_text


def event_and_rest(assessment: Assessment) -> tuple[str, str]:
    """Of the event, and of everything else."""
    event = assessment.classes[assessment.focus]
    many = len(assessment.classes) > 2
    return event, tr("not {name}").format(name=event) if many else assessment.classes[0]


def event_title(assessment: Assessment) -> str:
    return assessment.predictions.dataset.outcome.title(assessment.focus)


def cell_name(actual: int, predicted: int) -> str:
    """Of the 2 x 2 matrix, where 1 is the event."""
    names = (tr("cleared (TN)"), tr("false alarm (FP)")), (tr("missed (FN)"), tr("found (TP)"))
    return names[actual][predicted]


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


def cutoff_reason(operating: Operating, cutoff: float) -> str:
    reasons = {
        "costs": tr("The cut-off is {cutoff} because a miss is {ratio} × as bad as a false alarm."),
        "hand": tr("The cut-off of {cutoff} was set by hand."),
        "sensitivity": tr("The cut-off of {cutoff} gives a sensitivity of at least {required}."),
        "specificity": tr("The cut-off of {cutoff} gives a specificity of at least {required}."),
        "youden": tr("The cut-off of {cutoff} has the greatest Youden's index."),
    }
    if operating.miss_cost == operating.false_alarm_cost:
        reasons["costs"] = tr(
            "The cut-off is {cutoff} because a miss and a false alarm cost the same."
        )
    return reasons[operating.source].format(
        cutoff=percent_text(cutoff),
        ratio=ratio_text(operating.miss_cost / operating.false_alarm_cost),
        required=percent_text(operating.required),
    )
