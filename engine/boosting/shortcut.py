"""Keeping AdaBoost's histograms current without scanning every row.

A round multiplies all weights of one class on one branch by the same factor. The factor of
the largest branch is kept aside as one number, so only the other branches are scanned again.
"""

import numpy as np

from ..arrays import Floats
from .histograms import AllCuts, Histograms, from_classes
from .lanes import Lanes
from .rules.rule import Rule
from .scan import Batch
from .threads import each
from .tree import Trees

# Sums that are updated gather rounding errors, the more so when most of their weight cancels.
_REFRESH_ROUNDS = 256
_MOST_CHANGE = 32.0


class Rescaled:
    def __init__(self, cuts: AllCuts, lanes: Lanes, rule: Rule) -> None:
        self._cuts, self._lanes, self._rule = cuts, lanes, rule
        learnt_from = lanes.case_weights > 0
        self._in_class = np.stack([learnt_from & (lanes.signs == sign) for sign in (1, -1)])
        self._out = np.empty((2, len(lanes.start), cuts.slots.count))
        self._rounds_left = 0

    def root(self, scores: Floats) -> Histograms:
        if not self._rounds_left:
            self._weights = self._rule.statistics(self._lanes, scores)[1].copy()
            self._sums = self._cuts.by_class(self._weights, None)  # [class, lane, slot]
            self._scale = np.ones((len(scores), 1, 2))  # [lane, 1, class]
            self._rounds_left = _REFRESH_ROUNDS
        return Histograms(self._cuts, None, None, from_classes(self._sums, self._scale, self._out))

    def update(self, trees: Trees, votes: Floats) -> None:
        def reweigh(place: tuple[int, ...]) -> Batch:
            side, lane = place
            leaves, in_class = trees.leaves[lane], self._in_class[side, lane]
            elsewhere = [in_class & (leaves != branch) for branch in branches]
            counts = [int(np.count_nonzero(marked)) for marked in elsewhere]
            fewest = counts.index(min(counts))
            rows, largest = elsewhere[fewest].nonzero()[0], branches[fewest]
            factor, weights = factors[side, lane], self._weights[lane]
            old = weights.take(rows)
            change = old * (factor / factor[largest] - 1).take(leaves.take(rows))
            weights[rows] = old + change
            self._scale[lane, 0, side] *= factor[largest]
            return rows, change, self._sums[side, lane]

        branches = range(0 if self._cuts.slots.any_missing else 1, 3)
        factors = np.exp([-votes, votes])  # [class, lane, branch]
        places = np.ndindex(factors.shape[:2])
        self._cuts.scanner.scan(each(reweigh, places, trees.leaves.shape[1] // 8))

        first_column = self._sums[:, :, : self._cuts.slots.widths[0]].sum(axis=2)
        total = np.vecdot(self._scale[:, 0], first_column.T)
        # A rule without mistakes can cancel all of the weight, down to rounding noise.
        self._scale /= np.maximum(total, 1e-100)[:, None, None]
        steady = self._scale.max() < _MOST_CHANGE and self._scale.min() > 1 / _MOST_CHANGE
        self._rounds_left = self._rounds_left - 1 if steady else 0
