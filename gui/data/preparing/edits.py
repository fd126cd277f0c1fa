"""Changes to the new columns and the combining, with all that has to change along with them."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.study import Combining, DataChoices, NewColumn
from gui.data.edits import with_roles


def with_derived(choices: DataChoices, new: Sequence[NewColumn]) -> DataChoices:
    """One that has the name of an earlier one takes its place."""
    derived = {one.name: one for one in (*choices.derived, *new)}
    respelt = any(one.name == choices.outcome for one in new)
    return replace(
        choices, derived=tuple(derived.values()), events=() if respelt else choices.events
    )


def without_new_column(choices: DataChoices, name: str) -> DataChoices:
    choices = with_roles(choices, {name: None})
    choices = replace(
        choices,
        derived=tuple(one for one in choices.derived if one.name != name),
        filters=tuple(one for one in choices.filters if one.column != name),
    )
    if choices.outcome == name:
        choices = replace(choices, outcome=None, events=(), follow_up=None)
    if choices.follow_up and name in (choices.follow_up.time, choices.follow_up.start):
        choices = replace(choices, follow_up=None)
    if combining := choices.combining:
        summaries = {one: how for one, how in combining.summaries.items() if one != name}
        choices = replace(choices, combining=replace(combining, summaries=summaries))
    return choices


def with_combining(choices: DataChoices, combining: Combining | None) -> DataChoices:
    """Rows that were left out by their position would now be other patients, so they come back."""
    before, after = (one and one.patient for one in (choices.combining, combining))
    if before != after:
        choices = replace(choices, dropped_rows=(), untrained_rows=())
    if combining:
        choices = with_roles(choices, {combining.patient: None})
    return replace(choices, combining=combining)
