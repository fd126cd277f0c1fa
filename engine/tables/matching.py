"""Reading a second file the way that the training file was read."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..language import tr
from ..progress import Progress, silent
from .respelling import refuse_respelt
from .table import Column, NameIndex, Table, level_key, listed
from .typed.kinds import Expected, TypeInference


def sought_names(expected: Sequence[Expected]) -> frozenset[str]:
    return frozenset(level_key(column.name) for column in expected)


def spelt_names(expected: Sequence[Expected]) -> frozenset[str]:
    """Of the columns whose cells must reach typing as they are written."""
    return sought_names([column for column in expected if column.rules.keeps_spelling])


def match_table(
    inference: TypeInference,
    expected: Sequence[Expected],
    optional: Sequence[Expected] = (),
    progress: Progress = silent,
    others: bool = True,
    strict: bool = True,
) -> Table:
    """The columns that training knew take its names, kinds and rules; `others`, their own.

    If `strict`, a category that looks like a respelling of a trained one is refused.
    """
    index = NameIndex(inference.names)
    found: dict[int, Expected] = {}
    # Exact names come first, so that "age" cannot take the place of "Age".
    exact = set(inference.names)
    for column in sorted([*expected, *optional], key=lambda column: column.name not in exact):
        if (position := index.find(column.name)) is not None:
            found.setdefault(position, column)
    matched = {column.name for column in found.values()}
    if lacking := [f'"{column.name}"' for column in expected if column.name not in matched]:
        message = tr("The file lacks a column that is needed: {lacking}. Its columns are: {names}.")
        raise InputError(message.format(lacking=listed(lacking), names=listed(inference.names, 30)))
    table, typed = inference.table({}, found, progress, only=None if others else sorted(found))
    needed = {column.name for column in expected}
    for one in typed:
        if one.column.name in needed:
            _check_readable(one.column.settled(), one.unreadable)
    levels = {one.name: one.levels for one in expected if one.kind == "category" and strict}
    categories = [(one, levels[one.name]) for one in table.columns if one.name in levels]
    refuse_respelt(categories, inference.cells.reading)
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
