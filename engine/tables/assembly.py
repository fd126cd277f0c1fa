"""From a table and its roles to a dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..language import tr
from .dataset import Dataset, Outcome
from .follow_up.outcome import check_reach, read_times, weighted_for_loss
from .guards.patients import patient_numbers
from .guards.repeats import find_repeats
from .outcomes import NO_LABEL, outcome_labels
from .table import Column, NameIndex, Table


def make_dataset(
    table: Table,
    predictors: Sequence[str],
    outcome: Outcome,
    *,
    included: Bools | None = None,
    group: str | None = None,
    weight: str | None = None,
    link: bool = False,
) -> Dataset:
    """The included rows that have an outcome. Nothing is copied if that is all of them.

    With `link`, rows that agree more than chance allows count as one patient's.
    """
    labels = outcome_labels(table, outcome, included)
    rows: Ints = np.flatnonzero(labels != NO_LABEL)
    if not len(rows):
        raise InputError(tr('No row has a value for "{name}".').format(name=outcome.name))
    follow_up, unused = None, [outcome.name, group, weight]
    if outcome.follow_up:
        rows, follow_up = read_times(table, outcome, labels)
        labels[rows] = follow_up.events
        unused.append(outcome.follow_up.time)
    index = NameIndex(table.names)
    columns = tuple(table.columns[index.require(name)].settled() for name in predictors)
    if len(rows) < len(table):
        columns = tuple(column.take(rows) for column in columns)
    groups = None if group is None else _groups(patient_numbers(table, table.column(group))[rows])
    if link:
        unused += table.transform.sources(filter(None, unused))
        compared = [column for column in table.as_read.columns if column.name not in unused]
        groups = find_repeats(compared, rows, labels[rows], groups)
    weights = None if weight is None else _weights(table.column(weight), rows)
    dataset = Dataset(columns, outcome, labels[rows], table, rows, groups, weights, group)
    if follow_up is None:
        return dataset
    follow_up = replace(follow_up, sampling_weights=weights)
    check_reach(follow_up, outcome)
    return weighted_for_loss(replace(dataset, follow_up=follow_up))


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
