"""Reading a second file the way that the training file was read."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..language import tr
from ..progress import Progress, silent
from .dataset import Dataset, Outcome
from .outcomes import NO_LABEL, outcome_labels
from .table import Column, NameIndex, Table, level_key, listed
from .typed.kinds import Expected, Typist


def sought_names(expected: Sequence[Expected]) -> frozenset[str]:
    return frozenset(level_key(column.name) for column in expected)


def match_table(
    typist: Typist,
    expected: Sequence[Expected],
    optional: Sequence[Expected] = (),
    progress: Progress = silent,
    others: bool = True,
) -> Table:
    """The columns that training knew take its names, kinds and rules; `others`, their own."""
    index = NameIndex(typist.names)
    found: dict[int, Expected] = {}
    # Exact names come first, so that "age" cannot take the place of "Age".
    exact = set(typist.names)
    for column in sorted([*expected, *optional], key=lambda column: column.name not in exact):
        if (position := index.find(column.name)) is not None:
            found.setdefault(position, column)
    matched = {column.name for column in found.values()}
    if lacking := [f'"{column.name}"' for column in expected if column.name not in matched]:
        message = tr("The file lacks a column that is needed: {lacking}. Its columns are: {names}.")
        raise InputError(message.format(lacking=listed(lacking), names=listed(typist.names, 30)))
    table, typed = typist.table({}, found, progress, only=None if others else sorted(found))
    needed = {column.name for column in expected}
    for one in typed:
        if one.column.name in needed:
            _check_readable(one.column.settled(), one.unreadable)
    return table


def _check_readable(column: Column, unreadable: int) -> None:
    if unreadable and unreadable > np.count_nonzero(~np.isnan(column.values)):
        message = (
            tr('"{name}" held dates in training, but most of its cells here are not dates.')
            if column.kind == "date"
            else tr(
                '"{name}" held numbers in training, but most of its cells here are not numbers.'
            )
        )
        raise InputError(message.format(name=column.name))


def make_dataset(
    table: Table,
    predictors: Sequence[str],
    outcome: Outcome,
    *,
    included: Bools | None = None,
    group: str | None = None,
    weight: str | None = None,
) -> Dataset:
    """The included rows that have an outcome. Nothing is copied if that is all of them."""
    labels = outcome_labels(table, outcome, included)
    rows = np.flatnonzero(labels != NO_LABEL)
    if not len(rows):
        raise InputError(tr('No row has a value for "{name}".').format(name=outcome.name))
    index = NameIndex(table.names)
    columns = tuple(table.columns[index.require(name)].settled() for name in predictors)
    if len(rows) < len(table):
        columns = tuple(column.take(rows) for column in columns)
    groups = None if group is None else _groups(table.column(group).values[rows])
    weights = None if weight is None else _weights(table.column(weight), rows)
    return Dataset(columns, outcome, labels[rows], table, rows, groups, weights)


def _groups(values: Floats) -> Ints:
    """A row without an ID is a patient of its own."""
    return np.unique(values, return_inverse=True, equal_nan=False)[1]


def _weights(column: Column, rows: Ints) -> Floats:
    weights = column.settled().values[rows]
    if column.kind != "number":
        raise InputError(tr('The weights in "{name}" must be numbers.').format(name=column.name))
    if not np.all(weights >= 0):
        message = tr('The weight in "{name}" is missing or negative in row {row}.')
        raise InputError(message.format(name=column.name, row=rows[np.argmin(weights >= 0)] + 1))
    if not weights.any():
        raise InputError(tr('The weights in "{name}" are all zero.').format(name=column.name))
    return weights
