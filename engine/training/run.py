"""A run: the kept model, its folds, and all that was decided on the way to them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..boosting.learner import Recipe
from ..evaluation.estimate import Estimate
from ..evaluation.predictions import Predictions
from ..language import tr
from ..model.model import Model
from ..model.scoring import Scorer
from ..study import Study
from ..tables.cohort import Cohort
from ..tables.dataset import Dataset
from .plan import FoldRows, Plan
from .stage import StopReason


@dataclass(frozen=True, eq=False)
class Fold:
    """One fold of a cross-validation, with the model that it trained."""

    rows: FoldRows
    model: Model
    auto_round: int

    def model_at(self, round_number: int | None) -> Model:
        return self.model.at(self.auto_round if round_number is None else round_number)


@dataclass(frozen=True, eq=False)
class Refit:
    """The method's model for one bootstrap sample. It has only the features that it uses."""

    model: Model
    auto_round: int

    def model_at(self, round_number: int | None) -> Model:
        return self.model.at(self.auto_round if round_number is None else round_number)


@dataclass(frozen=True)
class SizePoint:
    """How the method is validated when it may have at most so many predictors."""

    predictors: int
    auc: Estimate


@dataclass(frozen=True, eq=False)
class Run:
    """A round of None is Auto: each model stands at the round that it chose for itself."""

    study: Study
    cohort: Cohort
    plan: Plan
    training: Dataset  # the rows that the kept model learnt from
    recipe: Recipe  # the method, with every automatic choice made
    inner_folds: Bools  # [fold, training row]: held back for early stopping and calibration
    model: Model  # with every round so far, those past the automatic one too
    auto_round: int
    stop_reason: StopReason | None  # None while the kept model is still learning
    inner_losses: dict[int, float]  # by round: the log-loss that chose the automatic round
    test_errors: Floats = field(default_factory=lambda: np.empty(0))  # by round, of the vote
    folds: tuple[Fold, ...] = ()  # all of them, or none: part of a validation gives no headline
    finished: bool = False
    pairs: tuple[int, Recipe] | None = None  # after how many rounds they begin, and their recipe
    # Worked out on request.
    refits: tuple[Refit, ...] = ()
    size_curve: tuple[SizePoint, ...] = ()

    def model_at(self, round_number: int | None) -> Model:
        return self.model.at(self.auto_round if round_number is None else round_number)

    @property
    def met_in_training(self) -> Dataset:
        """With the patients lost to follow-up, who had a say only in the others' weights."""
        dataset = self.cohort.dataset
        if dataset is None or dataset.follow_up is None:
            return self.training
        return rows_of(dataset, np.flatnonzero(self.plan.training))

    @cached_property
    def training_scorer(self) -> Scorer:
        return Scorer(self.model, self.training.predictors)

    @cached_property
    def _validators(self) -> list[tuple[Fold, Scorer]]:
        """Each model that is validated, on its validation rows. A hold-out is a single fold."""
        plan, dataset = self.plan, self.plan.validation_set
        if dataset is None:
            return []
        kept = Fold(FoldRows(plan.training, plan.validation, 0, 0), self.model, self.auto_round)
        return [
            (fold, Scorer(fold.model, rows_of(dataset, fold.rows.validation).predictors))
            for fold in (self.folds if plan.folds else [kept])
        ]

    def validation_at(self, round_number: int | None) -> Predictions | None:
        """The held-out risks, or None if this run is not validated (yet)."""
        plan, validators = self.plan, self._validators
        if plan.validation_set is None or not validators:
            return None
        repeats = max(fold.rows.repeat for fold, _ in validators) + 1
        folds = np.zeros((repeats, len(plan.validation)), dtype=np.intp)
        risks = np.empty((*folds.shape, len(self.model.base_rates)))
        for fold, scorer in validators:
            entries = (
                plan.validation.searchsorted(fold.rows.validation) if plan.folds else slice(None)
            )
            risks[fold.rows.repeat, entries] = scorer.risks(len(fold.model_at(round_number).rounds))
            folds[fold.rows.repeat, entries] = fold.rows.number
        return Predictions(
            dataset=plan.validation_set,
            rows=plan.validation,
            risks=risks,
            folds=folds,
            base_rates=np.array(self.model.base_rates),
            description=plan.description,
            refitted=bool(self.folds),
            calibrated=self.model.calibrated,
            exploratory=self.is_exploratory(round_number),
        )

    def training_at(self, round_number: int | None) -> Predictions:
        """The kept model's risks for its own rows. They flatter it."""
        model, rows = self.model_at(round_number), len(self.training)
        return Predictions(
            dataset=self.training,
            rows=np.arange(rows),
            risks=self.training_scorer.risks(len(model.rounds))[None],
            folds=np.zeros((1, rows), dtype=np.intp),
            base_rates=np.array(model.base_rates),
            description=tr("the {rows:,} training rows").format(rows=rows),
            held_out=False,
            calibrated=model.calibrated,
        )

    def is_exploratory(self, round_number: int | None) -> bool:
        """Whether the round was picked while the validation rows were on show."""
        return round_number is not None or self.stop_reason == "stopped"


def recipe_at(round_number: int, recipe: Recipe, pairs: tuple[int, Recipe] | None) -> Recipe:
    """The recipe of one round, with the learning rate that the round had.

    `pairs` is the round after which pairs begin, and their recipe.
    """
    first, recipe = pairs if pairs and round_number > pairs[0] else (0, recipe)
    return replace(recipe, learning_rate=recipe.rate_at(max(round_number - first - 1, 0)))


def rows_of(dataset: Dataset, rows: Ints) -> Dataset:
    """The dataset at these ascending positions. Nothing is copied if they are all of them."""
    return dataset if len(rows) == len(dataset) else dataset.take(rows)
