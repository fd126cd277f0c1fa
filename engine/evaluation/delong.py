"""The AUC's interval and the paired test of two AUCs, after DeLong and Obuchowski.

Scores are any finite numbers, [row] or [repeat, row].
"""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np

from ..arrays import Bools, Floats
from .counts import defined
from .cutoffs import CutoffTable
from .estimate import Estimate, Interval
from .sampling import Sampling, Z

INDEPENDENT = Sampling()
# Of the rarer class. On a hold-out with 15, plain DeLong covers a high AUC only 87 % of the time.
# A whole file always gets plain DeLong, so that the result can be checked against pROC.
ENOUGH_PATIENTS = 100


@dataclass(frozen=True)
class PairedTest:
    difference: float | None  # the first AUC less the second
    interval: Interval | None = None
    z: float | None = None
    p: float | None = None  # two-sided


def estimate_auc(scores: Floats, events: Bools, sampling: Sampling = INDEPENDENT) -> Estimate:
    """It has no value without both classes, and no interval without two patients of each."""
    table = CutoffTable.of(scores, events, sampling.weights)
    auc = table.auc
    patients = sampling.patients(events), sampling.patients(~events)
    if min(patients) < 2:
        return Estimate.of(auc)
    variance = sampling.variance(_influence(table, scores, events, sampling))
    plain = sampling.inflation == 1 and (sampling.whole_file or min(patients) >= ENOUGH_PATIENTS)
    if plain and variance > 1e-20:
        reach = Z * sqrt(variance)
        return Estimate.of(auc, (max(auc - reach, 0.0), min(auc + reach, 1.0)))
    # DeLong's variance is smallest just when a sample flatters the score, and vanishes for a
    # perfect or a constant one. A score interval, with Newcombe's variance as a floor, holds.
    rows = sampling.effective_rows(events), sampling.effective_rows(~events)
    sizes = rows if variance > 1e-20 else patients
    expected = _newcombe_variance(auc, *sizes)
    scale = sampling.inflation * (max(variance / expected, 1) if expected else 1)
    return Estimate.of(
        auc, (_score_limit(auc, 0, scale, sizes), _score_limit(auc, 1, scale, sizes))
    )


def paired_test(
    first: Floats, second: Floats, events: Bools, sampling: Sampling = INDEPENDENT
) -> PairedTest:
    """Both score the same rows. They need not have the same number of repeats."""
    tables = [CutoffTable.of(scores, events, sampling.weights) for scores in (first, second)]
    difference = tables[0].auc - tables[1].auc
    patients = sampling.patients(events), sampling.patients(~events)
    if min(patients) < 2:
        return PairedTest(defined(difference))
    a = _influence(tables[0], first, events, sampling)
    b = _influence(tables[1], second, events, sampling)
    repeats = np.arange(max(len(a), len(b)))
    variance = sampling.inflation * sampling.variance(a[repeats % len(a)] - b[repeats % len(b)])
    if variance < 1e-20:  # the same ranking, or nothing to estimate a variance from
        return PairedTest(difference) if difference else PairedTest(0.0, (0.0, 0.0), 0.0, 1.0)
    z, reach = difference / sqrt(variance), Z * sqrt(variance)
    interval = max(difference - reach, -1.0), min(difference + reach, 1.0)
    return PairedTest(difference, interval, z, erfc(abs(z) / sqrt(2)))


def _influence(table: CutoffTable, scores: Floats, events: Bools, sampling: Sampling) -> Floats:
    """[repeat, row]: each row's term in the error of the AUC of one repeat."""
    scores = np.atleast_2d(scores)
    # The share of the other class that a row is rightly ordered against; a tie counts one half.
    of_event = 1 - (table.fp[1:] + table.fp[:-1]) / (2 * table.others)
    of_other = (table.tp[1:] + table.tp[:-1]) / (2 * table.events)
    entries = np.empty(scores.size, dtype=np.intp)
    falling = np.argsort(scores, axis=None)[::-1]
    entries[falling] = np.searchsorted(-table.cutoffs[1:-1], -scores.ravel()[falling])
    placements = np.where(
        events, *(of[entries].reshape(scores.shape) for of in (of_event, of_other))
    )
    patients = sampling.patients(events), sampling.patients(~events)
    scales = [
        sqrt(count / (count - 1)) * len(scores) / rows
        for count, rows in zip(patients, (table.events, table.others), strict=True)
    ]
    return sampling.weighted((placements - table.auc) * np.where(events, *scales))


def _newcombe_variance(auc: float, events: float, others: float) -> float:
    """Hanley and McNeil's variance at a supposed AUC, in Newcombe's symmetric form."""
    spread = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (1 + ((events + others) / 2 - 1) * spread) / events / others


def _score_limit(auc: float, end: float, scale: float, sizes: tuple[float, float]) -> float:
    """The supposed AUC nearest to `end` that would not make the observed one a surprise."""
    inside, outside = auc, end
    for _ in range(50):
        middle = (inside + outside) / 2
        if (middle - auc) ** 2 <= Z**2 * scale * _newcombe_variance(middle, *sizes):
            inside = middle
        else:
            outside = middle
    return inside
