"""The one split search: a cumulative sum over histograms scores every cut of every column.

The columns' bins lie end to end as slots, each column's missing bin first. A cut at a slot
sends the recorded values up to and including that slot to the low side.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..study import Criterion
from .rules.rule import TIE
from .threads import each

_BLOCK_SLOTS = 2**16  # searched at a time, so that the intermediate arrays stay in the cache


class Slots:
    def __init__(self, widths: Ints, unordered: Bools, has_missing: Bools) -> None:
        self.widths, self.is_unordered = widths, unordered
        self.last = widths.cumsum() - 1
        self.first = self.last - widths + 1
        self.count = int(widths.sum())
        self.any_missing = bool(has_missing.any())
        # Each is its first column and its slots.
        self.blocks: list[tuple[int, Slots]] = []
        starts = np.unique(self.first // _BLOCK_SLOTS, return_index=True)[1].tolist()
        if len(starts) > 1:
            self.blocks = [
                (start, Slots(widths[start:end], unordered[start:end], has_missing[start:end]))
                for start, end in pairwise([*starts, len(widths)])
            ]
            return
        self.column = np.arange(len(widths)).repeat(widths)
        # Cutting after the last bin sets recorded against missing, so it needs missing values.
        self.not_cuts = np.concatenate([self.first, self.last[~has_missing]])
        shuffled = unordered.repeat(widths)
        shuffled[self.first] = False
        self.unordered = np.flatnonzero(shuffled)


@dataclass(frozen=True)
class Scoring:
    criterion: Criterion
    prior: Floats  # [lane, branch]: the weight that shrinks the missing, low and high branch
    directions: Ints | None = None  # [column], as in `Bins`
    allowed: Bools | None = None  # [lane, column], as in `Lanes`

    def of(self, columns: Ints | slice) -> "Scoring":
        """The same scoring, for a search among only these columns."""
        if self.directions is None and self.allowed is None:
            return self
        directions = None if self.directions is None else self.directions[columns]
        allowed = None if self.allowed is None else self.allowed[:, columns]
        return Scoring(self.criterion, self.prior, directions, allowed)


class Cuts(NamedTuple):
    column: Ints  # [lane]
    code: Ints  # [lane]: the last one on the low side
    gain: Floats  # [lane]
    totals: Floats  # [2, lane, branch]: the sums on the missing, low and high branch
    places: dict[int, Ints]  # by lane, for a category: each code's place in the order that was cut


def best_cuts(sums: Floats, slots: Slots, scoring: Scoring) -> Cuts:
    """A tie goes to the first column, then to the lowest cut.

    `sums` is [2, lane, slot]: gradients, then hessians. Their ratio is fitted by least squares.
    """
    if slots.blocks:
        return _best_of_blocks(sums, slots, scoring)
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
        if slots.any_missing:
            gain += (np.abs(missing[0]) / 2).repeat(slots.widths, axis=1)
    else:
        gain = _explained(running - before.repeat(slots.widths, axis=2), scoring.prior[:, 1:2])
        gain += _explained(after.repeat(slots.widths, axis=2) - running, scoring.prior[:, 2:])
        if slots.any_missing:
            gain += _explained(missing.copy(), scoring.prior[:, :1]).repeat(slots.widths, axis=1)
    # What is barred still ranks above what is no cut at all, since some cut must be returned.
    if scoring.directions is not None:
        low = running - before.repeat(slots.widths, axis=2)
        high = after.repeat(slots.widths, axis=2) - running
        gain[_rise(low, high, scoring) * scoring.directions[slots.column] < 0] = -0.5
    gain[:, slots.not_cuts] = -1
    if scoring.allowed is not None:
        gain[~scoring.allowed[:, slots.column]] = -2

    best = gain.max(axis=1)
    slot = (gain >= (best - TIE)[:, None]).argmax(axis=1)
    lane, column = np.arange(len(slot)), slots.column[slot]
    at_cut = running[:, lane, slot]
    totals = np.empty((*at_cut.shape, 3))
    totals[..., 0] = missing[:, lane, column]
    totals[..., 1] = at_cut - before[:, lane, column]
    totals[..., 2] = after[:, lane, column] - at_cut
    places = {} if order is None else _places(order, column, slots)
    return Cuts(column, slot - slots.first[column], best, totals, places)


def _rise(low: Floats, high: Floats, scoring: Scoring) -> Floats:
    """[lane, slot]: positive where the high side would vote higher, and 0 where it is empty."""
    if scoring.criterion == "error":
        return np.asarray(high[0] - low[0])
    prior = scoring.prior[:, 1:2]
    return np.asarray((high[0] / (high[1] + prior) - low[0] / (low[1] + prior)) * (high[1] > TIE))


def _explained(sums: Floats, prior: Floats) -> Floats:
    """What a branch takes off the squared error, which for two classes is its Gini impurity.

    The work is done in place, in `sums`.
    """
    signed: Floats = sums[0]
    signed *= signed
    signed /= np.add(sums[1], prior, out=sums[1])
    return signed


def _sort_categories(sums: Floats, slots: Slots, scoring: Scoring) -> tuple[Floats, Ints]:
    """In order of their mean, the best subset of categories is a cut like any other."""
    signed, weight = sums.take(slots.unordered, axis=2)
    mean = signed / (np.abs(signed) + weight + scoring.prior[:, 1:2])
    # The mean is between -1 and 1, so this key never mixes two columns.
    order = slots.unordered[(mean + 2 * slots.column[slots.unordered]).argsort(kind="stable")]
    ordered = sums.copy()
    ordered[:, :, slots.unordered] = sums[:, np.arange(len(order))[:, None], order]
    return ordered, order


def _places(order: Ints, columns: Ints, slots: Slots) -> dict[int, Ints]:
    places = {}
    for lane in np.flatnonzero(slots.is_unordered[columns]).tolist():
        first, width = slots.first[columns[lane]], slots.widths[columns[lane]]
        start = slots.unordered.searchsorted(first)
        places[lane] = np.zeros(width, dtype=np.uint8)
        places[lane][order[lane, start : start + width - 1] - first] = np.arange(1, width)
    return places


def _best_of_blocks(sums: Floats, slots: Slots, scoring: Scoring) -> Cuts:
    def search(block: tuple[int, Slots]) -> Cuts:
        column, own = block
        start, columns = slots.first[column], slice(column, column + len(own.widths))
        cuts = best_cuts(sums[:, :, start : start + own.count], own, scoring.of(columns))
        return cuts._replace(column=cuts.column + column)

    found = each(search, slots.blocks, _BLOCK_SLOTS)
    gains = np.array([cuts.gain for cuts in found])
    won = list(enumerate(found[i] for i in (gains >= gains.max(axis=0) - TIE).argmax(axis=0)))
    return Cuts(
        np.array([cuts.column[lane] for lane, cuts in won]),
        np.array([cuts.code[lane] for lane, cuts in won]),
        gains.max(axis=0),
        np.stack([cuts.totals[:, lane] for lane, cuts in won], axis=1),
        {lane: cuts.places[lane] for lane, cuts in won if lane in cuts.places},
    )
