"""Which predictors of a new file differ from those that the model learnt from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from ..arrays import Floats
from ..language import tr
from ..model.applying.flags import feature_flags
from ..model.features import encode, matching
from ..model.model import Feature, Model, Split
from ..model.scoring import Scorer
from ..progress import Progress, silent
from ..tables.table import Column

NOTABLE_GAP = 0.1
FALSE_ALARMS = 0.05  # the chance that any predictor of an unshifted file is marked
MOST_ROWS = 20_000  # a random sample of so many tells a share to within one point


@dataclass(frozen=True)
class Shift:
    feature: Feature
    gap: float  # the largest difference found in the share of rows with some values
    notable: bool  # large, and beyond chance
    before: Floats | None  # a sample of the encoded training values, if they are at hand
    now: Floats


def find_shifts(
    model: Model,
    columns: Sequence[Column],
    training: Sequence[Column] | int,
    progress: Progress = silent,
) -> list[Shift]:
    """The largest first. `training` is the training columns, or else only their number of rows."""
    new = _sampled(matching(model.features, columns))
    if isinstance(training, int):
        old, old_rows, scorer = None, training, Scorer(model, new)
        splits = _first_splits(model)
    else:
        old = _sampled(matching(model.features, training))
        old_rows = len(old[0].values)
    # Kolmogorov and Smirnov's limit, shared among the predictors.
    sizes = 1 / old_rows + 1 / len(new[0].values)
    limit = max(NOTABLE_GAP, sqrt(sizes * log(2 * len(new) / FALSE_ALARMS) / 2))
    shifts = []
    for at, feature in enumerate(model.features):
        progress(tr("Looking for shifted predictors"), at / len(new))
        values = encode(feature, new[at])
        if old is None:
            gaps = [_gap_at(split, scorer) for split in splits[at].values()]
            gap, trained = max([_unmet_share(feature, new[at]), *gaps]), None
        else:
            trained = encode(feature, old[at])
            gap = _gap(feature, trained, values)
        shifts.append(Shift(feature, gap, gap >= limit, trained, values))
    return sorted(shifts, key=lambda shift: -shift.gap)


def _sampled(columns: list[Column]) -> list[Column]:
    rows = len(columns[0].values)
    if rows <= MOST_ROWS:
        return columns
    chosen = np.sort(np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False))
    return [column.take(chosen) for column in columns]


def _gap(feature: Feature, old: Floats, new: Floats) -> float:
    """In the share that is blank, that has one category, or that is at most some number."""
    cuts = np.unique(np.concatenate([old, new]))  # blank sorts last
    gaps = np.subtract(*(np.sort(one).searchsorted(cuts, "right") / len(one) for one in (old, new)))
    if feature.kind == "category":
        gaps = np.diff(gaps, prepend=0)
    return float(np.abs(gaps).max())


def _first_splits(model: Model) -> dict[int, dict[object, Split]]:
    """By feature, one split for each cut that all training rows went through."""
    splits: dict[int, dict[object, Split]] = defaultdict(dict)
    for done in model.rounds:
        for step in done.steps:
            splits[step.tree.feature].setdefault((step.tree.threshold, step.tree.levels), step.tree)
    return splits


def _gap_at(split: Split, scorer: Scorer) -> float:
    """A split holds its mean vote in training. So many rows must change branch to move it."""
    low, high = (side.mean if isinstance(side, Split) else side for side in (split.low, split.high))
    votes = np.array([split.missing, low, high, split.mean])
    moved = abs(votes.take(scorer.branches(split)).mean() - split.mean)
    return float(moved / np.ptp(votes)) if np.ptp(votes) > 1e-9 else 0.0


def _unmet_share(feature: Feature, column: Column) -> float:
    """Of rows with values that training cannot have had. Rare categories it may have had."""
    flagged = sum(float(rows.mean()) for _, rows in feature_flags(feature, column))
    if feature.has_rare:
        flagged -= float(np.mean(encode(feature, column) == len(feature.levels)))
    return flagged
