"""A seeded bootstrap of patients, whose cost beyond one pass does not grow with the rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from .counts import Counts, ratio
from .cutoffs import CutoffTable
from .estimate import Interval
from .sampling import LEVEL, Sampling

RESAMPLES = 1000
MAX_BUNDLES = 1000
SEED = 0
TAILS = (1 - LEVEL) / 2, (1 + LEVEL) / 2


class Bootstrap:
    """Metrics are built from sums, so a resample is a weighted sum of each patient's own sums.

    Many patients are first dealt at random into bundles. Those are independent and alike, as
    patients are, so drawing bundles estimates the same variance.
    """

    def __init__(self, rows: int, sampling: Sampling) -> None:
        generator = np.random.default_rng(SEED)
        self._sampling = sampling
        patients = np.arange(rows)
        if sampling.groups is not None:
            patients = np.cumsum(np.bincount(sampling.groups) > 0)[sampling.groups] - 1
        count = int(patients.max()) + 1
        self._size = min(count, MAX_BUNDLES)
        self._bundles = (generator.permutation(count) % self._size)[patients]
        # Drawing fewer than there are widens the spread as refitting does, within natural limits.
        draws = max(round(self._size / sampling.inflation), 1)
        picks = generator.integers(self._size, size=(RESAMPLES, draws))
        picks += np.arange(RESAMPLES)[:, None] * self._size
        times = np.bincount(picks.ravel(), minlength=RESAMPLES * self._size)
        self._scale = self._size / draws
        self._draws = times.reshape(RESAMPLES, self._size) * self._scale

    def _resample(self, sums: Iterator[Floats], repeats: int, width: int) -> Floats:
        """Resamples take turns among the repeats, so that each has the spread of one repeat."""
        totals = np.empty((RESAMPLES, width))
        for repeat, of_repeat in enumerate(sums):
            totals[repeat::repeats] = self._draws[repeat::repeats] @ of_repeat.reshape(-1, width)
        return totals

    def means(self, values: Floats) -> Floats:
        """[resample]: the weighted mean of these [repeat, row] values."""
        sums = (
            np.bincount(self._bundles, each).astype(float)
            for each in self._sampling.weighted(values)
        )
        totals = self._resample(sums, len(values), 1)[:, 0]
        return ratio(totals, self._draws @ np.bincount(self._bundles, self._sampling.weights))

    def tallies(self, codes: Ints, size: int) -> Floats:
        """[resample, code]: the total weight of each of these [repeat, row] codes."""
        starts, cells = self._bundles * size, self._size * size
        sums = (
            np.bincount(starts + each, self._sampling.weights, cells).astype(float)
            for each in codes
        )
        return self._resample(sums, len(codes), size)

    def counts(self, called: Bools, events: Bools) -> Counts[Floats]:
        """Resampled 2 x 2 matrices.

        Each cell gains half a case on average (Jeffreys' prior): a plain bootstrap would be
        certain that a mistake which these rows lack can never happen.
        """
        cells = self.tallies(2 * ~called + ~events, 4)
        cells += np.random.default_rng(SEED).gamma(0.5, self._scale, cells.shape)
        return Counts(*cells.T)


def percentile_interval(estimate: float, resampled: Floats) -> Interval | None:
    """The middle 95 % of the resamples, stretched to hold the estimate."""
    finite = resampled[np.isfinite(resampled)]
    if not np.isfinite(estimate) or len(finite) < len(resampled) / 2:
        return None
    low, high = np.quantile(finite, TAILS)
    if high - low < 1e-12:  # resamples that all agree show too few rows, not certainty
        return None
    return min(float(low), estimate), max(float(high), estimate)


@dataclass(frozen=True, eq=False)
class ResampledCurves:
    """Running counts of each resample, at the drawn entries of a cut-off table."""

    table: CutoffTable
    tp: Floats  # [resample, entry]
    fp: Floats

    @classmethod
    def of(
        cls, bootstrap: Bootstrap, table: CutoffTable, scores: Floats, events: Bools
    ) -> "ResampledCurves":
        size = len(table.drawn)
        first_called = np.searchsorted(-table.cutoffs[table.drawn], -scores)
        first_called = first_called.clip(max=size - 1)  # a row of no weight may lie below them all
        tallies = bootstrap.tallies(first_called + size * ~events, 2 * size)
        tp, fp = tallies[:, :size].cumsum(axis=1), tallies[:, size:].cumsum(axis=1)
        usable = (tp[:, -1] > 0) & (fp[:, -1] > 0)
        return cls(table, tp[usable], fp[usable])

    def interval(
        self, estimate: float, metric: Callable[[Floats, Floats], Floats]
    ) -> Interval | None:
        """For a metric of the running counts. What thinning does to it is taken off again."""
        if not len(self.tp):
            return None
        drawn = self.table.counts(self.table.drawn)
        thinning = metric(drawn.tp[None], drawn.fp[None]) - estimate
        return percentile_interval(estimate, np.clip(metric(self.tp, self.fp) - thinning, 0, 1))

    def roc_band(self) -> tuple[Floats, Floats, Floats]:
        """False positive rates, with the lower and upper limit of the sensitivity at each."""
        grid = np.linspace(0, 1, 101)
        curves = [
            np.interp(grid, fp / fp[-1], tp / tp[-1])
            for tp, fp in zip(self.tp, self.fp, strict=True)
        ]
        low, high = np.quantile(curves, TAILS, axis=0) if curves else (0 * grid, 0 * grid + 1)
        return grid, low, high
