"""Inner folds: training rows held back to choose the number of rounds and to calibrate."""

import numpy as np

from ..arrays import Bools, Floats
from ..evaluation.logistic import fit_line
from ..evaluation.splits import deal_folds, hold_out, most_folds
from ..model.model import PlattScaling, boosted_classes, class_risks
from ..tables.dataset import Dataset

FOLDS = 5
_ONE_SPLIT_FROM = 1_000  # rows outside the largest class: a fifth of them is then enough
_WORTH_SAVING = 20_000  # rows x boosters
_NO_REFIT_FROM = 200_000  # rows: setting a few aside then costs no accuracy, and halves the work
_SET_ASIDE = 0.05
_LEAST_GAIN = 0.002  # of the log-loss
_NEGLIGIBLE_LOSS = 1e-4
_LEAST_SLOPE = 0.01  # a model of noise is flattened, never turned round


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


class EarlyStopping:
    """Watches the scores of the held-back rows as the rounds go by."""

    def __init__(self, dataset: Dataset, held: Bools, shift: Floats, width: int) -> None:
        """`shift` [lane] undoes rebalancing, and `width` is the length of a lane."""
        fold, rows = np.nonzero(held)
        self._boosted = boosted_classes(len(dataset.outcome.classes))
        lanes = fold * len(self._boosted) + np.arange(len(self._boosted))[:, None]
        self._cells = lanes * width + rows  # [booster, held-back row]
        self._shift = shift[lanes]
        self._labels = dataset.labels[rows]
        self._weights = None if dataset.weights is None else dataset.weights[rows]
        self.losses: dict[int, float] = {}  # the log-loss, by round

    def note_loss(self, round_number: int, scores: Floats) -> None:
        risks = class_risks(2 * (scores.take(self._cells) + self._shift))
        own = np.maximum(risks[np.arange(len(risks)), self._labels], 1e-15)
        self.losses[round_number] = -float(np.average(np.log(own), weights=self._weights))

    @property
    def best_round(self) -> int:
        return min(self.losses, key=self.losses.__getitem__)

    def has_levelled_off(self, since: float) -> bool:
        """Whether the rounds after this one brought no gain worth having."""
        earlier = [loss for number, loss in self.losses.items() if number <= since]
        best = min(self.losses.values())
        return bool(earlier) and min(earlier) - best < _LEAST_GAIN * best + _NEGLIGIBLE_LOSS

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
        return _LEAST_SLOPE, float(np.log(rate / (1 - rate)) - _LEAST_SLOPE * log_odds.mean())
