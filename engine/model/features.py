"""From a table's columns to what a model knows of them, and back to numbers that it can split."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..arrays import Floats, Ints
from ..boosting.binning import MAX_BINS
from ..errors import InputError
from ..language import tr
from ..tables.filters import RARE
from ..tables.table import Column, level_key
from .model import Feature

_MOST_CODES = 12
_SAMPLE_ROWS = 10_000


def describe(column: Column, groups: Ints | None, order: Sequence[str] = ()) -> Feature:
    """Levels that few patients share are pooled: they cannot be learnt, and could name someone.

    A category that is held to a direction has the levels of `order`, since a pool has no place.
    """
    values = column.values
    missing = np.isnan(values)
    if not column.has_levels:
        low, high = _rounded_range(column, groups)
        number = Feature(
            column.name,
            column.kind,
            column.rules,
            has_missing=bool(missing.any()),
            low=low,
            high=high,
            pair=_pair(column, groups),
            codes=_codes(column),
        )
        return number.with_naming(column.naming)

    levels = values[~missing].astype(np.intp)
    everyone = len(values)
    if groups is not None:
        everyone = len(np.unique(groups))
        pairs = np.unique(groups[~missing].astype(np.int64) * len(column.levels) + levels)
        levels = pairs % max(len(column.levels), 1)
    patients = np.bincount(levels, minlength=len(column.levels))
    enough = min(max(everyone // 20, 2), 5)
    commonest = np.argsort(-patients, kind="stable")[: MAX_BINS - 1]
    common = np.sort(commonest[patients[commonest] >= enough])
    names = tuple(column.levels[level] for level in common)
    names = tuple(order) or names
    kept = set(map(level_key, names))
    labels = tuple(pair for pair in column.rules.labels if level_key(pair[1]) in kept)
    return Feature(
        column.name,
        "category",
        replace(column.rules, labels=labels),
        levels=names,
        has_rare=not order and len(common) < int(np.count_nonzero(patients)),
        has_missing=bool(missing.any()),
    ).with_naming(column.naming)


def _codes(column: Column) -> tuple[float, ...]:
    """The values of a number such as 1, 2, 3 or 9, which may turn out to stand for categories."""
    low, high = column.low, column.high
    if column.kind != "number" or low is None or high is None or not -9 <= low < high - 1 <= 98:
        return ()
    for step in (len(column.values) // 100 + 1, len(column.values) // _SAMPLE_ROWS + 1):
        some = column.values[::step]
        found, counts = np.unique(some[~np.isnan(some)], return_counts=True)
        if len(found) > _MOST_CODES or np.any(found % 1):
            return ()
    return tuple((found[counts >= RARE] + 0.0).tolist()) if len(found) > 2 else ()


def _pair(column: Column, groups: Ints | None) -> tuple[float, float] | None:
    """The two values of a number that has no others, unless one of them is a few patients' own."""
    low, high = column.low, column.high
    if column.kind != "number" or low is None or high is None or low == high:
        return None
    if any(np.any((some > low) & (some < high)) for some in (column.values[:100], column.values)):
        return None
    codes = low in (-1, 0, 1) and high in (0, 1, 2)
    private = not codes and any(_few_hold(column, end, groups) for end in (low, high))
    return None if private else (low + 0.0, high + 0.0)


def _rounded_range(column: Column, groups: Ints | None) -> tuple[float | None, float | None]:
    """Rounded outwards, since the lowest and the highest value are each some patient's own."""
    low, high = column.low, column.high
    if low is None or high is None or (low in (-1, 0, 1) and high in (0, 1, 2)):
        return low, high  # the codes of a yes and a no are nobody's own

    def outwards(end: float, sign: int) -> float:
        if end == 0:
            return 0.0
        # Half a unit of the leading digit of the span, or of the end itself if that is smaller.
        size = min(high - low or math.inf, abs(end))
        step = 10.0 ** math.floor(math.log10(max(size, abs(end) * 1e-9, 1e-300))) / 2
        if end.is_integer() and (high - low).is_integer():
            step = max(step, 1)
        steps = sign * math.ceil(round(sign * end / step, 4))
        rounded = float(f"{steps * step:.12g}")
        if sign * rounded < sign * end or (rounded == end and _few_hold(column, end, groups)):
            rounded = float(f"{(steps + sign) * step:.12g}")
        return rounded if math.isfinite(rounded) else end

    return outwards(low, -1), outwards(high, 1)


def _few_hold(column: Column, value: float, groups: Ints | None) -> bool:
    holding = column.values == value
    return len(np.flatnonzero(holding) if groups is None else np.unique(groups[holding])) < RARE


def encode(feature: Feature, column: Column) -> Floats:
    """Numbers as they are; a category as its position in the feature's levels, matched by text."""
    if column.has_levels != (feature.kind == "category"):
        message = tr('"{name}" is read as {found}, but the model knows it as {expected}.')
        raise InputError(message.format(name=column.name, found=column.kind, expected=feature.kind))
    if not column.has_levels:
        return column.values
    known = {level_key(level): position for position, level in enumerate(feature.levels)}
    positions = [known.get(level_key(level), len(feature.levels)) for level in column.levels]
    # fmin turns a missing value into the position after the last level.
    return np.array([*positions, np.nan]).take(np.fmin(column.values, len(positions)).astype(int))


def matching(features: Sequence[Feature], columns: Sequence[Column]) -> list[Column]:
    """The column of each feature, by name."""
    by_name = {column.name: column for column in columns}
    if lacking := [feature.name for feature in features if feature.name not in by_name]:
        message = tr("The model needs columns that are not there: {names}.")
        raise InputError(message.format(names=", ".join(lacking)))
    return [by_name[feature.name] for feature in features]
