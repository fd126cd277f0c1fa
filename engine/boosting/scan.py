"""Adding up rows' weights by slot. Training on a large table spends its time here."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .binning import Bins, Codes
from .search import Slots
from .threads import THREADS, each

_CHUNK_CELLS = 2**16  # so that the intermediate arrays stay in the cache
_CHUNK_COLUMNS = 256  # and, on a wide table, the sums that they are added to
_MOST_JOINT_CODES = 2**16
_ALWAYS_BUNDLE_FROM = 300_000  # rows: a second copy of the codes would cost more than it saves

# Some rows, or None for every row; a weight for each; and the sums [slot] to add them to.
Batch = tuple[Ints | None, Floats, Floats]


class Scanner:
    def __init__(self, bins: Bins, slots: Slots) -> None:
        self._bins, self._slots = bins, slots
        columns, rows = bins.codes.shape
        self._bundles = _bundle(bins.widths, min(_MOST_JOINT_CODES, rows))
        # A joint histogram pays once a batch has about a third as many rows as it has cells.
        self._bundle_from = np.inf
        if rows >= _ALWAYS_BUNDLE_FROM:
            self._bundle_from = 0
        elif len(self._bundles) <= 0.6 * columns:
            self._bundle_from = max(2_000, max(cells for _, cells in self._bundles) / 3)

    def scan(self, batches: Sequence[Batch]) -> None:
        large = [batch for batch in batches if len(batch[1]) >= self._bundle_from]
        if large:
            scanned = sum(len(weights) for _, weights, _ in large)
            each(lambda part: self._by_bundle(large, part), range(THREADS), scanned // 2)
        for batch in batches:
            if len(batch[1]) < self._bundle_from:
                self._by_row(*batch)

    def _by_row(self, rows: Ints | None, weights: Floats, sums: Floats) -> None:
        """Many columns of a few rows at a time, in one call."""
        for table in self._slots_by_row:
            chunk = _CHUNK_CELLS // table.shape[1]
            for start in range(0, len(weights), chunk):
                part = slice(start, start + chunk)
                slots = table[part] if rows is None else table.take(rows[part], axis=0)
                np.add.at(sums, slots.ravel(), weights[part].repeat(table.shape[1]))

    def _by_bundle(self, batches: Sequence[Batch], part: int) -> None:
        """Neighbouring columns share one code, so that one pass over the rows counts them all."""
        widths, first = self._slots.widths, self._slots.first
        cells = np.empty(max(size for _, size in self._bundles))
        for index in range(part, len(self._bundles), THREADS):
            (columns, size), codes = self._bundles[index], self._joint_codes[index]
            for rows, weights, sums in batches:
                joint = cells[:size]
                joint.fill(0)
                for start in range(0, len(weights), _CHUNK_CELLS):
                    chunk = slice(start, start + _CHUNK_CELLS)
                    taken = codes[chunk] if rows is None else codes.take(rows[chunk])
                    np.add.at(joint, taken.astype(np.intp), weights[chunk])
                for column in columns:
                    table = joint.reshape(widths[column], -1)
                    own = sums[first[column] : first[column] + len(table)]
                    if column == columns[-1]:
                        own += joint
                    else:
                        own += table @ np.ones(table.shape[1])
                        joint = np.ones(len(table)) @ table

    @cached_property
    def _slots_by_row(self) -> list[Codes]:
        """[row, column], for each run of columns."""
        codes, first = self._bins.codes, self._slots.first
        # np.add.at widens narrow indices as it goes, which a small table can do without.
        small = codes.size <= _CHUNK_CELLS
        slot_type = np.intp if small else np.min_scalar_type(self._slots.count)
        runs = (slice(at, at + _CHUNK_COLUMNS) for at in range(0, len(codes), _CHUNK_COLUMNS))
        return [np.add(codes[run].T, first[run].astype(slot_type), order="C") for run in runs]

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


def _bundle(widths: Ints, most_codes: int) -> list[tuple[range, int]]:
    """Runs of columns whose joint code has at most so many values, and how many it has."""
    bundles, start, codes = [], 0, 1
    for column, width in enumerate(widths.tolist()):
        if column > start and codes * width > most_codes:
            bundles.append((range(start, column), codes))
            start, codes = column, 1
        codes *= width
    return [*bundles, (range(start, len(widths)), codes)]
