"""Adding up rows' weights by slot. Training on a large table spends its time here."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from ..arrays import Floats, Ints
from .binning import Bins, Codes
from .search import Slots
from .threads import each

_CHUNK_CELLS = 2**16  # so that the intermediate arrays stay in the cache
_MOST_JOINT_CODES = 2**16

# Some rows, and a weight for each. None stands for every row.
Batch = tuple[Ints | None, Floats]


class Scanner(Protocol):
    def scan(self, batches: Sequence[Batch]) -> Floats:
        """[batch, slot]: the sum of the weights."""


def scanner_for(bins: Bins, slots: Slots) -> Scanner:
    columns, rows = bins.codes.shape
    # A joint histogram pays once it has fewer cells than a typical scan has rows.
    bundles = _bundle(bins.widths, min(_MOST_JOINT_CODES, rows // 4))
    if rows >= 20_000 and len(bundles) <= 0.6 * columns:
        return ByBundle(bins, slots, bundles)
    return ByRow(bins, slots)


class ByRow:
    """All columns of a few rows at a time, in one call."""

    def __init__(self, bins: Bins, slots: Slots) -> None:
        self._count = slots.count
        self._chunk = max(1, _CHUNK_CELLS // len(bins.widths))
        # np.add.at converts narrow indices as it goes, which a small table can do without.
        small = bins.codes.size <= _CHUNK_CELLS
        slot_type = np.intp if small else np.min_scalar_type(slots.count)
        self._slots = np.ascontiguousarray(bins.codes.T, dtype=slot_type)
        self._slots += slots.first.astype(slot_type)

    def scan(self, batches: Sequence[Batch]) -> Floats:
        sums = np.zeros((len(batches), self._count))
        columns = self._slots.shape[1]
        for total, (rows, weights) in zip(sums, batches, strict=True):
            for start in range(0, len(weights), self._chunk):
                part = slice(start, start + self._chunk)
                slots = self._slots[part] if rows is None else self._slots.take(rows[part], axis=0)
                np.add.at(total, slots.ravel(), weights[part].repeat(columns))
        return sums


class ByBundle:
    """Neighbouring columns share one code, so that one pass over the rows counts them all."""

    def __init__(self, bins: Bins, slots: Slots, bundles: list[range]) -> None:
        self._bins, self._slots, self._bundles = bins, slots, bundles

    @cached_property
    def _joint_codes(self) -> list[Codes]:
        def join(bundle: range) -> Codes:
            codes = self._bins.codes
            joint: Codes = codes[bundle[0]].astype(np.promote_types(codes.dtype, np.uint16))
            for column in bundle[1:]:
                joint *= int(self._bins.widths[column])
                joint += codes[column]
            return joint

        return each(join, self._bundles, self._bins.codes.shape[1])

    def scan(self, batches: Sequence[Batch]) -> Floats:
        sums = np.empty((len(batches), self._slots.count))
        widths, first = self._slots.widths.tolist(), self._slots.first.tolist()

        def scan_bundle(item: tuple[range, Codes]) -> None:
            bundle, codes = item
            cells = int(self._slots.widths[bundle.start : bundle.stop].prod())
            for total, (rows, weights) in zip(sums, batches, strict=True):
                taken = codes if rows is None else codes.take(rows)
                joint = np.bincount(taken, weights, cells).astype(np.float64, copy=False)
                for column in bundle[:-1]:
                    table = joint.reshape(widths[column], -1)
                    own = table @ np.ones(table.shape[1])
                    total[first[column] : first[column] + widths[column]] = own
                    joint = np.ones(len(table)) @ table
                total[first[bundle[-1]] : first[bundle[-1]] + len(joint)] = joint

        scanned = sum(len(weights) for _, weights in batches)
        each(scan_bundle, zip(self._bundles, self._joint_codes, strict=True), scanned)
        return sums


def _bundle(widths: Ints, most_codes: int) -> list[range]:
    """Runs of columns whose joint code has at most so many values."""
    bundles, start, codes = [], 0, 1
    for column, width in enumerate(widths.tolist()):
        if column > start and codes * width > most_codes:
            bundles.append(range(start, column))
            start, codes = column, 1
        codes *= width
    return [*bundles, range(start, len(widths))]
