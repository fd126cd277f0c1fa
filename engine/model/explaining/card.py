"""The points card: a few predictors in bands, whole points, and the risk of each total."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ...arrays import Floats, Ints
from ...boosting.binning import digitize
from ...evaluation.assessment import shift_risks
from ...evaluation.logistic import expit
from ...language import tr
from ...present.formats import percent_text
from ...study import Operating
from ...tables.table import Column
from ..features import encode, matching
from ..model import Feature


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


@dataclass(frozen=True)
class RiskRow:
    """Totals that share a risk, as far as it is printed."""

    low: int
    high: int
    risk: str
    called: bool  # the risk reaches the cut-off

    @property
    def totals(self) -> str:
        if self.low == self.high:
            return str(self.low)
        return tr("{low} to {high}").format(low=self.low, high=self.high)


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

    def risk_rows(self, operating: Operating, cutoff: float) -> list[RiskRow]:
        """Every total, at the operating point's prevalence."""
        own = self.risks(np.arange(self.highest_total + 1))
        base_rates = np.array([1 - self.base_rate, self.base_rate])
        risks = shift_risks(np.column_stack([1 - own, own]), base_rates, operating)[:, 1].tolist()
        # A rare event needs small risks told apart; a common one does not.
        usual = max(operating.prevalence or self.base_rate, 1e-9)
        least = min(0.01, 10.0 ** round(math.log10(usual / 10)))

        def printed(total: int) -> tuple[str, bool]:
            return _risk_text(risks[total], least, cutoff), risks[total] >= cutoff

        runs = ((key, list(totals)) for key, totals in groupby(range(len(risks)), printed))
        return [RiskRow(totals[0], totals[-1], *key) for key, totals in runs]


def _risk_text(risk: float, least: float, cutoff: float) -> str:
    if risk < least:
        return tr("under {risk}").format(risk=percent_text(least))
    if risk > 0.99:
        return tr("over {risk}").format(risk=percent_text(0.99))
    rounded = round(risk, 2) if risk >= 0.01 else float(f"{risk:.1g}")
    # Rounding must not carry a risk across the cut-off.
    return percent_text(rounded if (rounded >= cutoff) == (risk >= cutoff) else risk)
