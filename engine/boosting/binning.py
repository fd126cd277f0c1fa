"""Values become small integers once, so that every later search is over bins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..progress import Progress, silent
from ..study import Thresholds
from .threads import each

Codes = NDArray[np.unsignedinteger[Any]]

MISSING = 0  # the code of a missing value; recorded values count from 1
MAX_BINS = 255  # with the missing code, they fill one byte
_QUANTILE_SAMPLE = 40_000
_FEW_EDGES = 8
_WORTH_A_LOOKUP = 2_500  # values
_MOST_CELLS = 2**15
_CHUNK = 2**16  # rows at a time, so that the intermediate arrays stay in the cache


@dataclass(frozen=True, eq=False)
class Bins:
    codes: Codes  # [column, row]
    edges: Sequence[Floats]  # code k holds the values above edge k - 2, up to edge k - 1 itself
    widths: Ints  # [column]: how many codes it has, the missing one included
    unordered: Bools  # [column]: its codes are categories, to be split as a subset
    has_missing: Bools  # [column]
    directions: Ints | None = None  # [column]: +1 may only raise the score, -1 only lower it

    def take(self, columns: Ints) -> "Bins":
        return Bins(
            self.codes[columns],
            [self.edges[column] for column in columns],
            self.widths[columns],
            self.unordered[columns],
            self.has_missing[columns],
            None if self.directions is None else self.directions[columns],
        )


def bin_columns(
    columns: Sequence[Floats],
    level_counts: Sequence[int],
    scheme: Thresholds,
    progress: Progress = silent,
) -> Bins:
    """A column with a level count holds positions in its levels; one with 0 holds numbers."""
    rows = len(columns[0])
    sample = None
    if rows > _QUANTILE_SAMPLE:
        sample = np.sort(np.random.default_rng(0).integers(rows, size=_QUANTILE_SAMPLE))

    def bin_one(column: int) -> tuple[Floats, Codes]:
        progress("", column / len(columns))
        values, levels = columns[column], level_counts[column]
        edges = level_edges(levels) if levels else _edges(values, scheme, sample)
        return edges, digitize(values, edges)

    edges, codes = zip(*each(bin_one, range(len(columns)), rows), strict=True)
    stacked = np.stack(codes)
    return Bins(
        codes=stacked,
        edges=edges,
        widths=np.array([len(column) + 2 for column in edges]),
        unordered=np.array(level_counts) > 2,
        has_missing=stacked.min(axis=1) == MISSING,
    )


def level_edges(levels: int) -> Floats:
    """The edges that give each position in a list of levels a bin of its own."""
    return np.arange(0.5, levels - 1, dtype=np.float64)


def _edges(values: Floats, scheme: Thresholds, sample: Ints | None) -> Floats:
    if scheme == "grid":
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if np.isnan(low):
            return np.empty(0)
        # Scaling by a power of two is exact, and keeps the widest range finite.
        low, high, largest = low / 32, high / 32, np.finfo(float).max / 32
        grid = low + np.arange(-1, 11) * (high - low) / 10
        return np.asarray(grid.clip(-largest, largest) * 32)
    if scheme == "exact":
        return _midpoints(values, len(values))
    if sample is not None:
        sampled = values[sample]
        # A sample would miss the rare values of a column that has only a few.
        if len(np.unique(sampled[:4000])) > MAX_BINS:
            values = sampled
    return _midpoints(values, MAX_BINS)


def _midpoints(values: Floats, most_bins: int) -> Floats:
    """Midway between neighbouring distinct values; at quantiles if there are too many."""
    ordered = np.sort(values)
    ordered = ordered[: ordered.searchsorted(np.nan)]
    rises = np.flatnonzero(ordered[:-1] != ordered[1:])
    if len(rises) >= most_bins:
        quantiles = np.arange(1, most_bins) * (len(ordered) / most_bins) - 1
        chosen = np.zeros(len(rises), dtype=bool)
        chosen[np.minimum(rises.searchsorted(quantiles), len(rises) - 1)] = True
        rises = rises[chosen]
    below, above = ordered[rises], ordered[rises + 1]
    middle = below / 2 + above / 2
    # Between neighbouring floats the middle can round up to the upper one.
    return np.where(middle < above, middle, below)


def digitize(values: Floats, edges: Floats) -> Codes:
    """The code of each value: 1 more than the number of edges below it, or MISSING."""
    code_type = np.min_scalar_type(len(edges) + 1)
    if len(values) < max(_WORTH_A_LOOKUP, 8 * len(edges)) or len(edges) > _MOST_CELLS // 8:
        return _search(values, edges).astype(code_type)
    if len(edges) <= _FEW_EDGES:
        codes = (~np.isnan(values)).astype(code_type)
        for edge in edges:
            codes += values > edge
        return codes
    return _look_up(values, edges, code_type)


def _search(values: Floats, edges: Floats) -> Ints:
    codes = edges.searchsorted(values) + 1
    codes[np.isnan(values)] = MISSING
    return codes


def _look_up(values: Floats, edges: Floats, code_type: np.dtype[Any]) -> Codes:
    """A binary search is slow, so it is kept for values in the same small cell as an edge."""
    cell_count = min(len(values), _MOST_CELLS)
    span = min(max(float(edges[-1]) - float(edges[0]), 1e-300), 1e300)
    scale = (cell_count - 4) / span

    def cell_of(numbers: Floats) -> Ints:
        with np.errstate(over="ignore"):
            cells: Floats = numbers - edges[0]
            cells *= scale
        cells += 1.5
        cells.clip(0, cell_count - 1, out=cells)
        # NaN passes through clip, and fmin then gives it a cell of its own.
        np.fmin(cells, cell_count, out=cells)
        return cells.astype(np.intp)

    edges_in_cell = np.bincount(cell_of(edges), minlength=cell_count + 1)
    code_of_cell = np.where(edges_in_cell, -1, edges_in_cell.cumsum() + 1).astype(np.int16)
    code_of_cell[-1] = MISSING
    codes = np.empty(len(values), dtype=code_type)
    for start in range(0, len(values), _CHUNK):
        chunk = values[start : start + _CHUNK]
        found = code_of_cell.take(cell_of(chunk))
        unsure = np.flatnonzero(found < 0)
        found[unsure] = _search(chunk[unsure], edges)
        codes[start : start + _CHUNK] = found
    return codes
