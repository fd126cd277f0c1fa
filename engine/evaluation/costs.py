"""Costs, the cut-off that they give, and the cost curves of Drummond and Holte."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..study import Operating
from .counts import Number, ratio
from .cutoffs import CutoffTable

# A cut-off of 0 or 1 implies no finite cost ratio; these stand in.
LEAST_RATIO, GREATEST_RATIO = 1e-6, 1e6
CHANCE_AREA = 0.25  # under the cheaper of treating all and treating none


def cost_cutoff(operating: Operating) -> float:
    """The risk b / (a + b), worked out on the costs as typed, so that 1.2 to 0.3 is 0.2."""
    miss, false_alarm = (
        Fraction(str(operating.miss_cost)),
        Fraction(str(operating.false_alarm_cost)),
    )
    return float(false_alarm / (miss + false_alarm))


def implied_ratio(cutoff: float) -> float:
    """How many false alarms a miss must cost for this cut-off to be the right one."""
    return _bounded_odds(1 - cutoff, cutoff)


def probability_cost(cost_ratio: float, prevalence: float) -> float:
    """The cost curve's x: the share of all possible cost that lies in missing the events."""
    return prevalence * cost_ratio / (prevalence * cost_ratio + 1 - prevalence)


def ratio_at(x: float, prevalence: float) -> float:
    """The cost ratio at this x of the cost curve."""
    return _bounded_odds(x * (1 - prevalence), (1 - x) * prevalence)


def _bounded_odds(part: float, rest: float) -> float:
    return min(max(part / rest, LEAST_RATIO), GREATEST_RATIO) if rest > 0 else GREATEST_RATIO


def normalised_cost(x: Number, fpr: Number, tpr: Number) -> Number:
    """The height at x of an ROC point's line, which runs from (0, FPR) to (1, FNR)."""
    return x * (1 - tpr) + (1 - x) * fpr


@dataclass(frozen=True, eq=False)
class Envelope:
    """The corners of the lowest cost that any cut-off reaches, from x = 0 to 1."""

    x: Floats
    y: Floats

    @classmethod
    def of(cls, table: CutoffTable) -> "Envelope":
        fpr, tpr = table.roc(table.hull)
        # Each side of the hull is a corner: where the lines of its two ends cross.
        x = ratio(np.diff(fpr), np.diff(fpr) + np.diff(tpr))
        y = normalised_cost(x, fpr[1:], tpr[1:])
        return cls(np.concatenate([[0], x, [1]]), np.concatenate([[0], y, [0]]))

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.y, self.x))

    def at(self, x: Floats) -> Floats:
        return np.interp(x, self.x, self.y)


def envelope_areas(tp: Floats, fp: Floats) -> Floats:
    """The area under the envelope of each of many [curve, entry] running counts, on a grid."""
    fpr, fnr = fp / fp[:, -1:], 1 - tp / tp[:, -1:]
    slopes, grid = fnr - fpr, np.linspace(0, 1, 21)
    lowest = [(fpr + x * slopes).min(axis=1) for x in grid]
    return np.asarray(np.trapezoid(lowest, grid, axis=0))


@dataclass(frozen=True)
class CheapestRange:
    """Cost ratios over which the same models are cheapest, each at its best cut-off."""

    low: float  # 0 in the first range
    high: float  # infinity in the last
    models: tuple[int, ...]  # positions in the list; several where they tie


def cheapest_ranges(tables: Sequence[CutoffTable], prevalence: float) -> list[CheapestRange]:
    """All cost ratios, in rising ranges. Every table must hold both classes."""
    envelopes = [Envelope.of(table) for table in tables]
    edges = _corners_and_crossings(envelopes)
    costs = np.array([envelope.at((edges[1:] + edges[:-1]) / 2) for envelope in envelopes])
    cheapest = costs <= costs.min(axis=0) + 1e-12
    starts = np.flatnonzero(np.append(True, (cheapest[:, 1:] != cheapest[:, :-1]).any(axis=0)))
    ratios = [0.0, *(ratio_at(float(x), prevalence) for x in edges[starts[1:]]), np.inf]
    return [
        CheapestRange(low, high, tuple(np.flatnonzero(cheapest[:, start]).tolist()))
        for start, low, high in zip(starts, ratios[:-1], ratios[1:], strict=True)
    ]


def _corners_and_crossings(envelopes: Sequence[Envelope]) -> Floats:
    """The places between which every envelope is straight and none overtakes another."""
    corners = np.unique(np.concatenate([envelope.x for envelope in envelopes]))
    heights = np.array([envelope.at(corners) for envelope in envelopes])
    gaps = heights[:, None] - heights
    crossing = gaps[..., :-1] * gaps[..., 1:] < 0
    before, after = gaps[..., :-1][crossing], gaps[..., 1:][crossing]
    piece = np.nonzero(crossing)[-1]
    crossings = corners[piece] + np.diff(corners)[piece] * before / (before - after)
    places = np.union1d(corners, crossings)
    # Places that differ only by rounding would make ranges of no width.
    return np.compress(np.append(True, np.diff(places) > 1e-9), places)
