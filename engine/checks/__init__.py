"""A result as a statistical referee would read it. Each finding says what was seen and what to do.

A warning is a reason not to trust the metrics or the risks. A note is to be reported with them.
"""

from collections.abc import Iterator

from ..language import tr
from ..model.file import Check
from ..result import Result
from .of_study import review_study
from .of_validation import review_validation

_OF_THE_POINT = ("no_events_found", "miscalibrated", "unreachable", "exploratory_cutoff")
_OF_THE_ROWS = (
    *("chance", "wrong_way", "few_validation_events", "not_validated"),
    *("lost", "overlap", "left_out", "training_rows", "best_of_several"),
)


def review(result: Result) -> list[Check]:
    """The warnings first. It passes over every validation row, so it belongs in a worker."""
    found = [*review_study(result.run)] if result.run else [*_as_saved(result)]
    if result.assessment and result.point:
        found += review_validation(result.assessment, result.point)
    elif result.validated_on is None:
        text = tr(
            "The model has not been validated. Choose a validation in Settings, and train again."
        )
        found.append(Check("not_validated", "note", text))
    found += _of_choices(result)
    return sorted(
        {check.key: check for check in found}.values(), key=lambda one: one.level != "warning"
    )


def _as_saved(result: Result) -> Iterator[Check]:
    """What was found when the model was saved, as far as it still holds."""
    assert result.saved is not None
    moved = (result.operating.ungrouped, result.cutoff) != (
        result.saved.study.operating.ungrouped,
        result.saved.cutoff,
    )
    lapsed: tuple[str, ...] = _OF_THE_POINT if moved or result.external else ()
    if result.external:
        lapsed += _OF_THE_ROWS
    return (check for check in result.saved.checks if check.key not in lapsed)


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
    if result.tried > 1 and result.assessment and not result.external:
        text = tr(
            "This is one of {count} runs on the same outcome. If it was picked for doing best, its "
            "metrics are optimistic: say how many were tried, and confirm it on new patients."
        )
        yield Check("best_of_several", "note", text.format(count=result.tried))
    if result.exploratory and not picked and result.point is None:
        text = tr("Exploratory: the round or the cut-off was picked with results in view.")
        yield Check("exploratory_cutoff", "note", text)
