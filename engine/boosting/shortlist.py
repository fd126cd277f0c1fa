"""The exhaustive search on a wide table, which has nearly as many bins as cells.

Histograms save nothing there. So each column's rows are summed in sorted runs, which bounds the
gain of any cut inside a run, and only the columns that could still win are searched in full.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Bools, Floats, Ints
from .binning import MISSING, Bins
from .histograms import AllCuts
from .search import Scoring, best_cuts
from .threads import each
from .tree import Stumps, Trees

_FEWEST_COLUMNS = 400
_RUN = 16  # rows
_GATHERED_CELLS = 2**16  # at a time, so that they stay in the cache
_TASK_COLUMNS = 1024
_FIRST_LOOK = 8  # columns, whose best gain the others' bounds must reach
_ROUNDING = 1e-4  # of single precision, at the very most


def is_wide(bins: Bins) -> bool:
    return len(bins.codes) >= _FEWEST_COLUMNS and 4 * int(bins.widths.sum()) >= bins.codes.size


class Shortlist:
    """For stumps under AdaBoost's own rules. `positive` is [lane, row]."""

    def __init__(self, bins: Bins, scoring: Scoring, positive: Bools) -> None:
        self._bins, self._scoring, self._positive = bins, scoring, positive
        columns, rows = bins.codes.shape
        runs = -(-rows // _RUN)
        # A missing value, and the filling of the last run, point at a row of no weight.
        order = np.full((columns, runs * _RUN), rows, dtype=np.min_scalar_type(rows))
        for start in range(0, columns, _TASK_COLUMNS):
            codes, own = bins.codes[start : start + _TASK_COLUMNS], order[start:][:_TASK_COLUMNS]
            own[:, :rows] = codes.argsort(kind="stable")
            own[:, :rows][np.arange(rows) < (codes == MISSING).sum(axis=1)[:, None]] = rows
        step = max(_GATHERED_CELLS // order.shape[1], 1)
        tasks = np.split(order.reshape(columns, runs, _RUN), range(0, columns, _TASK_COLUMNS)[1:])
        # [task][part]: the rows, [place in the run, run, column].
        self._tasks = [
            [task[start : start + step].T.copy() for start in range(0, len(task), step)]
            for task in tasks
        ]

    def stumps(self, statistics: Floats) -> Trees:
        bounds = np.array([self._bounds(lane, own) for lane, own in enumerate(statistics[1])])
        bounds[:, self._bins.unordered] = np.inf
        likeliest = np.where(self._bins.unordered, 0, -bounds).argpartition(_FIRST_LOOK)
        _, gains = self._search(statistics, np.unique(likeliest[:, :_FIRST_LOOK]))
        could_win = bounds + _ROUNDING >= gains[:, None]
        best, _ = self._search(statistics, np.flatnonzero(could_win.any(axis=0)))
        return Trees([best], best.branches, best.totals)

    def _search(self, statistics: Floats, columns: Ints) -> tuple[Stumps, Floats]:
        """The best among these columns, and its gain [lane]."""
        cuts = AllCuts(self._bins.take(columns), self._scoring.of(columns), self._positive, False)
        node = cuts.root(statistics)
        found = best_cuts(node.sums, cuts.slots, cuts.scoring)
        stumps = replace(node, searched=found).best()
        return replace(stumps, column=columns[stumps.column]), found.gain

    def _bounds(self, lane: int, weights: Floats) -> Floats:
        """[column]: none of its cuts gains more."""
        # One complex number carries both classes' weights, and so one look-up does for two.
        both = np.append(np.where(self._positive[lane], weights, weights * 1j), 0)
        bound = partial(self._task_bounds, lane, both.astype(np.complex64))
        return np.concatenate(each(bound, self._tasks, _GATHERED_CELLS))

    def _task_bounds(self, lane: int, weights: Floats, parts: list[Ints]) -> Floats:
        sums = np.hstack([weights.take(rows, mode="wrap").sum(axis=0) for rows in parts])
        for run in range(1, len(sums)):
            sums[run] += sums[run - 1]
        # [end of a run, column]: each class's weight on the low side.
        own, other = (np.pad(part, ((1, 0), (0, 0))) for part in (sums.real, sums.imag))
        missing = weights.sum() - sums[-1]
        prior = self._scoring.prior[lane].astype(np.float32) + np.float32(_ROUNDING / 100)
        net, total = own[-1] - other[-1], own[-1] + other[-1]

        def gain(own: Floats, other: Floats) -> Floats:
            signed = own - other
            if self._scoring.criterion == "error":
                return np.asarray(np.abs(net / 2 - signed).max(axis=0))
            weight = own + other
            gains = signed**2 / (weight + prior[1])
            gains += (net - signed) ** 2 / (total + prior[2] - weight)
            return np.asarray(gains.max(axis=0))

        # A gain is convex in the two weights, so inside a run it is highest at a corner.
        corners = (own, other), (own[1:], other[:-1]), (own[:-1], other[1:])
        highest: Floats = np.max([gain(*corner) for corner in corners], axis=0)
        signed = missing.real - missing.imag
        if self._scoring.criterion == "error":
            return np.asarray(highest + np.abs(signed) / 2)
        return np.asarray(highest + signed**2 / (np.abs(missing.real + missing.imag) + prior[0]))
