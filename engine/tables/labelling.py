"""Changing the user's words for a column, so that no two things come to be called the same."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..errors import InputError
from ..language import tr
from ..names import MAX_LABEL_LENGTH, Named, Names, Naming
from .dataset import Dataset
from .filters import RARE
from .outcomes import event_key, outcome_values
from .table import Column, Table, level_key, listed
from .values import distinct, find_level

MAX_LABELLED_VALUES = 100
_QUOTED = re.compile(r'(["“])([^"“”]+)(["”])')


def in_labels(text: str, table: Table) -> str:
    """A guard's message, which quotes the file's names for columns, in the user's words."""
    labels = {column.name: column.label for column in table.columns}
    return _QUOTED.sub(lambda found: found[1] + labels.get(found[2], found[2]) + found[3], text)


def labelled_values(column: Column) -> list[str]:
    """The values that can have labels, in order, as the file spells them. Of very many, none."""
    if column.kind in ("date", "text"):
        return []
    for values in (column.values[:1000], column.values):
        if len(found := distinct(values)) > MAX_LABELLED_VALUES:
            return []
    if column.kind == "number" and not (len(found) <= 2 or np.all(found % 1 == 0)):
        return []
    ranks = {value: rank for rank, value in enumerate(column.naming.order or ())}
    return sorted(outcome_values(column), key=lambda value: ranks.get(value, len(ranks)))


def spelt_value(column: Column, typed: str) -> str:
    values = labelled_values(column)
    if not values:
        message = tr('"{name}" has too many values, or fractions, to give them labels.')
        raise InputError(message.format(name=column.name))
    position = find_level(values, column.rules, typed)
    if position is None:
        message = tr('"{name}" has no value "{value}". Its values are: {values}.')
        raise InputError(message.format(name=column.name, value=typed, values=listed(values)))
    return values[position]


def with_words(names: Names, name: str, **fields: Any) -> Names:
    """Set fields of one column's Naming. None goes back to what the file says."""
    fields = {key: tidy_text(one) if isinstance(one, str) else one for key, one in fields.items()}
    columns = names.columns | {name: replace(names.columns.get(name, Naming()), **fields)}
    return replace(names, columns={key: one for key, one in columns.items() if one != Naming()})


def with_value_labels(names: Names, name: str, labels: Mapping[str, str]) -> Names:
    """An empty label is taken away."""
    merged = dict(names.columns.get(name, Naming()).values) | dict(labels)
    values = tuple((value, tidy_text(label)) for value, label in merged.items() if label.strip())
    return with_words(names, name, values=values)


def tidy_text(text: str) -> str:
    if len(text) > MAX_LABEL_LENGTH:
        raise InputError(tr("A label may have {limit} characters.").format(limit=MAX_LABEL_LENGTH))
    return " ".join(text.encode(errors="replace").decode().split())


def check_words(names: Names, table: Table, changed: Iterable[str]) -> None:
    """A reader of a card could not tell two predictors, or two values, of one label apart."""
    columns = {
        one.name: one.with_naming(one.naming.overlaid(names.columns.get(one.name)))
        for one in table.columns
    }
    headings = Counter(one.heading for one in columns.values())
    for column in (columns[name] for name in changed):
        if headings[column.heading] > 1:
            message = tr('Two columns would both be called "{label}".')
            raise InputError(message.format(label=column.heading))
        shown = [column.value_label(value) for value in labelled_values(column)]
        counts = Counter(map(level_key, shown))
        if twice := next((label for label in shown if counts[level_key(label)] > 1), None):
            message = tr(
                'Two values of "{name}" would both be called "{label}". To merge them, make a new '
                "column."
            )
            raise InputError(message.format(name=column.name, label=twice))


def shareable_names(names: Names, dataset: Dataset, held: Iterable[Named]) -> Names:
    """Without names that are out of use, or values so rare that they could point to a patient.

    `held` are the model's own columns, whose values it has anyway.
    """
    columns, private, table = {}, dataset.identifiers, dataset.table
    known = _named_values(held)
    if names.event_of != event_key(dataset.outcome):
        names = replace(names, event="", event_of=())
    for column in table.columns:
        naming = names.columns.get(column.name)
        if naming and (naming.values or naming.order):
            counts = {} if column.name in private else outcome_values(column)
            common = [value for value, count in counts.items() if count >= RARE]
            naming = naming.only([*common, *known.get(column.name, ())])
        if naming:
            columns[column.name] = naming
    return replace(names, columns=columns)


def names_of_held_values(names: Names, held: Iterable[Named]) -> Names:
    """With no rows to say which values are rare, only those of the model's own columns stay."""
    known = _named_values(held)
    columns = {name: one.only(known.get(name, ())) for name, one in names.columns.items()}
    return replace(names, columns=columns)


def _named_values(held: Iterable[Named]) -> dict[str, list[str]]:
    return {one.name: [*dict(one.naming.values), *(one.naming.order or ())] for one in held}
