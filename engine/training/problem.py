"""One set of training rows, made ready to be boosted: its bins, its inner folds and their lanes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..boosting.binning import Bins, bin_columns
from ..boosting.lanes import Lanes
from ..boosting.rules import RULES
from ..boosting.threads import each
from ..model.features import describe, encode
from ..model.model import Feature, boosted_classes, voted_classes
from ..progress import Progress
from ..study import Method, Study
from ..tables.dataset import Dataset
from .early_stopping import HeldBack, inner_folds
from .rebalance import Rows, rebalance
from .steering import Steering


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    method: Method
    features: tuple[Feature, ...]  # of the kept model, and of the first so many columns of `bins`
    bins: Bins
    lanes: Lanes
    inner_folds: Bools  # [fold, row]: the rows that it holds back
    held_back: HeldBack | None
    rng: np.random.Generator

    def among(self, chosen: list[list[int]]) -> "Problem":
        """The same problem, with each fold held to its own columns: `chosen` is [fold][column]."""
        kept = sorted(chosen[0])
        columns = np.array(kept + sorted(set().union(*chosen).difference(kept)))
        allowed = np.array([np.isin(columns, own) for own in chosen])
        return replace(
            self,
            dataset=replace(
                self.dataset, predictors=tuple(self.dataset.predictors[k] for k in kept)
            ),
            features=tuple(self.features[k] for k in kept),
            bins=self.bins.take(columns),
            lanes=replace(self.lanes, allowed=allowed.repeat(self.lanes.kept, axis=0)),
        )

    def start_loss(self) -> Floats:
        """[booster]: the exponential loss before the first round."""
        lanes, kept = self.lanes, slice(self.lanes.kept)
        mean_sign = np.average(lanes.signs[kept], axis=1, weights=lanes.case_weights[kept])
        return np.asarray(np.cosh(lanes.start[kept]) - mean_sign * np.sinh(lanes.start[kept]))

    def train_error(self, scores: Floats) -> float:
        real = scores[:, : len(self.dataset)]
        return vote_errors(real, self._labels, self.dataset.weights) / self._total

    @cached_property
    def _labels(self) -> Ints:
        return self.dataset.labels.astype(np.min_scalar_type(len(self.dataset.outcome.classes)))

    @cached_property
    def _total(self) -> float:
        return total_weight(self.dataset)


def prepare(dataset: Dataset, study: Study, steering: Steering, progress: Progress) -> Problem:
    method, rng = study.method, np.random.default_rng([study.seed, 2])

    def feature_of(at: int) -> Feature:
        feature = describe(dataset.predictors[at], dataset.groups, steering.orders.get(at, ()))
        return steering.marked(feature, at)

    features = each(feature_of, range(len(dataset.predictors)), len(dataset))
    held = np.zeros((1, len(dataset)), dtype=bool)
    if needs_platt_scaling(method) or method.rounds is None:
        held = inner_folds(dataset, rng)
    real = Rows(
        columns=list(map(encode, features, dataset.predictors)),
        level_counts=[len(feature.levels) + feature.has_rare for feature in features],
        labels=dataset.labels,
        weights=~held * (1.0 if dataset.weights is None else dataset.weights),
    )
    rows = rebalance(real, study, rng)
    bins = bin_columns(rows.columns, rows.level_counts, method.thresholds, progress)
    if (directions := steering.directions) is not None:
        bins = replace(bins, directions=directions, unordered=bins.unordered & (directions == 0))
    classes, held_back = len(dataset.outcome.classes), None
    if held.any():
        shift = _base_scores(real, classes) - _base_scores(rows, classes)
        held_back = HeldBack(dataset, held, shift, len(rows.labels))
    lanes = _lanes(rows, classes, method)
    return Problem(dataset, method, tuple(features), bins, lanes, held, held_back, rng)


def needs_platt_scaling(method: Method) -> bool:
    """Early stopping on the log-loss nearly calibrates every rule but the discrete one."""
    by_construction = method.rounds is None and RULES[method.rule].confident
    return method.rebalance != "none" or (method.calibrate and not by_construction)


def vote_errors(scores: Floats, labels: Ints, weights: Floats | None) -> float:
    """The weight of the rows that the plain vote gets wrong. `scores` is [booster, row]."""
    wrong = voted_classes(scores) != labels
    return float(np.count_nonzero(wrong) if weights is None else weights[wrong].sum())


def total_weight(dataset: Dataset) -> float:
    return len(dataset) if dataset.weights is None else float(dataset.weights.sum())


def _lanes(rows: Rows, classes: int, method: Method) -> Lanes:
    """Fold by fold, one lane a booster."""
    signs = np.where(rows.labels == np.array(boosted_classes(classes))[:, None], 1.0, -1.0)
    start = _base_scores(rows, classes)
    # The textbook's vote starts from nothing, and so does any discrete one.
    if method.preset == "textbook" or not RULES[method.rule].confident:
        start[:] = 0
    return Lanes(
        signs=np.tile(signs, (len(rows.weights), 1)),
        case_weights=rows.weights.repeat(len(signs), axis=0),
        start=start,
        kept=len(signs),
    )


def _base_scores(rows: Rows, classes: int) -> Floats:
    """[lane]: half the log-odds of its class. Half a row a side keeps that finite."""
    counts = np.array([np.bincount(rows.labels, fold, classes) for fold in rows.weights])
    totals = counts.sum(axis=1, keepdims=True)
    half_row = 0.5 * totals / np.count_nonzero(rows.weights, axis=1, keepdims=True)
    own = counts[:, boosted_classes(classes)]
    return np.asarray(0.5 * np.log((own + half_row) / (totals - own + half_row))).ravel()
