"""The one split search: a cumulative sum over histograms scores every cut of every column.

The columns' bins lie end to end as slots, each column's missing bin first. A cut at a slot
sends the recorded values up to and including that slot to the low side.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..study import Criterion
from .rules.rule import TIE


class Slots:
    def __init__(self, widths: Ints, unordered: Bools, has_missing: Bools) -> None:
        self.widths = widths
        self.last = widths.cumsum() - 1
        self.first = self.last - widths + 1
        self.count = int(widths.sum())
        self.column = np.arange(len(widths)).repeat(widths)
        self.any_missing = bool(has_missing.any())
        # Cutting after the last bin sets recorded against missing, so it needs missing values.
        self.not_cuts = np.concatenate([self.first, self.last[~has_missing]])
        shuffled = unordered.repeat(widths)
        shuffled[self.first] = False
        self.unordered = np.flatnonzero(shuffled)


@dataclass(frozen=True)
class Scoring:
    criterion: Criterion
    prior: Floats  # [lane, branch]: the weight that shrinks the missing, low and high branch


class Cuts(NamedTuple):
    column: Ints  # [lane]
    code: Ints  # [lane]: the last one on the low side
    totals: Floats  # [kind, lane, branch]: the sums on the missing, low and high branch
    order: Ints | None  # [lane, place]: the slots of categories, in the order that was cut


def best_cuts(sums: Floats, slots: Slots, scoring: Scoring) -> Cuts:
    """`sums` is [kind, lane, slot]. A tie goes to the first column, then to the lowest cut."""
    order = None
    if len(slots.unordered):
        sums, order = _sort_categories(sums, slots, scoring)
    running = sums.cumsum(axis=2)
    missing = sums.take(slots.first, axis=2)
    before, after = running.take(slots.first, axis=2), running.take(slots.last, axis=2)

    if scoring.criterion == "error":
        # With the two sides voting apart, the weighted error is a half less this gain.
        gain = ((before[0] + after[0]) / 2).repeat(slots.widths, axis=1)
        gain -= running[0]
        np.abs(gain, out=gain)
        missing_gain = np.abs(missing[0]) / 2
    else:
        gain = _explained(running - before.repeat(slots.widths, axis=2), scoring.prior[:, 1:2])
        gain += _explained(after.repeat(slots.widths, axis=2) - running, scoring.prior[:, 2:])
        missing_gain = _explained(missing.copy(), scoring.prior[:, :1])
    if slots.any_missing:
        gain += missing_gain.repeat(slots.widths, axis=1)
    gain[:, slots.not_cuts] = -1

    slot = (gain >= gain.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
    lane, column = np.arange(len(slot)), slots.column[slot]
    at_cut = running[:, lane, slot]
    totals = np.empty((*at_cut.shape, 3))
    totals[..., 0] = missing[:, lane, column]
    totals[..., 1] = at_cut - before[:, lane, column]
    totals[..., 2] = after[:, lane, column] - at_cut
    return Cuts(column, slot - slots.first[column], totals, order)


def _explained(sums: Floats, prior: Floats) -> Floats:
    """What a branch takes off the squared error, which for two classes is its Gini impurity.

    The work is done in place, in `sums`.
    """
    signed, weight = sums
    signed *= signed
    weight += prior
    signed /= weight
    return np.asarray(signed)


def _sort_categories(sums: Floats, slots: Slots, scoring: Scoring) -> tuple[Floats, Ints]:
    """In order of their mean, the best subset of categories is a cut like any other."""
    signed, weight = sums.take(slots.unordered, axis=2)
    mean = signed / (np.abs(signed) + weight + scoring.prior[:, 1:2])
    # The mean is between -1 and 1, so this key never mixes two columns.
    order = slots.unordered[(mean + 2 * slots.column[slots.unordered]).argsort(kind="stable")]
    ordered = sums.copy()
    ordered[:, :, slots.unordered] = sums[:, np.arange(len(order))[:, None], order]
    return ordered, order
