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
from .tree import Trees

# Sums that are updated gather rounding errors, the more so when most of their weight cancels.
_REFRESH_ROUNDS = 256
_MOST_CHANGE = 32.0


class Rescaled:
    def __init__(self, cuts: AllCuts, lanes: Lanes, rule: Rule) -> None:
        self._cuts, self._lanes, self._rule = cuts, lanes, rule
        learnt_from = lanes.case_weights > 0
        self._in_class = np.stack([learnt_from & (lanes.signs == sign) for sign in (1, -1)])
        self._rounds_left = 0

    def root(self, scores: Floats) -> Histograms:
        if not self._rounds_left:
            self._weights = self._rule.statistics(self._lanes, scores)[1].copy()
            self._sums = self._cuts.by_class(self._weights, None)  # [class, lane, slot]
            self._scale = np.ones((*self._sums.shape[:2], 1))
            self._rounds_left = _REFRESH_ROUNDS
        return Histograms(self._cuts, None, None, from_classes(self._sums * self._scale))

    def update(self, trees: Trees, votes: Floats) -> None:
        factors = np.exp(np.stack([-votes, votes]))  # [class, lane, branch]
        batches: list[Batch] = []
        for side, lane in np.ndindex(factors.shape[:2]):
            leaves, in_class = trees.leaves[lane], self._in_class[side, lane]
            elsewhere = [in_class & (leaves != branch) for branch in range(3)]
            largest = int(np.argmin([np.count_nonzero(marked) for marked in elsewhere]))
            rows = elsewhere[largest].nonzero()[0]
            factor = factors[side, lane]
            old = self._weights[lane].take(rows)
            new = old * (factor / factor[largest]).take(leaves.take(rows))
            self._weights[lane][rows] = new
            self._scale[side, lane] *= factor[largest]
            batches.append((rows, new - old))
        self._sums += self._cuts.scanner.scan(batches).reshape(self._sums.shape)

        first_column = self._sums[:, :, : self._cuts.slots.widths[0]]
        total = (first_column * self._scale).sum(axis=(0, 2))
        # A rule without mistakes can cancel all of the weight, down to rounding noise.
        self._scale /= np.maximum(total, 1e-100)[:, None]
        steady = self._scale.max() < _MOST_CHANGE and self._scale.min() > 1 / _MOST_CHANGE
        self._rounds_left = self._rounds_left - 1 if steady else 0
