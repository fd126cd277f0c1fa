"""Each predictor's effect on the odds of one class, and the predictors in order of importance."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..boosting.binning import MISSING, digitize, level_edges
from ..model.model import Feature, Model, Split
from ..model.terms import Pair, Term, Terms, deeper_trees
from ..tables.dataset import Dataset
from .contributions import Booster, Contributions
from .stability import Stability, StabilityBand

_BANDS = 12  # of a number, under deeper trees
_ROWS_A_BAND = 15


@dataclass(frozen=True, eq=False)
class Effect:
    """Arrays are by code, as a term's values are: code 0 is a missing value."""

    feature: Feature
    edges: Floats
    log_odds: Floats  # against the mean over the training rows
    reach: Floats | None  # [2, code], under deeper trees: the 10th and 90th percentile of the rows
    values: Floats | None  # [row], where the data is at hand
    row_shares: Floats | None
    band: StabilityBand | None = None  # once the model has been refitted

    @cached_property
    def shares(self) -> Floats | None:
        """[code]: of the training rows."""
        if self.values is None:
            return None
        codes = digitize(self.values, self.edges)
        return np.bincount(codes, self.row_shares, len(self.log_odds)).astype(np.float64)

    @cached_property
    def codes(self) -> list[int]:
        """Those worth showing: levels in their own order, else by their odds, and a blank last."""
        recorded = list(range(1, len(self.log_odds)))
        feature = self.feature
        if feature.coded:
            recorded = np.unique(digitize(np.array(feature.coded), self.edges)).tolist()
        elif feature.kind == "category":
            rare = [len(feature.levels)] * feature.has_rare
            recorded = [level + 1 for level in (*feature.level_order, *rare)]
            if not (feature.naming.order or feature.direction):
                recorded.sort(key=lambda code: self.log_odds[code])
        return [*recorded, MISSING]


@dataclass(frozen=True, eq=False)
class PairEffect:
    """What two predictors do together, beyond their own effects. Arrays are [code, code]."""

    features: tuple[Feature, Feature]
    edges: tuple[Floats, Floats]
    log_odds: Floats
    shares: Floats | None  # of the training rows, where the data is at hand

    def codes(self, side: int) -> list[int]:
        """Those of one predictor that training met, in order, and a missing value last."""
        feature, recorded = self.features[side], list(range(1, self.log_odds.shape[side]))
        if feature.kind == "category":
            recorded = [level + 1 for level in feature.level_order]
            recorded += [len(feature.levels) + 1] * feature.has_rare
        return recorded + [MISSING] * feature.has_missing


class Effects:
    """Of one class's booster. `training` is None for a model that was opened without its data."""

    def __init__(
        self, model: Model, focus: int, training: Dataset | None, stability: Stability | None = None
    ) -> None:
        self.stability = stability
        self.booster = booster = Booster.of(model, focus)
        self.rows = None if training is None else Contributions(booster, training)
        self.exact = not any(deeper_trees(booster.alone.rounds))
        terms = Terms(booster.alone)
        self._terms, self._pairs = terms.at(), terms.pairs_at()
        # By feature, the most important first. Those that no rule uses are left out.
        found = self.rows.importances() if self.rows else self._swings()
        self.importances = dict(sorted(found.items(), key=lambda entry: -entry[1]))
        swings = {pair: np.ptp(term.values) * booster.factor for pair, term in self._pairs.items()}
        pairs = self.rows.pair_importances() if self.rows else swings
        self.pair_importances = dict(sorted(pairs.items(), key=lambda entry: -entry[1]))

    @cached_property
    def ranking(self) -> dict[int | Pair, float]:
        """Main effects and pairs together, the most important first."""
        both: list[tuple[int | Pair, float]] = [*self.importances.items()]
        return dict(sorted([*both, *self.pair_importances.items()], key=lambda entry: -entry[1]))

    @property
    def drawable(self) -> bool:
        """Deeper trees have an order of importance without the data, but no effect to draw."""
        return self.exact or self.rows is not None

    def features_of(self, term: int | Pair) -> list[Feature]:
        return [self.booster.whole.features[at] for at in np.atleast_1d(term)]

    def of(self, feature: int) -> Effect:
        known, rows = self.booster.whole.features[feature], self.rows
        values, shares = (rows.values(feature), rows.shares) if rows else (None, None)
        if rows and not self.exact:
            return Effect(known, *_averaged(known, rows, feature), values, shares)
        term = self._terms[feature]
        stability, position = self.stability, self.booster.position
        band = stability.band(known, term.edges, position) if stability else None
        return Effect(known, term.edges, self._log_odds(term), None, values, shares, band)

    def of_pair(self, pair: Pair) -> PairEffect:
        term, rows, shares = self._pairs[pair], self.rows, None
        log_odds = term.values[0] * self.booster.factor
        if rows:
            cells = term.cells(*map(rows.values, pair))
            shares = np.bincount(cells, rows.shares, log_odds.size).astype(np.float64)
            shares = shares.reshape(log_odds.shape)
        first, second = (self.booster.whole.features[feature] for feature in pair)
        return PairEffect((first, second), term.edges, log_odds, shares)

    def _log_odds(self, term: Term) -> Floats:
        return np.asarray(term.centred[0] * self.booster.factor)

    def _swings(self) -> dict[int, float]:
        """The log-odds from a feature's lowest value to its highest; in trees, split by split."""
        swings = dict.fromkeys(self.booster.used, 0.0)
        for feature, term in self._terms.items():
            swings[feature] += float(np.ptp(self._log_odds(term)))
        trees = deeper_trees(self.booster.alone.rounds)
        for split in (split for _, tree in trees for split in tree.nodes()):
            sides = (s.mean if isinstance(s, Split) else s for s in (split.low, split.high))
            swings[split.feature] += float(np.ptp([split.missing, *sides])) * self.booster.factor
        return swings


def _averaged(known: Feature, rows: Contributions, feature: int) -> tuple[Floats, Floats, Floats]:
    """Edges, with the mean and the reach of the rows' exact contributions between them."""
    values, part = rows.values(feature), rows.parts[feature]
    edges = level_edges(len(known.levels) + 1) if known.kind == "category" else _even_edges(values)
    codes = digitize(values, edges)
    means, reach = np.zeros(len(edges) + 2), np.zeros((2, len(edges) + 2))
    for code in np.unique(codes):
        within, shares = part[codes == code], rows.shares[codes == code]
        means[code] = np.average(within, weights=shares)
        reach[:, code] = np.quantile(within, [0.1, 0.9], weights=shares, method="inverted_cdf")
    return edges, means, reach


def _even_edges(values: Floats) -> Floats:
    """Midway between neighbouring values, with about as many rows in each band."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    middles = np.array([low / 2 + high / 2 for low, high in pairwise(distinct)])
    bands = int(np.clip(counts.sum() // _ROWS_A_BAND, 2, _BANDS))
    if len(middles) < bands:
        return middles
    after = counts.cumsum().searchsorted(np.arange(1, bands) * counts.sum() / bands)
    return np.unique(middles[after.clip(max=len(middles) - 1)])
