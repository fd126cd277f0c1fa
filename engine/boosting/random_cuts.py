"""The random search: one random cut in each of a few random columns.

Many such cuts add up to smooth effects, where the best cut would chase noise. Each candidate
has three bins, so its histogram is a matrix product.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arrays import Floats, Ints
from .binning import MISSING, Bins, Codes
from .search import Scoring, Slots, best_cuts
from .tree import ON_HIGH, ON_LOW, Stumps, branches_of

_DRAWS_AT_ONCE = 64
_CHUNK_CELLS = 2**16  # so that the intermediate arrays stay in the cache
_LEAST_ROWS = 512  # of a chunk


class RandomCuts:
    def __init__(self, bins: Bins, scoring: Scoring, count: int, rng: np.random.Generator) -> None:
        self.bins, self.scoring = bins, scoring
        self._cut_counts = bins.widths - 2
        usable = np.flatnonzero((self._cut_counts > 0) | bins.has_missing)
        self._usable = usable if len(usable) else np.zeros(1, dtype=np.intp)
        self._count = count
        self.any_missing = bool(bins.has_missing.any())
        nowhere = np.zeros(count, dtype=bool)
        self.slots = Slots(np.full(count, 3), unordered=nowhere, has_missing=nowhere)
        self.slots.any_missing = self.any_missing
        self.draws = self._draw(rng)

    def root(self, statistics: Floats) -> "Drawn":
        return Drawn(self, statistics)

    def _draw(self, rng: np.random.Generator) -> Iterator[tuple[Ints, Codes, Codes]]:
        """Yield each round's columns, multipliers and cuts: code x multiplier <= cut goes low.

        Bytes wrap round, so an odd multiplier shuffles categories and leaves MISSING in place.
        """
        while True:
            passes = -(-self._count // len(self._usable))
            decks = rng.permuted(np.tile(self._usable, (_DRAWS_AT_ONCE * passes, 1)), axis=1)
            columns = decks.reshape(_DRAWS_AT_ONCE, -1)[:, : self._count]
            unordered = self.bins.unordered[columns]
            odd = 2 * rng.integers(128, size=columns.shape) + 1
            multiplier = np.where(unordered, odd, 1)
            codes = 1 + rng.integers(np.maximum(self._cut_counts[columns] + unordered, 1))
            last_low = (codes * multiplier).astype(np.uint8)
            yield from zip(
                columns, multiplier.astype(np.uint8)[..., None], last_low[..., None], strict=True
            )


@dataclass(frozen=True, slots=True)
class Drawn:
    source: RandomCuts
    statistics: Floats  # [2, lane, row]; 0 for the rows that do not reach this node

    def best(self) -> Stumps:
        source = self.source
        columns, multiplier, last_low = next(source.draws)
        codes = source.bins.codes.take(columns, axis=0)
        codes *= multiplier
        cuts = best_cuts(self._sums(codes, last_low), source.slots, source.scoring.of(columns))
        last_low = last_low.take(cuts.column, axis=0)
        branches = branches_of(codes.take(cuts.column, axis=0), last_low)
        return Stumps(columns[cuts.column], last_low[:, 0], cuts.totals, branches)

    def divide(self, stumps: Stumps) -> tuple["Drawn", "Drawn"]:
        return (
            Drawn(self.source, self.statistics * (stumps.branches == ON_LOW)),
            Drawn(self.source, self.statistics * (stumps.branches == ON_HIGH)),
        )

    def _sums(self, codes: Codes, last_low: Codes) -> Floats:
        count, rows = codes.shape
        statistics = self.statistics.reshape(-1, rows)
        sums = np.zeros((len(statistics), count, 3))
        missing, low, high = sums[..., 0], sums[..., 1], sums[..., 2]
        chunk = max(_LEAST_ROWS, _CHUNK_CELLS // count)
        step = _CHUNK_CELLS // chunk
        for start, first in product(range(0, rows, chunk), range(0, count, step)):
            own, values = slice(first, first + step), statistics[:, start : start + chunk]
            part = codes[own, start : start + chunk]
            high[:, own] += values @ (part > last_low[own]).astype(np.float64).T
            if self.source.any_missing:
                missing[:, own] += values @ (part == MISSING).astype(np.float64).T
        low += statistics.sum(axis=1, keepdims=True) - missing - high
        return sums.reshape(*self.statistics.shape[:2], 3 * count)
