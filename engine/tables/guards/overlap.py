"""Rows of another table that trained the model, or whose patients did."""

import re

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..dataset import COPY, SAME_PATIENT, Dataset
from ..table import Column, level_key
from ..values import distinct
from .agreement import examined
from .identifiers import serial_numbers
from .linking import link_rows
from .neighbours import link_neighbours
from .pairs import Prints, fingerprints
from .patients import likeness, patient_numbers

Pair = tuple[Column, Column]  # training's column, and the other table's with training's codes

_LEAST_CHANGES = 15  # from one row to the next, before a sequence of rows is no coincidence
_MOST_PAIRS = 2_000


def seen_in_training(training: Dataset, other: Dataset) -> Ints:
    """[row of `other`]: COPY of a training row, SAME_PATIENT as one, or else 0.

    Rows that are equal by coincidence, as in a table of a few categories, are new patients.
    """
    theirs = {column.name: column for column in other.table.columns}
    # The outcome may be spelt another way in each file, or have been brought up to date.
    pairs = {
        ours.name: (ours, _recoded(theirs[ours.name], ours))
        for ours in training.table.as_read.columns
        if ours.name in theirs
        and ours.has_levels == theirs[ours.name].has_levels
        and ours.name != training.outcome.name
    }
    findings = examined([pair for name, pair in pairs.items() if name not in training.identifiers])
    seen = _linked(findings, training, other) | _in_sequence(findings, training, other)
    trained, prints = (
        fingerprints([pair[side].values for pair in findings], dataset.rows)
        for side, dataset in enumerate((training, other))
    )
    seen |= _too_many_equal(trained, prints, training, other)
    for name in pairs.keys() & training.identifiers:
        seen |= _same_identity(pairs[name], findings, training, other)
    if other.groups is not None:
        seen = np.isin(other.groups, other.groups[seen])
    return np.asarray(seen * np.where(np.isin(prints, trained), COPY, SAME_PATIENT))


def _too_many_equal(trained: Prints, prints: Prints, training: Dataset, other: Dataset) -> Bools:
    """Copies in a table of so few columns that no single one of them is a surprise.

    A stranger equals a row that is unique in training about as often as training's own rows come
    in pairs (Good and Turing).
    """
    patterns, firsts, sizes = np.unique(trained, return_index=True, return_counts=True)
    at = patterns.searchsorted(prints).clip(max=len(patterns) - 1)
    equal: Bools = (patterns[at] == prints) & (sizes[at] == 1)
    expected = (2 * np.count_nonzero(sizes == 2) + 1) * len(other) / len(training)
    same_outcome = np.count_nonzero(equal & (training.labels[firsts[at]] == other.labels))
    beyond_chance = same_outcome >= max(3 * expected, expected + 4 * np.sqrt(expected) + 2)
    return equal & (beyond_chance and same_outcome >= 0.75 * equal.sum())


def _recoded(column: Column, like: Column) -> Column:
    """With `like`'s position for each level that it has, and further positions for the rest."""
    if not column.has_levels:
        return column
    known = {level_key(level): position for position, level in enumerate(like.levels)}
    codes = [known.get(level_key(one), len(like.levels) + n) for n, one in enumerate(column.levels)]
    values = np.array([*codes, np.nan])[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    return Column(column.name, column.kind, values)


def _stacked(pair: Pair, ours: Ints, theirs: Ints) -> Floats:
    return np.concatenate([pair[0].values[ours], pair[1].values[theirs]])


def _linked(findings: list[Pair], training: Dataset, other: Dataset) -> Bools:
    columns = [_stacked(pair, training.rows, other.rows) for pair in findings]
    rows = np.arange(len(training) + len(other))
    groups = link_rows(columns, rows)
    if groups is None:
        numbers = [
            one for one, pair in zip(columns, findings, strict=True) if not pair[0].has_levels
        ]
        groups = link_neighbours(numbers, rows)
    if groups is None:
        return np.zeros(len(other), bool)
    return np.isin(groups[len(training) :], groups[: len(training)])


def _in_sequence(findings: list[Pair], training: Dataset, other: Dataset) -> Bools:
    """Rows added at either end of the training file leave its rows in their order."""
    seen = np.zeros(len(other), bool)
    sizes = len(training.table), len(other.table)
    for shift in {0, sizes[1] - sizes[0]}:
        rows = np.arange(max(0, -shift), min(sizes[0], sizes[1] - shift))
        probed = rows[:_MOST_PAIRS]
        ours = fingerprints([pair[0].values for pair in findings], probed)
        same = ours == fingerprints([pair[1].values for pair in findings], probed + shift)
        # In a sorted table long stretches are equal anyway, so only the changes are evidence.
        changes = np.flatnonzero(ours[1:] != ours[:-1])
        repeated = same[changes] & same[changes + 1]
        whole = sizes[0] <= sizes[1] and same.all() and len(changes) >= 4
        if whole or (len(changes) >= _LEAST_CHANGES and repeated.mean() >= 0.9):
            seen |= np.isin(other.rows - shift, training.rows)
    return seen


def _same_identity(pair: Pair, findings: list[Pair], training: Dataset, other: Dataset) -> Bools:
    ours = patient_numbers(training.table, pair[0])[training.rows]
    theirs = patient_numbers(other.table, other.table.column(pair[0].name))
    theirs = _carried_like(theirs, pair[1].values)[other.rows]
    nobody = np.zeros(len(other), bool)
    repeats = len(distinct(ours)) < 0.9 * np.count_nonzero(~np.isnan(ours))
    if repeats and pair[0].name != training.group:
        return nobody  # a first name or a postcode
    order = ours.argsort()
    partners = order[ours[order].searchsorted(theirs).clip(max=len(ours) - 1)]
    matched: Bools = ours[partners] == theirs
    if not matched.any() or not _is_numbering(pair[0]):
        return matched
    # Two files may each number their own patients from 1, so the rows must bear the number out.
    rows = np.flatnonzero(matched)[:_MOST_PAIRS]
    strangers = np.random.default_rng(0).integers(len(training), size=len(rows))
    stacked = [
        Column("", one[0].kind, _stacked(one, training.rows, other.rows)) for one in findings
    ]
    own = len(training) + rows
    if any(likeness(column, own, partners[rows], strangers) for column in stacked):
        return matched
    if pair[0].name != training.group:
        return nobody
    # The patient's number is believed, unless what never changes in a patient has changed.
    same = np.flatnonzero(np.diff(ours[order]) == 0)[:_MOST_PAIRS]
    others = np.random.default_rng(0).integers(len(training), size=len(same))
    for column in stacked:
        if likeness(column, order[same], order[same + 1], others) == 1:
            matched[rows] &= ~(np.abs(column.values[own] - column.values[partners[rows]]) > 0)
    return matched if matched[rows].mean() > 0.75 else nobody


def _carried_like(carried: Floats, values: Floats) -> Floats:
    """The values, carried down into the rows where `carried` has been."""
    last = np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))
    return np.where(np.isnan(carried), np.nan, values[last])


def _is_numbering(column: Column) -> bool:
    """Whether the values count up from near zero, as another file's may well do too."""
    if not column.has_levels:
        numbers = distinct(column.values)
    elif serial_numbers(column):
        numbers = np.sort([float(re.sub(r"\D", "", level) or 0) for level in column.levels])
    else:
        return False
    return bool(numbers[-1] - numbers[0] < 3 * len(numbers))
