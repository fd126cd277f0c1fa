"""One run of the boosting loop under one recipe, watched on the inner folds."""

from collections.abc import Generator
from dataclasses import replace
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..boosting.learner import Learner, Recipe, WeakLearner
from ..boosting.loop import Boosted, Ending, boost
from ..boosting.mixed import StumpsOrPairs
from ..boosting.pair_screen import PairScreen
from ..boosting.pairs import PairLearner
from ..boosting.tree import ON_HIGH, ON_LOW
from ..model.model import PlattScaling, Round
from .problem import Problem, needs_platt_scaling
from .records import Recorder

StopReason = Ending | Literal["no gain", "stopped"]

# The held-back rows are looked at each time the stage's rounds have grown by so much.
_LOSS_GROWTH = 1.06
_CALIBRATION_GROWTH = 1.5
_PATIENCE_GROWTH = 1.4
_LEAST_GAIN = 0.002  # of the log-loss
_NEGLIGIBLE_LOSS = 1e-4
_CLEAR_LEAD = 1.5  # standard errors
_LEAST_PAIR_GAIN = 0.003  # of the log-loss: on a large table, even a trifle is beyond doubt
_EARLY = 25  # rounds x learning rate: the main effects are then in outline
_HOPE = 2  # times what the latter half of its rounds gained: the most that a stage may yet gain


class Stage:
    def __init__(
        self, problem: Problem, recipe: Recipe, before: "Stage | None" = None, early: bool = False
    ) -> None:
        """It goes on from `before`, if that is given: from its best round, or from an early one."""
        self.problem, self.recipe, self.before = problem, recipe, before
        self.stop_reason: StopReason | None = None
        lanes, (columns, rows) = problem.lanes, problem.bins.codes.shape
        self.first = 0  # the rounds that are not its own
        self.best_scores: Floats = np.repeat(lanes.start[:, None], rows, axis=1)
        self.rounds: list[Round] = []
        self.losses: dict[int, float] = {}  # the inner folds' log-loss, by round
        self.calibration: list[PlattScaling] = []
        self.strengths = np.zeros((len(lanes.start), columns))  # each column's alphas, added up
        if before:
            best = before.best_round, before.best_scores
            self.first, self.best_scores = before._early if early else best
            self.rounds = before.rounds[: self.first]
            self.losses = {at: loss for at, loss in before.losses.items() if at <= self.first}
            self.calibration = [line for line in before.calibration if line.round < self.first]
            self._calibrate(self.best_scores, last=True)
        self._early: tuple[int, Floats] = self.first, self.best_scores

    @property
    def has_early_round(self) -> bool:
        return 0 < self._early[0] < self.best_round

    @property
    def best_round(self) -> int:
        """The round with the least log-loss on the inner folds, or else the last."""
        if not self.losses or self.stop_reason in ("target", "perfect"):
            return len(self.rounds)
        return min(self.losses, key=self.losses.__getitem__)

    @property
    def best_loss(self) -> float:
        return min(self.losses.values(), default=np.inf)

    def leads(self, other: "Stage") -> bool:
        """Whether this stage clearly beats the other on the inner folds."""
        held_back = self.problem.held_back
        assert held_back is not None
        return not other.rounds or held_back.lead(self.best_scores, other.best_scores) > _CLEAR_LEAD

    def justifies_pairs(self) -> bool:
        assert self.before is not None
        worthwhile = self.best_loss < (1 - _LEAST_PAIR_GAIN) * self.before.best_loss
        return worthwhile and self.leads(self.before)

    def run(self, to_beat: float = np.inf, enough: float = 0) -> Generator[Boosted, None, None]:
        """Train, but only until the log-loss is down to `enough`, or `to_beat` is out of reach."""
        problem, scores = self.problem, self.best_scores.copy()
        learner = self._learner()
        if learner is None:
            self.stop_reason = "no gain"
            return
        bound = self.rounds[-1].bound if self.rounds else None
        start_loss = problem.start_loss() if bound is None else np.array([bound])
        real_rows, lane = len(problem.dataset), np.arange(len(scores))
        recorder = Recorder(problem.features, problem.bins, real_rows, self.recipe, start_loss)
        loop = boost(problem.bins, problem.lanes, self.recipe, learner, scores, problem.train_error)
        try:
            while self.stop_reason is None:
                boosted = next(loop)
                self.rounds.append(recorder.record(boosted))
                gaps = np.abs(boosted.votes[:, ON_HIGH] - boosted.votes[:, ON_LOW])
                self.strengths[lane, boosted.trees.nodes[0].column] += gaps
                if self._note_loss(scores, last=False) and self._is_done(to_beat, enough):
                    self.stop_reason = "no gain"
                self._calibrate(scores, last=False)
                yield boosted
        except StopIteration as ended:
            self.stop_reason = ended.value
        finally:
            self.stop_reason = self.stop_reason or "stopped"
            if len(self.rounds) > self.first:
                self._note_loss(scores, last=True)
                self._calibrate(scores, last=True)

    def _learner(self) -> Learner | None:
        bins, lanes, rng = self.problem.bins, self.problem.lanes, self.problem.rng
        if self.before is None:
            return WeakLearner(bins, lanes, self.recipe, rng)
        screen = PairScreen(bins, lanes, self.before.strengths, rng)
        if not screen.left:
            return None
        draws = self.before.recipe.random_cuts
        stumps = replace(self.recipe, depth=1, random_cuts=draws, lazy=not draws)
        pairs = PairLearner(bins, lanes, self.recipe, screen, rng)
        return StumpsOrPairs(WeakLearner(bins, lanes, stumps, rng), pairs)

    def _note_loss(self, scores: Floats, last: bool) -> bool:
        """Whether this was a round to look at."""
        held_back, number = self.problem.held_back, len(self.rounds)
        if held_back is None or self.problem.method.rounds is not None:
            return False
        noted = next(reversed(self.losses), 0)
        if not last and number - self.first < (noted - self.first) * _LOSS_GROWTH:
            return False
        loss = held_back.loss(scores)
        if loss < self.best_loss:
            self.best_scores = scores.copy()
            if number * self.recipe.learning_rate <= _EARLY:
                self._early = number, self.best_scores
        self.losses[number] = loss
        return True

    def _is_done(self, to_beat: float, enough: float) -> bool:
        own, best = len(self.rounds) - self.first, self.best_loss

        def gain_since(rounds: float) -> float:
            earlier = (loss for at, loss in self.losses.items() if at <= self.first + rounds)
            return min(earlier, default=np.inf) - best

        patience = self.recipe.patience
        return own >= patience and (
            gain_since((own - patience) / _PATIENCE_GROWTH) < _LEAST_GAIN * best + _NEGLIGIBLE_LOSS
            or best < enough
            or best - _HOPE * gain_since(own / 2) > to_beat
        )

    def _calibrate(self, scores: Floats, last: bool) -> None:
        held_back, number = self.problem.held_back, len(self.rounds)
        if held_back is None or not needs_platt_scaling(self.problem.method):
            return
        noted = self.calibration[-1].round if self.calibration else 0
        due = number - self.first >= (noted - self.first) * _CALIBRATION_GROWTH
        if number > noted and (last or due):
            self.calibration.append(held_back.calibration(number, scores))
