"""A round's stump over the weighted values of its column."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..model.terms import level_branches
from ..present.rules import branch_texts, shown_levels
from .axis import Axis, spread_sample
from .round_state import RoundState

_BARS = 32
_CLOSEST_BARS = 1 / 80  # of the axis: values closer than this share a bar


class Side(NamedTuple):
    """The stretch of the axis that one branch covers."""

    start: float
    end: float
    condition: str
    vote: float


@dataclass(frozen=True, eq=False)
class StumpPicture:
    axis: Axis
    sides: tuple[Side, ...]
    places: Floats  # [bar]: its middle
    widths: Floats  # [bar]
    weights: Floats  # [other or own class, bar], as the stump met them; they sum to 1
    rows: Ints  # [other or own class, bar]


class _Bars(NamedTuple):
    axis: Axis
    places: Floats
    width: float
    of_row: Ints  # whatever it holds for a missing value is ignored
    cut: float  # where the low side ends


def stump_picture(state: RoundState) -> StumpPicture:
    split = state.step.tree
    assert isinstance(split.low, float | int) and isinstance(split.high, float | int)
    feature = state.model.features[split.feature]
    values = state.lesson.scorer.encoded(split.feature)
    bars = (_level_bars if feature.kind == "category" else _number_bars)(state, values)
    axis, count = bars.axis, len(bars.places) + 1
    cells = np.where(np.isnan(values), count - 1, bars.of_row) + count * state.is_own
    rows = np.bincount(cells, minlength=2 * count).reshape(2, count)
    weights = np.bincount(cells, state.before, 2 * count).reshape(2, count)
    missing, low, high = branch_texts(feature, split)
    sides = (
        Side(axis.low, bars.cut, low, split.low),
        Side(bars.cut, axis.high, high, split.high),
        Side(axis.high, axis.end, missing, split.missing),
    )
    widths = np.append(np.full(count - 1, bars.width), min(bars.width, (axis.end - axis.high) / 2))
    filled = rows.any(axis=0)
    return StumpPicture(
        axis,
        tuple(side for side in sides if side.end > side.start),
        np.append(bars.places, axis.missing_at)[filled],
        widths[filled],
        weights[:, filled].astype(np.float64),
        rows[:, filled],
    )


def _level_bars(state: RoundState, values: Floats) -> _Bars:
    """The low side's categories come first."""
    split = state.step.tree
    feature = state.model.features[split.feature]
    branches = np.array(level_branches(feature, split)[1:][: len(shown_levels(feature))])
    axis = Axis.of_levels(feature, np.argsort(branches, kind="stable"))
    places = np.arange(len(branches), dtype=float)
    cut = int(np.count_nonzero(branches == 1)) - 0.5
    return _Bars(axis, places, 0.6, axis.place(values).astype(np.intp), cut)


def _number_bars(state: RoundState, values: Floats) -> _Bars:
    """No bar holds values from both sides of the threshold."""
    threshold = state.step.tree.threshold
    axis = Axis.of_numbers(state.model.features[state.step.tree.feature], values, threshold)
    cut, span = axis.high if threshold is None else threshold, axis.high - axis.low
    recorded = np.fmin(values.clip(axis.low, axis.high), axis.high)
    some = np.unique(spread_sample(values))
    if len(some) <= _BARS:
        places = np.unique(recorded[~np.isnan(values)])
        gap = float(np.diff(places).min(initial=span))
        if gap >= span * _CLOSEST_BARS:
            width = min(0.6 * gap, 0.06 * span)
            # A value at the threshold itself goes low, so all of its bar must.
            cut = min(float(np.max(places[places <= cut] + width / 2, initial=cut)), axis.high)
            return _Bars(axis, places, width, places.searchsorted(recorded), cut)
    width = span / _BARS
    if width > 1 and (some % 1 == 0).all():
        width = round(width)  # or some bars would hold more whole numbers than others
    first, last = (math.ceil((end - cut) / width) for end in (axis.low, axis.high))
    places = (cut + (np.arange(first, last + 1) - 0.5) * width).clip(axis.low, axis.high)
    of_row = np.ceil((recorded - cut) / width).astype(np.intp) - first
    return _Bars(axis, places, 0.85 * width, of_row, cut)
