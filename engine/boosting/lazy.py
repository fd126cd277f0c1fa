"""Histograms that are scanned again only when they matter: the default on large tables.

What a column has to offer mostly falls as the rounds go by. So the best cut is sought among
old histograms, and is taken once its own column has been brought up to date and still wins.
"""

from ..arrays import Floats
from .histograms import AllCuts, Histograms
from .search import best_cuts

REFRESH_ROUNDS = 40  # a column can also gain, from a round on one that is related to it


class LazyCuts:
    def __init__(self, cuts: AllCuts) -> None:
        self._cuts = cuts
        self._rounds = 0

    def root(self, statistics: Floats) -> Histograms:
        cuts, refresh = self._cuts, self._rounds % REFRESH_ROUNDS == 0
        self._rounds += 1
        if refresh:
            self._sums = cuts.sums(statistics, None)
            return Histograms(cuts, None, None, self._sums)
        fresh: set[tuple[int, int]] = set()
        while True:
            best = best_cuts(self._sums, cuts.slots, cuts.scoring)
            stale = set(enumerate(best.column.tolist())) - fresh
            if not stale:
                return Histograms(cuts, None, None, self._sums, best)
            cuts.scanner.scan_again(
                [
                    (column, statistics[statistic, lane], self._sums[statistic, lane])
                    for lane, column in stale
                    for statistic in (0, 1)
                ]
            )
            fresh |= stale
