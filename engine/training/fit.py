"""Fitting one model to one set of rows. Nothing outside those rows has any say in it."""

from collections.abc import Generator, Iterator
from contextlib import closing

import numpy as np

from ..boosting.learner import Recipe
from ..language import tr
from ..model.model import Model, PlattScaling, Round
from ..model.sources import describe_sources
from ..progress import Progress, silent
from ..study import Study
from ..tables.dataset import Dataset
from .problem import needs_platt_scaling, prepare
from .recipe import pair_recipe, stump_recipes
from .selection import choose_predictors
from .stage import Stage, StopReason
from .steering import steering_of

_TYPICAL_ROUNDS = 400
# Of the log-loss.
_LEAST_CUTTING_GAIN = 0.005  # a trial that cannot gain this much is given up
_LARGE_PAIR_GAIN = 0.08


class Fit:
    """Stumps first, by the better way of cutting, and then pairs if they clearly help."""

    def __init__(self, dataset: Dataset, study: Study, progress: Progress = silent) -> None:
        steering, most = steering_of(study.method, dataset), study.method.max_predictors
        problem = prepare(dataset, study, steering, progress)
        if most is not None and most < len(problem.features):
            problem = problem.among(choose_predictors(problem, most, steering.forced, progress))
        self._problem, self._sources = problem, describe_sources(problem.dataset)
        first, *self._other_recipes = stump_recipes(problem)
        self._kept = Stage(problem, first)  # the best so far
        self.inner_folds = problem.inner_folds
        self.doing = tr("Training")
        self.stop_reason: StopReason | None = None

    def rounds(self) -> Generator[Round, None, None]:
        """Train, yielding every round that is tried. `stop_reason` is set by the time this ends.

        A trial that wins takes the place of rounds that `model` held before.
        """
        try:
            yield from _rounds_of(self._kept)
            yield from self._try_other_cuts()
            yield from self._try_pairs()
            self.stop_reason = self._kept.stop_reason
        finally:
            self.stop_reason = self.stop_reason or "stopped"

    def _try_other_cuts(self) -> Iterator[Round]:
        for recipe in self._other_recipes:
            self.doing = tr("Trying another way of cutting")
            trial = Stage(self._problem, recipe)
            yield from _rounds_of(trial, to_beat=(1 - _LEAST_CUTTING_GAIN) * self._kept.best_loss)
            if trial.leads(self._kept):
                self._kept = trial

    def _try_pairs(self) -> Iterator[Round]:
        recipe, stumps = pair_recipe(self._problem), self._kept
        if recipe is None or not stumps.rounds:
            return
        self.doing = tr("Trying pairs of predictors")
        trial = Stage(self._problem, recipe, before=stumps)
        large_gain = (1 - _LARGE_PAIR_GAIN) * stumps.best_loss * stumps.has_early_round
        yield from _rounds_of(trial, enough=large_gain)
        if not trial.justifies_pairs():
            return
        self._kept = trial
        if trial.best_loss < large_gain:
            # The later stumps strained to do the pairs' work, so the pairs do better without them.
            trial = Stage(self._problem, recipe, before=stumps, early=True)
            yield from _rounds_of(trial)
            if trial.best_loss < self._kept.best_loss:
                self._kept = trial

    def share_done(self, rounds_tried: int) -> float:
        """Progress from 0 to 1. It is a guess if the number of rounds is not set beforehand."""
        limit = self._problem.method.rounds
        return rounds_tried / (limit or rounds_tried + _TYPICAL_ROUNDS)

    @property
    def recipe(self) -> Recipe:
        """The recipe of the rounds before any pairs: the stumps, or trees of a set depth."""
        return (self._kept.before or self._kept).recipe

    @property
    def pairs(self) -> tuple[int, Recipe] | None:
        """After how many rounds the pairs begin, and their recipe."""
        return (self._kept.first, self._kept.recipe) if self._kept.before else None

    @property
    def auto_round(self) -> int:
        return self._kept.best_round

    @property
    def inner_losses(self) -> dict[int, float]:
        return dict(self._kept.losses)

    def model(self) -> Model:
        """With every round so far, those past the automatic one too."""
        problem = self._problem
        dataset, method = problem.dataset, problem.method
        counts = np.bincount(dataset.labels, dataset.weights, len(dataset.outcome.classes))
        wanted = method.calibrate or needs_platt_scaling(method)
        return Model(
            features=problem.features,
            outcome=dataset.outcome,
            rule=method.rule,
            learning_rate=self.recipe.learning_rate,
            base_rates=tuple((counts / counts.sum()).tolist()),
            start=tuple(problem.lanes.start[: problem.lanes.kept].tolist()),
            rounds=tuple(self._kept.rounds),
            calibrated=wanted and problem.held_back is not None,
            calibration=self._calibration(),
            transform=dataset.table.transform,
            sources=self._sources,
        )

    def _calibration(self) -> tuple[PlattScaling, ...]:
        kept, method, held_back = self._kept, self._problem.method, self._problem.held_back
        corrects = method.calibrate and method.fit_slope and not needs_platt_scaling(method)
        if corrects and held_back and self.stop_reason in ("no gain", "rounds", "chance"):
            return (held_back.slope_correction(kept.best_round, kept.best_scores),)
        return tuple(kept.calibration)


def _rounds_of(stage: Stage, to_beat: float = np.inf, enough: float = 0) -> Iterator[Round]:
    with closing(stage.run(to_beat, enough)) as boosting:
        for _ in boosting:
            yield stage.rounds[-1]
