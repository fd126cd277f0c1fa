"""A run, as it stands at one moment: the kept model and what judges it."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..evaluation.judged import Judged
from ..language import tr
from ..model.model import Model
from ..model.scoring import Scorer
from ..study import Study
from ..tables.cohort import Cohort
from ..tables.dataset import Dataset
from .fit import StopReason
from .plan import FoldRows, Plan


@dataclass(frozen=True, eq=False)
class Fold:
    """A fold's own model, ready to score the rows that it held out."""

    part: FoldRows
    scorer: Scorer
    auto_round: int

    def model_at(self, round_number: int | None) -> Model:
        return self.scorer.model.at(self.auto_round if round_number is None else round_number)


@dataclass(frozen=True, eq=False)
class Run:
    """A round of None is Auto: each model stands at the round that it chose for itself."""

    study: Study
    cohort: Cohort
    plan: Plan
    training: Dataset  # the rows that the kept model learnt from
    model: Model  # with every round so far, those past the automatic one too
    auto_round: int
    stop_reason: StopReason | None  # None while the kept model is still learning
    inner_losses: dict[int, float]  # by round: the log-loss that chose the automatic round
    test_errors: Floats = field(default_factory=lambda: np.empty(0))  # by round, of the vote
    folds: tuple[Fold, ...] = ()  # all of them, or none: part of a validation gives no headline
    finished: bool = False
    judged_scorer: Scorer | None = None  # the kept model on the judged rows, if it is judged itself
    training_scorer: Scorer | None = None  # the kept model on its own rows

    def model_at(self, round_number: int | None) -> Model:
        return self.model.at(self.auto_round if round_number is None else round_number)

    def judged_at(self, round_number: int | None) -> Judged | None:
        """The held-out risks, or None if no rows judge this run (yet)."""
        plan, model = self.plan, self.model_at(round_number)
        if plan.judged_on is None or (not self.folds and self.judged_scorer is None):
            return None
        repeats = max((fold.part.repeat for fold in self.folds), default=0) + 1
        folds = np.zeros((repeats, len(plan.judged)), dtype=np.intp)
        if self.judged_scorer is not None:
            risks = self.judged_scorer.risks(len(model.rounds))[None]
        else:
            risks = np.empty((*folds.shape, len(model.base_rates)))
            for fold in self.folds:
                rows = fold.part.repeat, plan.judged.searchsorted(fold.part.judged)
                risks[rows] = fold.scorer.risks(len(fold.model_at(round_number).rounds))
                folds[rows] = fold.part.number
        return Judged(
            dataset=plan.judged_on,
            rows=plan.judged,
            risks=risks,
            folds=folds,
            base_rates=np.array(model.base_rates),
            description=plan.description,
            refitted=bool(self.folds),
            calibrated=model.calibrated,
            exploratory=self.is_exploratory(round_number),
        )

    def training_at(self, round_number: int | None) -> Judged:
        """The kept model's risks for its own rows. They flatter it."""
        model, rows = self.model_at(round_number), len(self.training)
        scorer = self.training_scorer or Scorer(model, self.training.predictors)
        return Judged(
            dataset=self.training,
            rows=np.arange(rows),
            risks=scorer.risks(len(model.rounds))[None],
            folds=np.zeros((1, rows), dtype=np.intp),
            base_rates=np.array(model.base_rates),
            description=tr("the {rows:,} training rows").format(rows=rows),
            held_out=False,
            calibrated=model.calibrated,
        )

    def is_exploratory(self, round_number: int | None) -> bool:
        """Whether the round was picked while the judged rows were on show."""
        return round_number is not None or self.stop_reason == "stopped"

    @property
    def notes(self) -> tuple[str, ...]:
        """What was noticed about the data and the validation."""
        notes = [*self.cohort.notes, *self.plan.notes]
        if self.cohort.suspects:
            note = tr("Still in the model, and perhaps known only afterwards: {names}.")
            notes.append(note.format(names=", ".join(self.cohort.suspects)))
        if untrained := len(self.study.data.untrained_rows):
            note = tr("{count:,} suspect rows were left out of training, and are still judged.")
            if self.plan.parts:
                note = tr(
                    "The kept model leaves out {count:,} suspect rows. The folds do not, so the "
                    "figures do not show what that changes: a hold-out or a test file would."
                )
            notes.append(note.format(count=untrained))
        return tuple(notes)

    @property
    def stop_text(self) -> str:
        """Why training ended, in words."""
        if self.stop_reason is None:
            return ""
        texts: dict[StopReason, str] = {
            "rounds": tr("Round {rounds:,} was the last that the settings allow."),
            "target": tr("The training error reached its target at round {rounds:,}."),
            "chance": tr("After round {rounds:,} no rule was better than chance."),
            "perfect": tr("The rule of round {rounds:,} made no mistakes."),
            "no gain": tr("Further rounds no longer helped on rows held back from training."),
            "stopped": tr("Stopped by hand after round {rounds:,}."),
        }
        text = texts[self.stop_reason].format(rounds=len(self.model.rounds))
        if self.auto_round < len(self.model.rounds):
            text += " " + tr("Round {best:,} was the best.").format(best=self.auto_round)
        return text
