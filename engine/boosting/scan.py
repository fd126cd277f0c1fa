"""Building histograms: the rows' weights summed by slot, which is one bin of one column.

Training on a large table spends its time here.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .binning import Bins, Codes
from .search import Slots
from .threads import THREADS, each

_CHUNK_CELLS = 2**18  # so that the intermediate arrays stay in the cache
_CHUNK_COLUMNS = 256  # and, on a wide table, the sums that they are added to
_SPARSE_FROM = 2**15  # cells
_MOST_JOINT_CODES = 2**16
_ALWAYS_BUNDLE_FROM = 300_000  # rows: a second copy of the codes would cost more than it saves

# Some rows, or None for every row; a weight for each; and the sums [slot] to add them to.
Batch = tuple[Ints | None, Floats, Floats]


class Scanner:
    def __init__(self, bins: Bins, slots: Slots, heavy: bool) -> None:
        """Only a `heavy` job, of many long scans, repays the time that SciPy takes to import."""
        self._bins, self._slots, self._heavy = bins, slots, heavy
        columns, rows = bins.codes.shape
        self._bundles = _bundle(bins.widths, min(_MOST_JOINT_CODES, rows))
        # A joint histogram pays once a batch has enough rows for each of its cells.
        self._bundle_from = np.inf
        if rows >= _ALWAYS_BUNDLE_FROM:
            self._bundle_from = 0
        elif len(self._bundles) <= 0.6 * columns:
            cells = max(cells for _, cells in self._bundles)
            self._bundle_from = max(2_000, cells if heavy else cells / 3)

    def scan(self, batches: Sequence[Batch]) -> None:
        """Each task has sums of its own, so the number of threads never changes a result."""
        long = [batch for batch in batches if len(batch[1]) >= self._bundle_from]
        short = [batch for batch in batches if len(batch[1]) < self._bundle_from]
        if long:
            size = sum(len(batch[1]) for batch in long) // 2
            each(partial(self._by_bundle, long, self._joint_codes), range(THREADS), size)
        if short:
            cells = sum(len(batch[1]) for batch in short) * len(self._bins.codes)
            size = cells // 8 if self._heavy else 0  # np.add.at gains little from threads
            each(self._by_row, product(self._by_rows, short), size)

    def scan_again(self, columns: Sequence[tuple[int, Floats, Floats]]) -> None:
        """Rebuild single columns' histograms. A task is (column, weights [row], sums [slot])."""

        def scan_one(task: tuple[int, Floats, Floats]) -> None:
            column, weights, sums = task
            own = sums[self._slots.first[column] : self._slots.last[column] + 1]
            own[:] = self._sums(self._bins.codes[column, :, None], None, weights, len(own))

        each(scan_one, columns, self._bins.codes.shape[1])

    def _by_row(self, task: tuple[tuple[slice, Codes], Batch]) -> None:
        (run, slots), (rows, weights, sums) = task
        sums[run] += self._sums(slots, rows, weights, run.stop - run.start)

    def _by_bundle(self, batches: Sequence[Batch], joint_codes: list[Codes], part: int) -> None:
        """Neighbouring columns share one code, so that one pass over the rows counts them all."""
        widths, first = self._slots.widths, self._slots.first
        bundles = list(zip(self._bundles, joint_codes, strict=True))[part::THREADS]
        for ((columns, size), codes), (rows, weights, sums) in product(bundles, batches):
            joint = self._sums(codes[:, None], rows, weights, size)
            for column in columns:
                table = joint.reshape(widths[column], -1)
                own = sums[first[column] : first[column] + len(table)]
                if column == columns[-1]:
                    own += joint
                else:
                    own += table @ np.ones(table.shape[1])
                    joint = np.ones(len(table)) @ table

    def _sums(self, table: Codes, rows: Ints | None, weights: Floats, count: int) -> Floats:
        """A weighted bincount of `table` [row, column], over `rows` or all, into `count` sums."""
        cells = len(weights) * table.shape[1]
        # Each half has sums of its own, which must not be longer than the half itself.
        if cells > max(_CHUNK_CELLS, 2 * count):
            halves = slice(len(weights) // 2), slice(len(weights) // 2, None)
            first, second = (
                self._sums(table[half], None, weights[half], count)
                if rows is None
                else self._sums(table, rows[half], weights[half], count)
                for half in halves
            )
            return first + second
        places = table if rows is None else table.take(rows, axis=0)
        if self._heavy and _SPARSE_FROM <= cells <= _CHUNK_CELLS:
            return _sparse_sums(places, weights, count)
        sums = np.zeros(count)
        spread = weights if table.shape[1] == 1 else weights.repeat(table.shape[1])
        np.add.at(sums, places.ravel().astype(np.intp, copy=False), spread)
        return sums

    @cached_property
    def _by_rows(self) -> list[tuple[slice, Codes]]:
        """The columns in chunks: a chunk's range of slots, and each [row, column]'s slot in it."""
        codes, slots, runs = self._bins.codes, self._slots, []
        step = min(_CHUNK_COLUMNS, -(-len(codes) // 2) if self._heavy else len(codes))
        for start in range(0, len(codes), step):
            columns = slice(start, start + step)
            first, end = slots.first[columns], slots.last[columns][-1] + 1
            kind = np.min_scalar_type(end - first[0])
            places = np.add(codes[columns].T, (first - first[0]).astype(kind), order="C")
            runs.append((slice(first[0], end), places))
        return runs

    @cached_property
    def _joint_codes(self) -> list[Codes]:
        codes, joined = self._bins.codes, []
        for columns, _ in self._bundles:
            joint = codes[columns[0]].astype(np.promote_types(codes.dtype, np.uint16))
            for column in columns[1:]:
                joint *= int(self._bins.widths[column])
                joint += codes[column]
            joined.append(joint)
        return joined


def _sparse_sums(places: Codes, weights: Floats, count: int) -> Floats:
    """The same sums as a sparse product, which is quicker and lets other threads run."""
    from scipy.sparse import csc_array

    rows, columns = places.shape
    ones, starts = _pattern(columns)
    indices = places.ravel().astype(np.int32)
    if columns == 1:
        matrix = csc_array((weights, indices, np.array([0, rows], np.int32)), (count, 1))
        return np.asarray(matrix @ ones[:1])
    matrix = csc_array((ones[: len(indices)], indices, starts[: rows + 1]), (count, rows))
    return np.asarray(matrix @ weights)


@lru_cache(maxsize=4)
def _pattern(columns: int) -> tuple[Floats, NDArray[np.int32]]:
    """The `data` and `indptr` of a sparse matrix in which every data row has `columns` ones."""
    return np.ones(_CHUNK_CELLS), np.arange(0, _CHUNK_CELLS + 1, columns, dtype=np.int32)


def _bundle(widths: Ints, most_codes: int) -> list[tuple[range, int]]:
    """Runs of columns whose joint code has at most so many values, and how many it has."""
    bundles, start, codes = [], 0, 1
    for column, width in enumerate(widths.tolist()):
        if column > start and codes * width > most_codes:
            bundles.append((range(start, column), codes))
            start, codes = column, 1
        codes *= width
    return [*bundles, (range(start, len(widths)), codes)]
