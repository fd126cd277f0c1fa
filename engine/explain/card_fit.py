"""Making a card that imitates a model on its training rows.

The model's log-odds are a far less noisy target than the outcomes, and any model has them.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..evaluation.logistic import fit_line, logit
from ..model.scoring import risks
from .card import Card, Item
from .card_bands import Scale, scale_of
from .contributions import Contributions

MOST_CUTS = 3  # of one predictor
_SPARE_PREDICTORS = 20  # considered, beyond those that fit on the card
_LEAST_SHARE, _LEAST_ROWS, _ENOUGH_ROWS = 0.02, 5, 30  # of a band
_LEAST_GAIN = 0.002  # of the variance of the log-odds, for a cut to be worth a line
_TOP_POINTS = (5, 6, 7, 8, 9, 10)  # tried for the strongest predictor
_SUREST = 1e-6


@dataclass(frozen=True, eq=False)
class _Term:
    """Whether a row is past a cut or, with no cut, whether its value is missing."""

    scale: Scale
    cut: float | None
    below: int = 0  # recorded rows under the cut


def fit_card(rows: Contributions, size: int) -> Card:
    booster = rows.booster
    risk = risks(booster.whole, rows.columns)[:, booster.focus].clip(_SUREST, 1 - _SUREST)
    # An error in the log-odds matters less where the outcome is all but certain.
    weights = rows.shares * np.sqrt(risk * (1 - risk))
    weights /= weights.sum()
    target = logit(risk)
    terms = _terms(rows, size)
    design = np.array([*(_column(term, rows.shares) for term in terms), target])
    design -= (design @ weights)[:, None]
    design *= np.sqrt(weights)
    slopes = _select(design @ design.T, terms, size, len(risk))

    card = Card(booster.event, (), 0, 0, booster.whole.base_rates[booster.focus])
    drafts = [
        _Draft.of(scale, slopes, rows.shares) for scale in dict.fromkeys(t.scale for t in slopes)
    ]
    if drafts:
        card = replace(card, items=_in_whole_points(drafts, target, weights))
    slope, intercept = fit_line(card.totals(rows.columns).astype(np.float64), risk, rows.shares)
    return replace(card, slope=slope, intercept=intercept)


def _least_rows(rows: int) -> float:
    return min(max(_LEAST_ROWS, _LEAST_SHARE * rows), _ENOUGH_ROWS, rows // 5)


def _terms(rows: Contributions, size: int) -> list[_Term]:
    importances = rows.importances()
    features = rows.booster.whole.features
    ranked = sorted(importances, key=lambda at: (not features[at].forced, -importances[at]))
    least, terms = max(_least_rows(len(rows.shares)), 1), []
    for feature in ranked[: size + _SPARE_PREDICTORS]:
        scale = scale_of(features[feature], rows.values(feature), rows.parts[feature])
        recorded = np.sort(scale.places[~np.isnan(scale.places)])
        for cut, below in zip(scale.cuts, recorded.searchsorted(scale.cuts), strict=True):
            if least <= below <= len(recorded) - least:
                terms.append(_Term(scale, cut, int(below)))
        if least <= len(recorded) <= len(scale.places) - least:
            terms.append(_Term(scale, None))
    return terms


def _column(term: _Term, shares: Floats) -> Floats:
    """[row]. A missing value stands at the mean of the recorded ones, and so has no effect."""
    missing = np.isnan(term.scale.places)
    if term.cut is None:
        return missing.astype(np.float64)
    past = term.scale.places >= term.cut
    return np.where(missing, shares @ past / (shares @ ~missing), past)


def _select(products: Floats, terms: list[_Term], size: int, rows: int) -> dict[_Term, float]:
    """Forward least squares. `products` are the terms' covariances, with the target's last.

    Forced predictors come first, and no cut is taken that would turn any against its direction.
    """
    left, chosen = products.copy(), list[int]()
    open_: Bools = np.ones(len(terms), dtype=bool)
    directions = np.array([term.scale.feature.direction * (term.cut is not None) for term in terms])
    unplaced = np.array([term.scale.feature.forced for term in terms], dtype=bool)
    while open_.any():
        spreads = left.diagonal()[:-1]
        gains = open_ * (spreads > 1e-9) * left[-1, :-1] ** 2 / np.maximum(spreads, 1e-9)
        owed = unplaced & (gains > 1e-18)
        best = int((gains * owed if owed.any() else gains).argmax())
        if not owed.any() and gains[best] <= max(_LEAST_GAIN * products[-1, -1], 1e-18):
            break
        tried = [*chosen, best]
        if directions[tried].any() and (_slopes(products, tried) * directions[tried]).min() < 0:
            open_[best] = False
            continue
        unplaced &= [term.scale is not terms[best].scale for term in terms]
        chosen.append(best)
        left -= np.outer(left[best], left[best] / left[best, best])
        taken = [terms[position] for position in chosen]
        open_ &= [_has_room(term, taken, size, _least_rows(rows)) for term in terms]
    slopes = _slopes(products, chosen)
    return dict(zip((terms[position] for position in chosen), slopes.tolist(), strict=True))


def _slopes(products: Floats, chosen: list[int]) -> Floats:
    return np.asarray(np.linalg.solve(products[np.ix_(chosen, chosen)], products[-1, chosen]))


def _has_room(term: _Term, taken: list[_Term], size: int, least_rows: float) -> bool:
    own = [other for other in taken if other.scale is term.scale]
    if not own:
        return len({other.scale for other in taken}) < size
    cuts = [other.below for other in own if other.cut is not None]
    return term.cut is None or (
        len(cuts) < MOST_CUTS and all(abs(term.below - below) >= least_rows for below in cuts)
    )


@dataclass(frozen=True, eq=False)
class _Draft:
    """One predictor's bands, before rounding."""

    scale: Scale
    cuts: Floats
    log_odds: Floats  # of each band and then of an unknown value; the lowest is 0
    bands: Ints  # [row]

    @classmethod
    def of(cls, scale: Scale, slopes: dict[_Term, float], shares: Floats) -> "_Draft":
        own = {term.cut: slope for term, slope in slopes.items() if term.scale is scale}
        cuts = sorted(cut for cut in own if cut is not None)
        steps = np.cumsum([0.0, *(own[cut] for cut in cuts)])
        missing = np.isnan(scale.places)
        bands = np.where(missing, len(steps), np.searchsorted(cuts, scale.places, side="right"))
        usual = np.average(steps[bands[~missing]], weights=shares[~missing])
        log_odds = np.append(steps, usual + own.get(None, 0))
        return cls(scale, np.array(cuts), log_odds - log_odds.min(), bands)

    def points(self, unit: float) -> Ints:
        return np.rint(self.log_odds / unit).astype(np.intp)

    def item(self, unit: float) -> Item:
        """Neighbouring bands with the same points become one."""
        points = self.points(unit)
        differs = np.diff(points[:-1]) != 0
        kept = points[:-1][np.append(True, differs)]
        return self.scale.item(self.cuts[differs].tolist(), kept, int(points[-1]))


def _in_whole_points(drafts: list[_Draft], target: Floats, weights: Floats) -> tuple[Item, ...]:
    """At the worth of a point that loses least by rounding; the strongest predictor first."""

    def explained(unit: float) -> float:
        totals = np.sum([draft.points(unit)[draft.bands] for draft in drafts], axis=0)
        centred = totals - weights @ totals
        return float((weights @ (centred * target)) ** 2 / max(weights @ centred**2, 1e-12))

    drafts = sorted(drafts, key=lambda draft: -draft.log_odds.max())
    unit = max((float(drafts[0].log_odds.max()) / top for top in _TOP_POINTS), key=explained)
    return tuple(draft.item(unit) for draft in drafts if draft.points(unit).any())
