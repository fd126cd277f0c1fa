"""From a table's columns to what a model knows of them, and back to numbers that it can split."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..arrays import Floats, Ints
from ..boosting.binning import MAX_BINS
from ..errors import InputError
from ..language import tr
from ..tables.table import Column, level_key
from .model import Feature


def describe(column: Column, groups: Ints | None) -> Feature:
    """Levels that few patients share are pooled: they cannot be learnt, and could name someone."""
    values = column.values
    missing = np.isnan(values)
    if not column.has_levels:
        return Feature(
            column.name,
            column.kind,
            column.rules,
            has_missing=bool(missing.any()),
            low=column.low,
            high=column.high,
        )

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
    kept = set(map(level_key, names))
    labels = tuple(pair for pair in column.rules.labels if level_key(pair[1]) in kept)
    return Feature(
        column.name,
        "category",
        replace(column.rules, labels=labels),
        levels=names,
        has_rare=len(common) < int(np.count_nonzero(patients)),
        has_missing=bool(missing.any()),
    )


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
