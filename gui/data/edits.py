"""Changes to the data choices that touch more than one field, so that none contradicts another."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from engine.study import ColumnChoice, DataChoices, FollowUp, Reading, Role

_CELL_OPTIONS = {"decimal", "date_order", "mapped"}  # of Reading


def with_column(choices: DataChoices, name: str, **fields: Any) -> DataChoices:
    """Overrule a column's kind or missing codes."""
    return with_columns(choices, {name: fields})


def with_columns(choices: DataChoices, changes: Mapping[str, Mapping[str, Any]]) -> DataChoices:
    changed = _merged(choices, changes)
    # The outcome's values may be spelt another way as another kind.
    respelt = "kind" in changes.get(choices.outcome or "", {})
    return replace(changed, events=()) if respelt else changed


def with_roles(choices: DataChoices, roles: Mapping[str, Role | None]) -> DataChoices:
    """None hands a column back to the guards."""
    return _merged(choices, {name: {"role": role} for name, role in roles.items()})


def with_column_role(choices: DataChoices, name: str, role: Role) -> DataChoices:
    if role == "outcome":
        return with_outcome(choices, name)
    roles: dict[str, Role | None] = {}
    if role in ("group", "weight"):  # only one column can be either
        roles = {other: "ignored" for other, one in choices.columns.items() if one.role == role}
    return with_roles(choices, roles | {name: role})


def with_outcome(choices: DataChoices, name: str) -> DataChoices:
    if name == choices.outcome:
        return choices
    if any(new.name == name for new in choices.derived):
        # What was vouched for under another outcome may be what this one is made from.
        kept = [other for other, one in choices.columns.items() if one.role == "predictor"]
        choices = with_roles(choices, dict.fromkeys(kept))
    if combining := choices.combining:
        summaries = {other: how for other, how in combining.summaries.items() if other != name}
        choices = replace(choices, combining=replace(combining, summaries=summaries))
    return replace(with_roles(choices, {name: None}), outcome=name, events=(), follow_up=None)


def with_events(choices: DataChoices, events: tuple[str, ...]) -> DataChoices:
    """A value that becomes the event no longer competes with it."""
    if follow_up := choices.follow_up:
        competing = tuple(value for value in follow_up.competing if value not in events)
        choices = replace(choices, follow_up=replace(follow_up, competing=competing))
    return replace(choices, events=events)


def with_follow_up(choices: DataChoices, follow_up: FollowUp | None) -> DataChoices:
    """The columns that give the time lose any role that they were given."""
    names = [name for name in (follow_up.time, follow_up.start) if name] if follow_up else []
    return replace(with_roles(choices, dict.fromkeys(names)), follow_up=follow_up)


def with_reading(choices: DataChoices, reading: Reading) -> DataChoices:
    """What was said of rows or columns goes if the reading may give other ones."""
    before, fields = choices.reading, Reading.__struct_fields__
    changed = {one for one in fields if getattr(reading, one) != getattr(before, one)}
    if changed <= _CELL_OPTIONS:
        return replace(choices, reading=reading)
    if changed <= _CELL_OPTIONS | {"first_row", "last_row", "skip_hidden"}:
        return replace(choices, reading=reading, dropped_rows=(), untrained_rows=())
    files = DataChoices(choices.path, reading, choices.test_path, choices.test_reading)
    return replace(files, guess_missing_codes=choices.guess_missing_codes)


def _merged(choices: DataChoices, changes: Mapping[str, Mapping[str, Any]]) -> DataChoices:
    untouched = ColumnChoice()
    columns = dict(choices.columns)
    for name, fields in changes.items():
        columns[name] = replace(columns.get(name, untouched), **fields)
    return replace(choices, columns={k: one for k, one in columns.items() if one != untouched})
