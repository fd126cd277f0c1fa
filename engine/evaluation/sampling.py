"""How rows depend on each other and what they weigh, which every interval must allow for."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from ..arrays import Bools, Floats, Ints
from .estimate import Interval
from .predictions import Predictions

LEVEL = 0.95
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


@dataclass(frozen=True, eq=False)
class Sampling:
    """The default is independent rows, scored by a frozen model."""

    groups: Ints | None = None  # [row]: a number for each patient
    inflation: float = 1.0  # of every variance, for refitting
    whole_file: bool = True  # not a hold-out or a subgroup
    weights: Floats | None = None  # [row], with a mean of 1

    @classmethod
    def of(cls, *predictions: Predictions) -> "Sampling":
        """For metrics or differences of these results, which are on the same rows."""
        first, inflation = predictions[0], max(_inflation(each) for each in predictions)
        return cls(first.groups, inflation, len(first.rows) == len(first.dataset), first.weights)

    def weighted(self, values: Floats | Bools) -> Floats:
        """[..., row] values, each times its row's weight."""
        return np.asarray(values if self.weights is None else values * self.weights, dtype=float)

    def mean(self, values: Floats | Bools, among: Bools | None = None) -> float:
        """The weighted mean of [..., row] values, over all rows or those marked."""
        if among is None:
            return float(self.weighted(values).mean())
        return float(self.weighted(values * among).mean() / self.weighted(among).mean())

    def effective_rows(self, among: Bools) -> float:
        """Kish's size of the marked [..., row] rows: unequal weights tell less than equal ones."""
        if self.weights is None:
            return int(np.count_nonzero(among)) / len(np.atleast_2d(among))
        weights = np.atleast_2d(self.weighted(among))
        squares = float(np.square(weights).sum())
        return float(weights.sum()) ** 2 / squares / len(weights) if squares else 0.0

    def patients(self, among: Bools) -> int:
        """How many independent units of equal weight the marked rows are worth."""
        rows = round(self.effective_rows(among))
        if self.groups is None:
            return rows
        return min(rows, int(np.count_nonzero(np.bincount(self.groups[among]))))

    def variance(self, influence: Floats) -> float:
        """Of an estimate whose error is the sum of these [repeat, row] terms, before inflation.

        It is the mean variance of one repeat: repeats bring no new patients.
        """
        if self.groups is not None:
            influence = np.array([np.bincount(self.groups, terms) for terms in influence])
        return float(np.square(influence).sum() / len(influence))

    def wilson(self, hits: Bools, among: Bools) -> Interval | None:
        """For the share of hits among some rows; both are [row] or [repeat, row]."""
        hits, among = np.broadcast_arrays(np.atleast_2d(hits & among), among)
        rows = self.effective_rows(among)
        if not rows:
            return None
        share = self.mean(hits, among)
        if self.groups is not None or self.weights is not None:
            rows = min(rows, self._independent_rows(hits, among, share))
        return wilson(share, rows / self.inflation)

    def _independent_rows(self, hits: Bools, among: Bools, share: float) -> float:
        """As many independent rows as would give the variance seen between patients."""
        patients = self.patients(np.asarray(among.any(axis=0)))
        errors = self.weighted(hits - share * among) * len(among) / self.weighted(among).sum()
        variance = self.variance(errors)
        if patients < 2 or variance < 1e-20:
            return patients
        return share * (1 - share) / variance * (patients - 1) / patients


def _inflation(predictions: Predictions) -> float:
    """Nadeau and Bengio's correction: k folds have the variance 1/k + 1/(k - 1), not 1/k."""
    if not predictions.refitted:
        return 1.0
    folds = max(int(predictions.folds.max()) + 1, 2)
    return 1 + folds / (folds - 1)


def wilson(share: float, rows: float) -> Interval:
    pull = Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (0.0 if share == 0 else centre - reach, 1.0 if share == 1 else centre + reach)
