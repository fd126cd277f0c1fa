"""Laying a predictor's values along a line: numbers, dates or categories, then the missing ones."""

import math
import textwrap
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..language import tr
from ..model.model import Feature
from ..present.rules import shown_levels
from ..present.ticks import round_ticks
from ..tables.table import value_text

_MOST_MEASURED = 5_000  # values that decide the range
_MISSING_SHARE = 0.12  # of the length of the recorded values
_FEW_ROWS = 50
_TICK_LETTERS = 100  # along a whole axis


@dataclass(frozen=True, eq=False)
class Axis:
    """Recorded values lie from `low` to `high`, and missing ones from there to `end`.

    A number or a date is its own position. Categories stand at 0, 1, 2 and so on.
    """

    feature: Feature
    low: float
    high: float
    order: Ints | None = None  # of categories: the level at each position

    @classmethod
    def of_numbers(cls, feature: Feature, values: Floats, including: float | None = None) -> "Axis":
        """A few far outliers are put at the ends, or they would squeeze the rest into a dot."""
        some = spread_sample(values)
        if not len(some):
            return cls(feature, 0, 1)
        least, low, high, most = np.quantile(some, [0, 0.01, 0.99, 1]).tolist()
        reach = (high - low) / 2 or math.inf
        low, high = max(least, low - reach), min(most, high + reach)
        if including is not None:
            low, high = min(low, including), max(high, including)
        # A tiny table gets room for the textbook's cuts, which begin a tenth outside the values.
        room = (high - low or max(abs(high), 1)) * (0.15 if len(some) < _FEW_ROWS else 0.04)
        room = max(room, 1e-9 * abs(high))  # a plot cannot be as narrow as two neighbouring floats
        return cls(feature, low - room, high + room)

    @classmethod
    def of_levels(cls, feature: Feature, order: Ints) -> "Axis":
        return cls(feature, -0.5, max(len(order), 1) - 0.5, order)

    @property
    def end(self) -> float:
        room = max(_MISSING_SHARE * (self.high - self.low), self.order is not None)
        return self.high + room * self.feature.has_missing

    @property
    def missing_at(self) -> float:
        return (self.high + self.end) / 2

    def place(self, encoded: Floats) -> Floats:
        """The positions of values as the model encodes them."""
        if self.order is None:
            places = encoded.clip(self.low, self.high)
        else:
            ranks = np.append(np.argsort(self.order), 0)
            places = ranks[np.fmin(encoded, len(self.order)).astype(np.intp)]
        return np.where(np.isnan(encoded), self.missing_at, places)

    def value_at(self, places: Floats) -> Floats:
        """The reverse of `place`."""
        values = places
        if self.order is not None:
            values = np.append(self.order, np.nan)[
                places.round().astype(int).clip(0, len(self.order))
            ]
        return np.where(places > self.high, np.nan, values)

    def text(self, place: float) -> str:
        (value,) = self.value_at(np.array([place]))
        if np.isnan(value):
            return tr("missing")
        if self.feature.kind == "date" and self.high - self.low > 10:
            value = round(value)
        digits = 3 + max(0, math.ceil(math.log10(abs(value) / min(self.high - self.low, 100) or 1)))
        return value_text(self.feature.kind, value, shown_levels(self.feature), digits)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.order is not None:
            places = np.arange(0, len(self.order), len(self.order) // (2 * most) + 1, dtype=float)
        else:
            short = self.feature.kind == "number"
            places = np.array(round_ticks(self.low, self.high, most + most // 2 * short))
        if self.feature.has_missing:
            clear = places < self.missing_at - (self.end - self.low) / (2 * most + 1)
            places = np.append(places[clear], self.missing_at)
        texts = [self.text(place) for place in places.tolist()]
        if self.order is not None:
            width = min(_TICK_LETTERS // max(len(texts), 1), _TICK_LETTERS // most)
            texts = [textwrap.fill(text, width, max_lines=2, placeholder="…") for text in texts]
        return list(zip(places.tolist(), texts, strict=True))


def spread_sample(values: Floats) -> Floats:
    """A bounded number of the recorded values, from all over the table."""
    recorded = values[~np.isnan(values)]
    return recorded[:: len(recorded) // _MOST_MEASURED + 1]
