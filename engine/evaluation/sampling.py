"""How the judged rows depend on each other, which every interval and test must allow for."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from ..arrays import Bools, Floats, Ints
from .judged import Judged

Interval = tuple[float, float]

LEVEL = 0.95
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


@dataclass(frozen=True, eq=False)
class Sampling:
    """The default is independent rows, scored by a frozen model."""

    groups: Ints | None = None  # [row]: a number for each patient
    inflation: float = 1.0  # of every variance, for refitting
    whole_file: bool = True  # not a hold-out or a subgroup

    @classmethod
    def of(cls, *judged: Judged) -> "Sampling":
        """For figures or differences of these results, which are on the same rows."""
        first, inflation = judged[0], max(_inflation(each) for each in judged)
        return cls(first.groups, inflation, len(first.rows) == len(first.dataset))

    def patients(self, among: Bools) -> int:
        """How many independent units these rows come from."""
        return int(
            np.count_nonzero(among if self.groups is None else np.bincount(self.groups[among]))
        )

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
        total = np.count_nonzero(among)
        if not total:
            return None
        share, rows = float(np.count_nonzero(hits) / total), float(total / len(among))
        if self.groups is not None:
            rows = min(rows, self._effective_rows(hits, among, share))
        return wilson(share, rows / self.inflation)

    def _effective_rows(self, hits: Bools, among: Bools, share: float) -> float:
        """As many independent rows as would give the variance seen between patients."""
        patients = self.patients(np.asarray(among.any(axis=0)))
        variance = self.variance((hits - share * among) * len(among) / np.count_nonzero(among))
        if patients < 2 or variance < 1e-20:
            return patients
        return share * (1 - share) / variance * (patients - 1) / patients


def _inflation(judged: Judged) -> float:
    """Nadeau and Bengio's correction: k folds have the variance 1/k + 1/(k - 1), not 1/k."""
    if not judged.refitted:
        return 1.0
    folds = max(int(judged.folds.max()) + 1, 2)
    return 1 + folds / (folds - 1)


def wilson(share: float, rows: float) -> Interval:
    pull = Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (0.0 if share == 0 else centre - reach, 1.0 if share == 1 else centre + reach)
