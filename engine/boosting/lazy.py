"""Histograms that are scanned again only when they matter: the default on large tables.

What a column has to offer mostly falls as the rounds go by. So the best cut is sought among
old histograms, and is taken once its own column has been brought up to date and still wins.
"""

import numpy as np

from ..arrays import Floats
from .histograms import AllCuts, Histograms
from .search import best_cuts

_REFRESH_ROUNDS = 40  # a column can also gain, from a round on one that is related to it


class LazyCuts:
    def __init__(self, cuts: AllCuts) -> None:
        self._cuts = cuts
        self._rounds = 0

    def root(self, statistics: Floats) -> Histograms:
        cuts = self._cuts
        if self._rounds % _REFRESH_ROUNDS == 0:
            self._sums = cuts.sums(statistics, None)
        else:
            fresh: set[tuple[int, int]] = set()
            while stale := set(enumerate(self._best_columns())) - fresh:
                for lane, column in stale:
                    self._scan_again(statistics[:, lane], lane, column)
                fresh |= stale
        self._rounds += 1
        return Histograms(cuts, None, None, self._sums)

    def _best_columns(self) -> list[int]:
        return list(best_cuts(self._sums, self._cuts.slots, self._cuts.scoring).column.tolist())

    def _scan_again(self, statistics: Floats, lane: int, column: int) -> None:
        codes, slots = self._cuts.bins.codes[column].astype(np.intp), self._cuts.slots
        for kind in (0, -1):
            own = self._sums[kind, lane, slots.first[column] : slots.last[column] + 1]
            own.fill(0)
            np.add.at(own, codes, statistics[kind])
