"""Fitting one model to one set of rows. Nothing outside those rows has any say in it."""

from collections.abc import Generator
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..boosting.binning import bin_columns
from ..boosting.lanes import Lanes
from ..boosting.loop import Ending, boost
from ..boosting.rules import RULES
from ..boosting.threads import each
from ..model.features import describe, encode
from ..model.model import Model, PlattScaling, Round, boosted_classes, voted_classes
from ..model.sources import describe_sources
from ..progress import Progress, silent
from ..study import Study
from ..tables.dataset import Dataset
from .early_stopping import EarlyStopping, inner_folds
from .rebalance import Rows, rebalance
from .recipe import make_recipe
from .records import Recorder

StopReason = Ending | Literal["no gain", "stopped"]

# The held-back rows are looked at each time the rounds have grown by so much.
_LOSS_GROWTH = 1.06
_CALIBRATION_GROWTH = 1.5
_PATIENCE_GROWTH = 1.4
_PATIENCE_ROUNDS = 40
_TYPICAL_ROUNDS = 300


class Fit:
    def __init__(self, dataset: Dataset, study: Study, progress: Progress = silent) -> None:
        method = study.method
        self._dataset, self._method = dataset, method
        self._labels = dataset.labels.astype(np.min_scalar_type(len(dataset.outcome.classes)))
        self._total = total_weight(dataset)
        self._rng = np.random.default_rng([study.seed, 2])
        self._features = tuple(
            each(lambda column: describe(column, dataset.groups), dataset.predictors, len(dataset))
        )
        self._sources = describe_sources(dataset)
        # Early stopping on the log-loss calibrates every rule but the discrete one by itself.
        by_construction = method.rounds is None and RULES[method.rule].confident
        self._calibrates = method.rebalance != "none" or (method.calibrate and not by_construction)
        held = np.zeros((1, len(dataset)), dtype=bool)
        if self._calibrates or method.rounds is None:
            held = inner_folds(dataset, self._rng)

        real = Rows(
            columns=list(map(encode, self._features, dataset.predictors)),
            level_counts=[len(feature.levels) + feature.has_rare for feature in self._features],
            labels=dataset.labels,
            weights=~held * (1.0 if dataset.weights is None else dataset.weights),
        )
        rows = rebalance(real, study, self._rng)
        self._bins = bin_columns(rows.columns, rows.level_counts, method.thresholds, progress)
        self.recipe = make_recipe(method, dataset, early_stopping=bool(held.any()))
        self.inner_folds = held
        self._boosted = np.array(boosted_classes(len(dataset.outcome.classes)))
        self._lanes = self._make_lanes(rows)
        self._stopping = None
        if held.any():
            shift = self._base_scores(real) - self._base_scores(rows)
            self._stopping = EarlyStopping(dataset, held, shift, len(rows.labels))

        self._rounds: list[Round] = []
        self._calibration: list[PlattScaling] = []
        self.stop_reason: StopReason | None = None

    def rounds(self) -> Generator[Round, None, None]:
        """Train. `stop_reason` is set by the time this ends."""
        lanes = self._lanes
        recorder = Recorder(
            self._features, self._bins, len(self._dataset), self.recipe, self._start_loss()
        )
        loop = boost(self._bins, lanes, self.recipe, self._train_error, self._rng)
        scores = None
        try:
            while self.stop_reason is None:
                boosted = next(loop)
                scores = boosted.scores
                self._rounds.append(recorder.record(boosted))
                self._check_inner_folds(scores, last=False)
                yield self._rounds[-1]
        except StopIteration as ended:
            self.stop_reason = ended.value
        finally:
            self.stop_reason = self.stop_reason or "stopped"
            if scores is not None:
                self._check_inner_folds(scores, last=True)

    def share_done(self, round_number: int) -> float:
        """Only a guess, where the number of rounds is not known beforehand."""
        if self._method.rounds is None:
            return round_number / (round_number + _TYPICAL_ROUNDS)
        return round_number / self._method.rounds

    @property
    def auto_round(self) -> int:
        """The round that the held-back rows chose, or else the last."""
        chosen = self._method.rounds is None and self.stop_reason not in ("target", "perfect")
        if chosen and self._stopping and self._stopping.losses:
            return self._stopping.best_round
        return len(self._rounds)

    @property
    def inner_losses(self) -> dict[int, float]:
        return dict(self._stopping.losses) if self._stopping else {}

    def model(self) -> Model:
        """With every round so far, those past the automatic one too."""
        dataset = self._dataset
        counts = np.bincount(dataset.labels, dataset.weights, len(dataset.outcome.classes))
        return Model(
            features=self._features,
            outcome=dataset.outcome,
            rule=self._method.rule,
            learning_rate=self.recipe.learning_rate,
            base_rates=tuple((counts / counts.sum()).tolist()),
            start=tuple(self._lanes.start[: self._lanes.kept].tolist()),
            rounds=tuple(self._rounds),
            calibrated=self._stopping is not None and (self._calibrates or self._method.calibrate),
            calibration=tuple(self._calibration),
            transform=dataset.table.transform,
            sources=self._sources,
        )

    def _check_inner_folds(self, scores: Floats, last: bool) -> None:
        stopping, number = self._stopping, len(self._rounds)
        if stopping is None:
            return
        if self._method.rounds is None:
            noted = next(reversed(stopping.losses), 0)
            if last or number >= noted * _LOSS_GROWTH:
                stopping.note_loss(number, scores)
                if not last and stopping.has_levelled_off(
                    (number - _PATIENCE_ROUNDS) / _PATIENCE_GROWTH
                ):
                    self.stop_reason = "no gain"
        noted = self._calibration[-1].round if self._calibration else 0
        if self._calibrates and number > noted and (last or number >= noted * _CALIBRATION_GROWTH):
            self._calibration.append(stopping.calibration(number, scores))

    def _make_lanes(self, rows: Rows) -> Lanes:
        """Fold by fold, one lane a booster."""
        signs = np.where(rows.labels == self._boosted[:, None], 1.0, -1.0)
        start = self._base_scores(rows)
        # The textbook's vote starts from nothing, and so does any discrete one.
        if self._method.preset == "textbook" or not self.recipe.rule.confident:
            start[:] = 0
        return Lanes(
            signs=np.tile(signs, (len(rows.weights), 1)),
            case_weights=rows.weights.repeat(len(signs), axis=0),
            start=start,
            kept=len(signs),
        )

    def _base_scores(self, rows: Rows) -> Floats:
        """[lane]: half the log-odds of its class. Half a row a side keeps that finite."""
        classes = len(self._dataset.outcome.classes)
        counts = np.array([np.bincount(rows.labels, fold, classes) for fold in rows.weights])
        totals = counts.sum(axis=1, keepdims=True)
        half_row = 0.5 * totals / np.count_nonzero(rows.weights, axis=1, keepdims=True)
        own = counts[:, self._boosted]
        return np.asarray(0.5 * np.log((own + half_row) / (totals - own + half_row))).ravel()

    def _start_loss(self) -> Floats:
        lanes, kept = self._lanes, slice(self._lanes.kept)
        mean_sign = np.average(lanes.signs[kept], axis=1, weights=lanes.case_weights[kept])
        return np.asarray(np.cosh(lanes.start[kept]) - mean_sign * np.sinh(lanes.start[kept]))

    def _train_error(self, scores: Floats) -> float:
        return (
            vote_errors(scores[:, : len(self._dataset)], self._labels, self._dataset.weights)
            / self._total
        )


def vote_errors(scores: Floats, labels: Ints, weights: Floats | None) -> float:
    """The weight of the rows that the plain vote gets wrong. `scores` is [booster, row]."""
    wrong = voted_classes(scores) != labels
    return float(np.count_nonzero(wrong) if weights is None else weights[wrong].sum())


def total_weight(dataset: Dataset) -> float:
    return len(dataset) if dataset.weights is None else float(dataset.weights.sum())
