"""Candidates of the first kind: every cut of every column, from full histograms."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from .binning import Bins
from .scan import Batch, scanner_for
from .search import Scoring, Slots, best_cuts
from .tree import ON_HIGH, ON_LOW, ON_MISSING, Stumps, branches_of


class AllCuts:
    """`positive` is [lane, row]. Give it when the first statistic is only the second, signed:
    one scan of each class's rows then does the work of two scans of all rows.
    """

    def __init__(self, bins: Bins, scoring: Scoring, positive: Bools | None) -> None:
        self.bins, self.scoring, self.positive = bins, scoring, positive
        self.slots = Slots(bins.widths, bins.unordered, bins.has_missing)
        self.scanner = scanner_for(bins, self.slots)

    def root(self, statistics: Floats) -> "Histograms":
        return Histograms(self, statistics, None, self.sums(statistics, None))

    def sums(self, statistics: Floats, member: Bools | None) -> Floats:
        """[kind, lane, slot], over the rows that `member` marks in each lane, or over all."""
        if self.positive is not None:
            return from_classes(self.by_class(statistics[1], member))
        rows = [None] * statistics.shape[1] if member is None else list(map(np.flatnonzero, member))
        batches: list[Batch] = [
            (chosen, values if chosen is None else values.take(chosen))
            for kind in statistics
            for chosen, values in zip(rows, kind, strict=True)
        ]
        return self.scanner.scan(batches).reshape(2, len(rows), -1)

    def by_class(self, weights: Floats, member: Bools | None) -> Floats:
        """[class, lane, slot], the positive class first."""
        assert self.positive is not None
        batches: list[Batch] = []
        for in_class in (self.positive, ~self.positive):
            for lane, marked in enumerate(in_class if member is None else in_class & member):
                rows = marked.nonzero()[0]
                batches.append((rows, weights[lane].take(rows)))
        return self.scanner.scan(batches).reshape(2, len(weights), -1)


def from_classes(sums: Floats) -> Floats:
    """From the sums of the two classes to the signed sum and the whole sum, in place."""
    sums[1] += sums[0]
    sums[0] *= 2
    sums[0] -= sums[1]
    return sums


@dataclass(frozen=True, slots=True)
class Histograms:
    source: AllCuts
    statistics: Floats | None  # [kind, lane, row]; a node that is never divided needs none
    member: Bools | None  # [lane, row]: which rows reach this node; None at the root
    sums: Floats  # [kind, lane, slot]

    def best(self) -> Stumps:
        bins, slots = self.source.bins, self.source.slots
        cuts = best_cuts(self.sums, slots, self.source.scoring)
        codes = bins.codes.take(cuts.column, axis=0)
        if cuts.order is not None:
            for lane in np.flatnonzero(bins.unordered[cuts.column]):
                first, width = slots.first[cuts.column[lane]], bins.widths[cuts.column[lane]]
                start = slots.unordered.searchsorted(first)
                place = np.zeros(width, dtype=codes.dtype)
                place[cuts.order[lane, start : start + width - 1] - first] = np.arange(1, width)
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
