"""The exhaustive search: every cut of every column, from gradient and hessian histograms."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from .binning import Bins
from .scan import Batch, Scanner
from .search import Cuts, Scoring, Slots, best_cuts
from .tree import ON_HIGH, ON_LOW, ON_MISSING, Stumps, branches_of

_CLASSES_TO_STATISTICS = np.array([[1.0, -1.0], [1.0, 1.0]])


class AllCuts:
    """`positive` is [lane, row]. Give it when the gradient is only the hessian, signed:
    one scan of each class's rows then does the work of two scans of all rows.
    `steady` says that the hessians are the same in every round, so the root scans them once.
    """

    def __init__(
        self,
        bins: Bins,
        scoring: Scoring,
        positive: Bools | None,
        heavy: bool,
        steady: bool = False,
    ) -> None:
        self._steady = steady
        self._hessians: Floats | None = None
        self.bins, self.scoring, self.positive = bins, scoring, positive
        self.slots = Slots(bins.widths, bins.unordered, bins.has_missing)
        self.scanner = Scanner(bins, self.slots, heavy)

    def root(self, statistics: Floats) -> "Histograms":
        if not self._steady:
            return Histograms(self, statistics, None, self.sums(statistics, None))
        if self._hessians is None:
            self._hessians = self.sums(statistics, None)[1]
        sums = np.stack([np.zeros_like(self._hessians), self._hessians])
        self.scanner.scan([(None, *lane) for lane in zip(statistics[0], sums[0], strict=True)])
        return Histograms(self, statistics, None, sums)

    def sums(self, statistics: Floats, member: Bools | None) -> Floats:
        """[2, lane, slot], over the rows that `member` marks, or over all."""
        if self.positive is not None:
            return from_classes(self.by_class(statistics[1], member), 1.0)
        sums = np.zeros((2, statistics.shape[1], self.slots.count))
        batches: list[Batch] = []
        for lane in range(statistics.shape[1]):
            rows = None if member is None else member[lane].nonzero()[0]
            for statistic in (0, 1):
                values = statistics[statistic, lane]
                batches.append(
                    (rows, values if rows is None else values[rows], sums[statistic, lane])
                )
        self.scanner.scan(batches)
        return sums

    def by_class(self, weights: Floats, member: Bools | None) -> Floats:
        """[class, lane, slot], the positive class first."""
        assert self.positive is not None
        sums = np.zeros((2, len(weights), self.slots.count))
        batches: list[Batch] = []
        for in_class, totals in zip((self.positive, ~self.positive), sums, strict=True):
            for lane, marked in enumerate(in_class if member is None else in_class & member):
                rows = marked.nonzero()[0]
                batches.append((rows, weights[lane].take(rows), totals[lane]))
        self.scanner.scan(batches)
        return sums


def from_classes(sums: Floats, scale: Floats | float, out: Floats | None = None) -> Floats:
    """From the classes' sums, times `scale` [lane, 1, class], to the signed and the whole sum."""
    out = np.empty_like(sums) if out is None else out
    np.matmul(_CLASSES_TO_STATISTICS * scale, sums.swapaxes(0, 1), out=out.swapaxes(0, 1))
    return out


@dataclass(frozen=True, slots=True)
class Histograms:
    source: AllCuts
    statistics: Floats | None  # [2, lane, row]; a node that is never divided needs none
    member: Bools | None  # [lane, row]: which rows reach this node; None at the root
    sums: Floats  # [2, lane, slot]
    searched: Cuts | None = None  # the best cuts in these sums, if they are known already

    def best(self) -> Stumps:
        cuts = self.searched or best_cuts(self.sums, self.source.slots, self.source.scoring)
        codes = self.source.bins.codes.take(cuts.column, axis=0)
        for lane, place in cuts.places.items():
            codes[lane] = place.take(codes[lane])
        branches = branches_of(codes, cuts.code.astype(codes.dtype)[:, None])
        return Stumps(cuts.column, cuts.code, cuts.totals, branches)

    def divide(self, stumps: Stumps) -> tuple["Histograms", "Histograms"]:
        """Only the smaller side is scanned: the larger is what is left of this node."""
        assert self.statistics is not None
        missing, low, high = (
            (stumps.branches == branch) & (True if self.member is None else self.member)
            for branch in (ON_MISSING, ON_LOW, ON_HIGH)
        )
        low_is_smaller = np.array(
            [[np.count_nonzero(a) <= np.count_nonzero(b)] for a, b in zip(low, high, strict=True)]
        )
        smaller = self.source.sums(self.statistics, np.where(low_is_smaller, low, high))
        larger = self.sums - smaller
        if missing.any():
            larger -= self.source.sums(self.statistics, missing)
        return (
            replace(self, member=low, sums=np.where(low_is_smaller, smaller, larger)),
            replace(self, member=high, sums=np.where(low_is_smaller, larger, smaller)),
        )
