"""The points card: a few predictors in bands, whole points, and the risk of each total."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..boosting.binning import digitize
from ..evaluation.logistic import expit
from ..model.features import encode, matching
from ..model.model import Feature
from ..tables.table import Column


@dataclass(frozen=True)
class Band:
    text: str
    points: int


@dataclass(frozen=True, eq=False)
class Item:
    """One predictor of a card."""

    feature: Feature
    bands: tuple[Band, ...]  # as printed; the last is for an unknown value
    edges: Floats
    points: Ints  # by the code that `digitize` gives a value

    def points_of(self, column: Column) -> Ints:
        return self.points.take(digitize(encode(self.feature, column), self.edges))


@dataclass(frozen=True, eq=False)
class Card:
    event: str
    items: tuple[Item, ...]
    slope: float  # log-odds a point; never negative
    intercept: float
    base_rate: float

    @property
    def highest_total(self) -> int:
        return sum(max(band.points for band in item.bands) for item in self.items)

    def totals(self, columns: Sequence[Column]) -> Ints:
        matched = matching([item.feature for item in self.items], columns)
        points = map(Item.points_of, self.items, matched)
        return sum(points, np.zeros(len(columns[0].values), dtype=np.intp))

    def risks(self, totals: Ints) -> Floats:
        """At the prevalence of the training rows."""
        return expit(self.intercept + self.slope * totals)
