"""A run in words: its name, why it ended, and what was noticed on the way."""

from collections.abc import Sequence
from itertools import count

from ..language import tr
from ..result import Result
from ..training.run import Run
from ..training.stage import StopReason


def result_notes(result: Result) -> tuple[str, ...]:
    """What was noticed about the data and the validation."""
    if result.run is None:
        return result.saved.notes if result.saved else ()
    return *result.run.cohort.notes, *result.run.plan.notes


def stop_text(run: Run) -> str:
    """Why training ended, in words."""
    if run.stop_reason is None:
        return ""
    texts: dict[StopReason, str] = {
        "rounds": tr("Round {rounds:,} was the last that the settings allow."),
        "target": tr("The training error reached its target at round {rounds:,}."),
        "chance": tr("After round {rounds:,} no rule was better than chance."),
        "perfect": tr("The rule of round {rounds:,} made no mistakes."),
        "no gain": tr("Further rounds no longer helped on rows held back from training."),
        "stopped": tr("Stopped by hand after round {rounds:,}."),
    }
    text = texts[run.stop_reason].format(rounds=len(run.model.rounds))
    if run.pairs:
        text += " " + tr("Pairs begin after round {first:,}.").format(first=run.pairs[0])
    if run.auto_round < len(run.model.rounds):
        text += " " + tr("Round {best:,} was the best.").format(best=run.auto_round)
    return text


def unused_name(name: str, taken: Sequence[str]) -> str:
    return next(one for n in count(1) if (one := f"{name} ({n})" if n > 1 else name) not in taken)
