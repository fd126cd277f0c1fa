"""A few columns that together single out a patient, where nothing but the outcome shows it.

Rows with one value of a measurement agree on the outcome no more than rows with the next value do,
unless they are one patient's. A model would learn those values by heart.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints

_MOST_ROWS = 20_000
_LEAST_VALUES = 10
_ROWS_A_PATIENT = 50  # at most, on average
_PURE = 0.8  # of the way from the neighbours' agreement to full agreement
_KEPT = 0.7  # of the excess agreement. A column that changes between visits keeps next to none


def link_by_key(
    numbers: Sequence[Floats], columns: Sequence[Floats], rows: Ints, labels: Ints
) -> Ints | None:
    """[one of `rows`]: its patient, from 0. A key starts from one of `numbers`."""
    if len(rows) > _MOST_ROWS:
        return None
    starts = (_start(values[rows], labels) for values in numbers)
    best = max(filter(None, starts), key=lambda start: start[0], default=None)
    if best is None:
        return None
    _, usual, cells = best
    pairs, excess = _excess(cells, labels, usual)
    least = _KEPT * excess
    for column in columns:
        codes = np.unique(column[rows], return_inverse=True)[1]
        finer = np.unique(cells * len(rows) + codes, return_inverse=True)[1]
        fewer, kept = _excess(finer, labels, usual)
        if kept >= least and kept * pairs > excess * fewer:
            cells, pairs, excess = finer, fewer, kept
    sizes = np.bincount(cells)
    plausible = sizes.max() <= max(12, len(rows) // 6) and np.mean(sizes[cells] > 1) > 0.3
    return cells if plausible and excess >= _PURE * pairs else None


def _start(values: Floats, labels: Ints) -> tuple[float, float, Ints] | None:
    """How sure the excess is, how often neighbouring values agree, and each row's value from 0."""
    cells = np.unique(values, return_inverse=True, equal_nan=False)[1]
    known = ~np.isnan(values)
    count = int(cells[known].max(initial=0)) + 1
    if not max(_LEAST_VALUES, len(values) / _ROWS_A_PATIENT) <= count <= 0.7 * known.sum():
        return None
    counts = _by_class(cells, labels)[:count]
    sizes = counts.sum(axis=1)
    neighbours = (counts[1:] * counts[:-1]).sum(axis=1) / (sizes[1:] * sizes[:-1])
    shared, pairs = sizes > 1, sizes * (sizes - 1)
    own = (counts * (counts - 1)).sum(axis=1)[shared] / pairs[shared]
    beside = np.convolve(np.pad(neighbours, 1, "edge"), [0.5, 0.5], "valid")[shared]
    by_chance = np.square(counts.sum(axis=0) / sizes.sum()).sum()
    usual = float(max(np.average(beside, weights=pairs[shared]), by_chance))
    # Value by value, so that one common value with a meaning of its own proves nothing.
    error = np.sqrt(own.var() / len(own) + neighbours.var() / len(neighbours)) + 0.01
    sureness = float((own.mean() - max(beside.mean(), by_chance)) / error)
    enough = sureness > 3 and shared.sum() >= _LEAST_VALUES and usual < 0.95
    return (sureness, usual, cells) if enough else None


def _by_class(cells: Ints, labels: Ints) -> Ints:
    """[cell, class]"""
    classes = int(labels.max()) + 1
    size = (int(cells.max()) + 1) * classes
    return np.bincount(cells * classes + labels, minlength=size).reshape(-1, classes)


def _excess(cells: Ints, labels: Ints, usual: float) -> tuple[float, float]:
    """The pairs of rows that share a cell, and about how many of them are one patient's."""
    counts = _by_class(cells, labels)
    sizes = counts.sum(axis=1)
    pairs, agreeing = float(sizes @ (sizes - 1)), float((counts * (counts - 1)).sum())
    return pairs, (agreeing - usual * pairs) / (1 - usual)
