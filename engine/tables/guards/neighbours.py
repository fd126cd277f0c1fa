"""Rows that are never equal, yet far closer to each other than to any other row.

Repeat measurements and jittered copies look like this. Among strangers in m dimensions, the next
neighbour is g times further than the last with a chance of at most g^-m, however the columns are
correlated (Facco and others, 2017).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Floats, Ints
from .linking import components

# Every row is compared with every other. Past this, a model is too coarse to know single patients.
MOST_ROWS = 20_000
_LEAST_ROWS, _LEAST_COLUMNS, _MOST_COLUMNS = 50, 4, 40
_NEIGHBOURS = 32  # the first half may be a patient's own rows, and the rest give the dimension
_SCREENED = 200
_LEAST_GAP, _SURPRISE = 1.5, 4.0  # one row in 50 has such a gap by chance
_LEAST_SHARE = 0.15


def link_neighbours(columns: Sequence[Floats], rows: Ints) -> Ints | None:
    """[one of `rows`]: its patient, from 0; None if too few rows have such close neighbours."""
    if not _LEAST_ROWS <= len(rows) <= MOST_ROWS:
        return None
    rng = np.random.default_rng(0)
    points = _points(columns, rows, rng)
    if points is None:
        return None
    screened = rng.permutation(len(rows))[:_SCREENED]
    nearest = np.vstack(
        [
            np.sort(np.partition(block, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS], axis=1)
            for _, block in _squared_distances(points, screened)
        ]
    )
    logs, half = np.log(nearest.clip(1e-9)) / 2, _NEIGHBOURS // 2
    dimension = np.log(2) / max(float(np.median(logs[:, -1] - logs[:, half - 1])), 1e-9)
    gaps = np.diff(logs[:, :half], axis=1)
    apart = gaps.max(axis=1) >= max(np.log(_LEAST_GAP), _SURPRISE / dimension)
    if apart.mean() < _LEAST_SHARE:
        return None
    # Halfway across the usual gap, so that patients with a less clear one are found too.
    inner = np.take_along_axis(logs, gaps.argmax(axis=1)[:, None], axis=1)[apart, 0]
    outer = inner + gaps.max(axis=1)[apart]
    radius = min(np.quantile(inner, 0.9) + 0.15, np.quantile(outer, 0.1))
    first, second, closeness = [], [], []
    for some, block in _squared_distances(points, np.arange(len(rows))):
        at, other = np.nonzero(block < np.exp(2 * radius))
        first.append(some[at])
        second.append(other)
        closeness.append(-block[at, other])
    ends = np.concatenate(first), np.concatenate(second)
    return components(*ends, np.concatenate(closeness), len(rows))


def _points(columns: Sequence[Floats], rows: Ints, rng: np.random.Generator) -> Floats | None:
    """[row, measurement] ranks. Ties and blanks are spread at random, or they would look close."""
    ranks = []
    for column in columns:
        values = column[rows]
        seen = values[:1000][~np.isnan(values[:1000])]
        counts = np.unique(seen, return_counts=True)[1]
        if len(seen) < 0.9 * len(values[:1000]) or counts @ counts > 0.1 * len(seen) ** 2:
            continue
        steps = np.diff(seen)
        if np.all(steps > 0):  # a row's own number
            continue
        filled = np.where(np.isnan(values), rng.choice(seen, len(rows)), values)
        ranks.append(np.lexsort((rng.random(len(rows)), filled)).argsort() / len(rows) - 0.5)
        if len(ranks) == _MOST_COLUMNS:
            break
    return np.column_stack(ranks) if len(ranks) >= _LEAST_COLUMNS else None


def _squared_distances(points: Floats, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Some of the rows at a time, with [row, any other row]."""
    lengths = np.square(points).sum(axis=1)
    for some in np.array_split(rows, len(rows) * len(points) // 1_000_000 + 1):
        block = (-2 * points[some]) @ points.T + lengths + lengths[some, None]
        block[np.arange(len(some)), some] = np.inf
        yield some, block
