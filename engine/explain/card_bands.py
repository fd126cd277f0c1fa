"""Where a card may cut a predictor, and how the bands between its cuts are written."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..boosting.binning import level_edges
from ..language import tr
from ..model.model import Feature
from ..tables.table import value_text
from .card import Band, Item

_PERCENTILES = (0, 2, 5, 10, 17, 25, 35, 45, 55, 65, 75, 83, 90, 95, 98, 100)
_SHARP = 0.4  # of all of a predictor's steps together
_NAMED_LEVELS = 10  # of one category; the rest are "any other"


class Scale(ABC):
    """A predictor laid along a line. A row is past a cut when its place is at least that."""

    feature: Feature
    places: Floats  # [row]; NaN is missing
    cuts: list[float]  # those on offer, rising

    @abstractmethod
    def item(self, cuts: Sequence[float], points: Ints, unknown: int) -> Item:
        """`points` has one entry more than `cuts`."""


def scale_of(feature: Feature, values: Floats, part: Floats) -> Scale:
    """`part` is what the feature adds to each row's log-odds."""
    return (
        _Levels(feature, values, part)
        if feature.kind == "category"
        else _Numbers(feature, values, part)
    )


class _Numbers(Scale):
    def __init__(self, feature: Feature, values: Floats, part: Floats) -> None:
        self.feature, self.places = feature, values
        recorded = values[~np.isnan(values)]
        self._whole = feature.kind == "number" and bool((recorded == recorded.round()).all())
        self.cuts = []
        if len(recorded):
            marks = np.unique(np.percentile(recorded, _PERCENTILES, method="lower")).tolist()
            windows = [*pairwise(marks), *_around_sharp_step(recorded, part[~np.isnan(values)])]
            self.cuts = sorted({roundest(low, high) for low, high in windows})

    def item(self, cuts: Sequence[float], points: Ints, unknown: int) -> Item:
        texts = [self._text(low, high) for low, high in pairwise([None, *cuts, None])]
        bands = [*map(Band, texts, points.tolist()), Band(tr("unknown"), unknown)]
        # `digitize` keeps an edge in the band below it, and a card in the band above.
        edges = np.nextafter(np.array(cuts, dtype=np.float64), -np.inf)
        return Item(self.feature, tuple(bands), edges, np.append(unknown, points))

    def _text(self, low: float | None, high: float | None) -> str:
        feature = self.feature

        def written(value: float) -> str:
            return value_text(feature.kind, value + 0.0, digits=12)

        if low is None and high is None:
            return tr("any value")
        start, end = -math.inf if low is None else low, math.inf if high is None else high
        if within := [value for value in feature.coded if start <= value < end]:
            return "; ".join(map(feature.shown, within))
        if self._whole and (feature.high or 0) - (feature.low or 0) == 1:
            return written((feature.low if low is None else feature.high) or 0)
        if low is None or high is None:
            ends = tr("under {value}"), tr("{value} or more")
            if feature.kind == "date":
                ends = tr("before {value}"), tr("from {value}")
            return ends[high is None].format(value=written(low or high or 0))
        if not self._whole:
            return tr("{low} to under {high}").format(low=written(low), high=written(high))
        if high - low == 1:
            return written(low)
        return tr("{low} to {high}").format(low=written(low), high=written(high - 1))


def _around_sharp_step(values: Floats, part: Floats) -> list[tuple[float, float]]:
    """Where one step is most of the effect, being near it counts for more than being round."""
    order = values.argsort()
    values, jumps = values[order], np.abs(np.diff(part[order]))
    if not jumps.sum() or jumps.max() < _SHARP * jumps.sum():
        return []
    below, slack = int(jumps.argmax()), len(values) // 200
    low, high = values.take([below - slack, below + 1 + slack], mode="clip").tolist()
    return [(low, high)] if low < high else []


def roundest(low: float, high: float) -> float:
    """The number above `low`, up to `high` itself, that is easiest to remember."""
    largest = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    for power in range(largest, largest - 12, -1):
        for lead in 10, 5, 2:
            step = float(f"{lead}e{power - 1}")
            nearest = round((low / 2 + high / 2) / step) if step else 0
            for multiple in nearest, nearest + 1:
                if low < (value := float(f"{multiple * lead}e{power - 1}")) <= high:
                    return value
    return high


class _Levels(Scale):
    """Levels stand in the order of their effects, so that a band holds levels of like effect."""

    def __init__(self, feature: Feature, values: Floats, part: Floats) -> None:
        recorded = ~np.isnan(values)
        levels, other = values[recorded].astype(np.intp), len(feature.levels)
        sizes = np.bincount(levels, minlength=other + 1)
        commonest = np.argsort(-sizes[:other], kind="stable")[:_NAMED_LEVELS]
        self._named = np.sort(commonest[sizes[commonest] > 0])
        if feature.direction:  # every level then has its own place already
            self._named = np.arange(other)
        groups = np.full(other + 1, len(self._named))
        groups[self._named] = np.arange(len(self._named))
        rows = np.bincount(groups[levels], minlength=len(self._named) + 1)
        effects = np.bincount(groups[levels], part[recorded], len(rows)) / np.maximum(rows, 1)
        self._has_others = bool(rows[-1])
        places = effects.argsort(kind="stable").argsort()
        self._level_places = groups if feature.direction else places[groups]

        self.feature = feature
        self.places = np.full(len(values), np.nan)
        self.places[recorded] = self._level_places[levels]
        self.cuts = np.unique(self.places[recorded])[1:].tolist()

    def item(self, cuts: Sequence[float], points: Ints, unknown: int) -> Item:
        by_level = points[np.searchsorted(cuts, self._level_places, side="right")]
        if not self._has_others:
            named = np.isin(np.arange(len(by_level)), self._named)
            by_level = np.where(named, by_level, unknown)
        names: dict[int, list[str]] = {}
        for level in (one for one in self.feature.level_order if one in self._named):
            names.setdefault(int(by_level[level]), []).append(self.feature.shown(level))
        if self._has_others:
            names.setdefault(int(by_level[-1]), []).append(tr("any other"))
        shown = list(names) if self.feature.naming.order else sorted(names)
        bands = [Band("; ".join(names[value]), value) for value in shown]
        bands.append(Band(tr("unknown"), unknown))
        edges = level_edges(len(by_level))
        return Item(self.feature, tuple(bands), edges, np.append(unknown, by_level))
