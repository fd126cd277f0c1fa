"""Tables in which one row stands for many patients."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..language import tr
from .dataset import Dataset
from .guards.pairs import fingerprints
from .limits import MAX_ROWS, check_room
from .table import Table

_MOSTLY = 0.75  # of the patterns. A table of counts may leave out its empty cells


def written_out(table: Table, name: str) -> Table:
    """The table with each row repeated as many times as the named column says."""
    column = table.column(name).settled()
    counts = column.values
    valid = (counts >= 0) & (counts == np.floor(counts))
    if column.kind != "number":
        raise InputError(tr('The counts in "{name}" must be numbers.').format(name=column.name))
    if not valid.all():
        message = tr(
            'The count in "{name}" must be a whole number from 0, but not so in row {row}.'
        )
        raise InputError(message.format(name=column.name, row=np.argmin(valid) + 1))
    total = int(min(counts.sum(), MAX_ROWS + 1))
    if not total:
        raise InputError(tr('The counts in "{name}" are all zero.').format(name=column.name))
    try:
        check_room(total, len(table.columns))
    except InputError as error:
        message = tr('With each row repeated as "{name}" says: {cause}')
        raise InputError(message.format(name=column.name, cause=error)) from error
    rows = np.repeat(np.arange(len(table)), counts.astype(np.intp))
    note = tr(
        'By the counts in "{name}", {rows:,} rows stand for {total:,} patients. Each patient now '
        "has a row, and row numbers refer to those."
    ).format(name=column.name, rows=len(table), total=total)
    columns = tuple(one.take(rows) for one in table.columns)
    return replace(table, columns=columns, notes=(*table.notes, note))


def counts_as_weights(dataset: Dataset, weight: str | None) -> str:
    """Why the `weight` column cannot be one, if so.

    Validation would hold out a pattern's events, and train on its non-events alone.
    """
    patterns = [column.values for column in dataset.predictors]
    if weight is None or not _is_table_of_counts(patterns, dataset.labels):
        return ""
    return tr(
        'Each pattern of values occurs once with each outcome, so "{name}" holds counts of '
        "patients, not sampling weights. Give it the role Count (on the command line, --count)."
    ).format(name=weight)


def _is_table_of_counts(patterns: Sequence[Floats], labels: Ints) -> bool:
    """Whether each pattern of values occurs once with each outcome."""
    rows = np.arange(len(labels))
    prints = fingerprints(patterns, rows)
    sizes = np.unique(prints, return_counts=True)[1]
    if len(sizes) < 2 or np.mean(sizes > 1) < _MOSTLY:
        return False
    return len(np.unique(fingerprints([*patterns, labels.astype(float)], rows))) == len(rows)
