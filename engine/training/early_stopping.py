"""Inner folds: training rows held back to choose among models and to calibrate."""

import numpy as np

from ..arrays import Bools, Floats
from ..evaluation.logistic import expit, fit_line, logit
from ..evaluation.splits import deal_folds, hold_out, most_folds
from ..model.model import PlattScaling, boosted_classes, class_risks
from ..tables.dataset import Dataset

FOLDS = 5
_ONE_SPLIT_FROM = 1_000  # rows outside the largest class: a fifth of them is then enough
_WORTH_SAVING = 20_000  # rows x boosters
_NO_REFIT_FROM = 200_000  # rows: setting a few aside then costs no accuracy, and halves the work
_SET_ASIDE = 0.05
_LEAST_SLOPE = 0.01  # a model of noise is flattened, never turned round
_USUAL_SLOPE, _SLOPE_SPREAD = 1.07, 0.1  # of an early-stopped model, from table to table


def inner_folds(dataset: Dataset, rng: np.random.Generator) -> Bools:
    """[fold, row]: the rows that it holds back. Fold 0 is the kept model's."""
    labels, groups = dataset.labels, dataset.groups
    nothing = np.zeros((1, len(dataset)), dtype=bool)
    folds = min(FOLDS, most_folds(labels, groups))
    if folds < 2:
        return nothing
    scarce = len(dataset) - np.bincount(labels).max()
    if len(dataset) >= _NO_REFIT_FROM and scarce * _SET_ASIDE >= _ONE_SPLIT_FROM / FOLDS:
        return hold_out(labels, groups, _SET_ASIDE, rng)[None]
    fold = deal_folds(labels, groups, folds, rng)
    work = len(dataset) * len(boosted_classes(len(dataset.outcome.classes)))
    used = 1 if scarce >= _ONE_SPLIT_FROM and work >= _WORTH_SAVING else folds
    return np.concatenate([nothing, fold == np.arange(used)[:, None]])


class HeldBack:
    """The rows that the inner folds hold back. `scores` are always [lane, row], of every row."""

    def __init__(self, dataset: Dataset, held: Bools, shift: Floats, width: int) -> None:
        """`shift` [lane] undoes rebalancing, and `width` is the length of a lane."""
        fold, rows = np.nonzero(held)
        self._boosted = boosted_classes(len(dataset.outcome.classes))
        lanes = fold * len(self._boosted) + np.arange(len(self._boosted))[:, None]
        self._cells = lanes * width + rows  # [booster, held-back row]
        self._shift = shift[lanes]
        self._labels = dataset.labels[rows]
        self._weights = None if dataset.weights is None else dataset.weights[rows]
        self._patients = None if dataset.groups is None else dataset.groups[rows]

    def loss(self, scores: Floats) -> float:
        return float(np.average(self._losses(scores), weights=self._weights))

    def lead(self, scores: Floats, other: Floats) -> float:
        """By how many standard errors `scores` have the lower log-loss, patient by patient."""
        gains = self._losses(other) - self._losses(scores)
        weights = np.ones(len(gains)) if self._weights is None else self._weights
        total = float(np.sum(gains * weights))
        deviations = (gains - total / weights.sum()) * weights
        if self._patients is not None:
            deviations = np.bincount(self._patients, deviations).astype(np.float64)
        return total / max(float(np.sqrt(np.sum(deviations**2))), 1e-300)

    def slope_correction(self, round_number: int, scores: Floats) -> PlattScaling:
        """For a model that was stopped early, and so is a little too cautious.

        A few rows give a noisy slope, so it is drawn towards the usual one by its precision.
        """
        slopes, intercepts = [], []
        for label, held in zip(self._boosted, 2 * scores.take(self._cells), strict=True):
            weights = np.ones(len(held)) if self._weights is None else self._weights
            weights, risks = weights / weights.mean(), expit(held)
            curvature = weights * risks * (1 - risks) + 1e-300
            centre = float(np.average(held, weights=curvature))
            # One Newton step from a slope of 1, about the point that leaves the mean risk alone.
            gradient = np.sum(weights * ((self._labels == label) - risks) * (held - centre))
            precision, prior = np.sum(curvature * (held - centre) ** 2), _SLOPE_SPREAD**-2
            step = float((gradient + prior * (_USUAL_SLOPE - 1)) / (precision + prior))
            slopes.append(max(1 + step, _LEAST_SLOPE))
            intercepts.append((1 - slopes[-1]) * centre)
        return PlattScaling(round_number, tuple(slopes), tuple(intercepts))

    def _losses(self, scores: Floats) -> Floats:
        risks = class_risks(2 * (scores.take(self._cells) + self._shift))
        return -np.log(np.maximum(risks[np.arange(len(risks)), self._labels], 1e-15))

    def calibration(self, round_number: int, scores: Floats) -> PlattScaling:
        lines = [
            self._line(2 * held, self._labels == label)
            for label, held in zip(self._boosted, scores.take(self._cells), strict=True)
        ]
        slopes, intercepts = zip(*lines, strict=True)
        return PlattScaling(round_number, slopes, intercepts)

    def _line(self, log_odds: Floats, event: Bools) -> tuple[float, float]:
        # Platt's targets stop short of 0 and 1, so that a few separable rows promise no certainty.
        events = np.count_nonzero(event)
        target = np.where(event, (events + 1) / (events + 2), 1 / (len(event) - events + 2))
        slope, intercept = fit_line(log_odds, target, self._weights)
        if slope >= _LEAST_SLOPE:
            return slope, intercept
        rate = np.average(target, weights=self._weights)
        return _LEAST_SLOPE, float(logit(rate) - _LEAST_SLOPE * log_odds.mean())
