"""The classes of an outcome, and each row's label."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec import structs

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..language import tr
from ..names import Names
from .dataset import Outcome, is_bare
from .events import NO, YES, proposed_events
from .limits import MAX_CLASSES
from .marks import UNKNOWN, cell_key
from .table import Column, Table, listed, value_text
from .values import distinct, find_level, is_whole

NO_LABEL = -1
_MOST_NUMBERED_CLASSES = 20  # more distinct numbers than this are a measurement


class NoOutcomeError(Exception):
    """The column cannot be the outcome as things stand. The table opens all the same."""


def class_count(column: Column) -> int:
    """How many classes the column would make; 0 for a measurement."""
    if column.has_levels:
        return len(column.levels)
    first = {value for value in column.values[:50].tolist() if not math.isnan(value)}
    if len(first) > _MOST_NUMBERED_CLASSES:  # most columns fail on their first rows
        return 0
    found = distinct(column.values)
    measured = len(found) > (_MOST_NUMBERED_CLASSES if is_whole(column, found) else 2)
    return 0 if measured else len(found)


def are_mostly_single(count: int, rows: int) -> bool:
    return count == rows or count > max(5, rows / 2)


def outcome_values(column: Column, rows: Bools | None = None) -> dict[str, int]:
    """The values that the column holds, in order, each with its number of rows."""
    values = column.values if rows is None else column.values[rows]
    found, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return dict(zip(_texts(column, found), counts.tolist(), strict=True))


def _texts(column: Column, values: Floats) -> list[str]:
    return [value_text(column.kind, value + 0.0, column.levels) for value in values.tolist()]


def named_events(column: Column, events: Sequence[str]) -> tuple[str, ...]:
    """The events as the column spells them."""
    if not events:
        return ()
    values = list(outcome_values(column))
    found = set()
    for event in events:
        position = find_level(values, column.rules, event)
        if position is None:
            message = tr('"{name}" has no value "{value}". Its values are: {values}.')
            raise InputError(message.format(name=column.name, value=event, values=listed(values)))
        found.add(position)
    return tuple(values[position] for position in sorted(found))


def define_outcome(column: Column, events: Sequence[str], rows: Bools) -> Outcome:
    """The classes of the included rows. `events` are spelt as the column spells them."""
    counts = outcome_values(column, rows)
    counts = {one: n for one, n in counts.items() if one in events or cell_key(one) not in UNKNOWN}
    values = list(counts)
    if len(values) < 2:
        message = tr('The outcome "{name}" has only one class, or none, in the included rows.')
        raise NoOutcomeError(message.format(name=column.name))
    events = events or proposed_events(counts)
    _check_class_count(column, counts, merged=bool(events))
    if not events:
        return _outcome(column, tuple((one,) for one in values))
    others = tuple(value for value in values if value not in events)
    if len(others) in (0, len(values)):
        message = tr('The outcome "{name}" has only one class: all rows are events, or none is.')
        raise NoOutcomeError(message.format(name=column.name))
    return _outcome(column, (others, tuple(events)))


def _outcome(column: Column, values: tuple[tuple[str, ...], ...]) -> Outcome:
    classes = tuple(map(_class_name, values))
    naming = column.naming.only(chain(*values))
    return Outcome(column.name, classes, values, column.rules, naming=naming)


def named_outcome(outcome: Outcome, names: Names) -> Outcome:
    """With its classes called by the labels of their values, and the event by its own name."""
    naming = outcome.naming.overlaid(names.columns.get(outcome.name))
    outcome = structs.replace(outcome, naming=naming.only(chain(*outcome.values)))
    if outcome.follow_up:
        time = outcome.time_naming.overlaid(names.columns.get(outcome.follow_up.time))
        outcome = structs.replace(outcome, time_naming=time)
    event = names.event if names.event_of == event_key(outcome) else ""
    return structs.replace(outcome, classes=class_names(outcome, event))


def class_names(outcome: Outcome, event: str = "") -> tuple[str, ...]:
    """`event` is the user's name for the event, if there is one. A horizon is part of the names."""
    classes = [_class_name(list(map(outcome.value_label, each))) for each in outcome.values]
    if outcome.follow_up:
        event = event or structs.replace(outcome, classes=tuple(classes)).title(1)
        return outcome.by_horizon(tr("no event")), outcome.by_horizon(event)
    if not event:
        return tuple(classes)
    unnamed = is_bare(classes[0]) or classes[0] == event
    return tr("not {name}").format(name=event) if unnamed else classes[0], event


def event_key(outcome: Outcome) -> tuple[str, ...] | None:
    """What a name for the event is tied to. Of many classes, none is the event."""
    return (outcome.name, *outcome.values[1]) if len(outcome.values) == 2 else None


def _class_name(values: Sequence[str]) -> str:
    if len(values) == 1 or len(values) > 6:
        return listed(values, 3)
    return tr("{some} or {last}").format(some=", ".join(values[:-1]), last=values[-1])


def _check_class_count(column: Column, counts: dict[str, int], merged: bool) -> None:
    values = list(counts)
    mostly_single = are_mostly_single(len(values), sum(counts.values()))
    measured = not column.has_levels and not class_count(column)
    if not merged and (mostly_single or (measured and len(values) > 5)):
        message = tr(
            'The outcome "{name}" has {count:,} different values, so it looks like a continuous '
            "measurement or a label, not classes. Choose another column, or the event's values."
        )
        raise NoOutcomeError(message.format(name=column.name, count=len(values)))
    if len(values) > MAX_CLASSES:
        message = tr('The outcome "{name}" has {count:,} values. The limit is {limit} classes.')
        raise NoOutcomeError(message.format(name=column.name, count=len(values), limit=MAX_CLASSES))


def outcome_labels(table: Table, outcome: Outcome, rows: Bools | None = None) -> Ints:
    """Each row's position in `outcome.classes`, matched by value; NO_LABEL where it has none.

    Rows outside `rows` get no label. A value that belongs to no class is refused.
    """
    column = table.column(outcome.name)
    values = column.values if rows is None else np.where(rows, column.values, np.nan)
    found = distinct(values)
    texts = _texts(column, found)
    known = {cell_key(one): label for label, ones in enumerate(outcome.values) for one in ones}
    for code, name in outcome.rules.labels:
        if cell_key(name) in known:
            known.setdefault(cell_key(code), known[cell_key(name)])
    keys = [cell_key(text) for text in texts]
    known |= _respelt(known, keys)
    for value, text, key in zip(found, texts, keys, strict=True):
        if key not in known and key not in UNKNOWN:
            message = tr(
                'In row {row}, the outcome "{name}" is "{value}", which is none of the classes '
                "in training: {classes}."
            )
            row, classes = np.argmax(values == value) + 1, "; ".join(outcome.classes)
            raise InputError(message.format(row=row, name=column.name, value=text, classes=classes))
    labels = np.array([known.get(key, NO_LABEL) for key in keys] + [NO_LABEL], np.int64)
    return labels[np.searchsorted(found, values)]  # NaN sorts last


def _respelt(known: dict[str, int], keys: Sequence[str]) -> dict[str, int]:
    """Match a file that writes no and yes another way throughout, such as 0 for -1."""
    if len(known) != 2 or not (known.keys() & YES and known.keys() & NO):
        return {}
    matches = {}
    for side in (YES, NO):
        spellings = side.intersection(keys)
        if len(spellings) == 1:
            matches[next(iter(spellings))] = next(known[key] for key in known if key in side)
    return matches
