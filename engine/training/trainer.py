"""Carrying out a study. The window and the command line both come through here."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..language import tr
from ..model.model import Model, Round
from ..model.scoring import Scorer
from ..progress import Progress, Stopped, silent
from ..study import Study
from ..tables.cohort import Cohort
from ..tables.dataset import Dataset
from ..tables.follow_up.outcome import weighted_for_loss
from .fit import Fit
from .plan import Plan, make_plan
from .problem import vote_errors
from .relabel import relabelled
from .run import Fold, Run, rows_of

_SECONDS_BETWEEN_SNAPSHOTS = 0.1


def train(cohort: Cohort, study: Study, progress: Progress = silent) -> Iterator[Run]:
    """Yield snapshots of the run as it grows. After a Stop, the last has the rounds so far."""
    if cohort.names != study.names:
        cohort = relabelled(cohort, study.names)
    dataset = cohort.dataset
    if dataset is None:
        raise InputError(cohort.problem)
    plan = make_plan(dataset, cohort.test, study)
    fits = 1 + len(plan.folds)
    training = rows_to_learn_from(dataset, plan.training)
    if np.count_nonzero(np.bincount(training.labels, training.weights)) < 2:
        raise InputError(tr("The training rows hold only one class, so there is nothing to learn."))
    fit = Fit(training, study, lambda _doing, share: progress(tr("Preparing the columns"), 0))
    watched = None
    if plan.validation_set is not None and not plan.folds:
        weights = plan.validation_set.weights_of(plan.validation)
        watched = _Watched(fit.model(), plan.validation_set, plan.validation, weights)

    def snapshot() -> Run:
        run = Run(
            study,
            cohort,
            plan,
            training,
            fit.recipe,
            fit.inner_folds,
            fit.model(),
            fit.auto_round,
            fit.stop_reason,
            fit.inner_losses,
            pairs=fit.pairs,
        )
        if watched:
            watched.follow(run.model.rounds)
        return (
            replace(run, test_errors=np.array(watched.errors) / watched.total) if watched else run
        )

    shown = -np.inf
    with suppress(Stopped), closing(fit.rounds()) as rounds:
        for number, _ in enumerate(rounds, start=1):
            if time.monotonic() - shown > _SECONDS_BETWEEN_SNAPSHOTS:
                yield snapshot()
                shown = time.monotonic()
            progress(fit.doing, fit.share_done(number) / fits)
    run = snapshot()
    if not run.model.rounds:
        raise InputError(
            tr("No rule beats chance on these rows: no single predictor tells the classes apart.")
        )
    if plan.folds and run.stop_reason != "stopped":
        yield run
        with suppress(Stopped):
            folds, errors = _cross_validate(dataset, plan, study, len(run.model.rounds), progress)
            run = replace(run, folds=folds, test_errors=errors)
    yield replace(run, finished=True)


def train_to_the_end(cohort: Cohort, study: Study, progress: Progress = silent) -> Run:
    return next(run for run in train(cohort, study, progress) if run.finished)


def _cross_validate(
    dataset: Dataset, plan: Plan, study: Study, rounds: int, progress: Progress
) -> tuple[tuple[Fold, ...], Floats]:
    """The folds, and their error by round. A fold that ended early stays at its last round."""
    folds, errors, total = [], np.zeros(rounds), 0.0
    for position, part in enumerate(plan.folds, start=1):
        doing = tr("Validating: fold {number} of {count}")
        doing = doing.format(number=position, count=len(plan.folds))

        def report(_doing: str, share: float, doing: str = doing, done: int = position) -> None:
            progress(doing, (done + share) / (1 + len(plan.folds)))

        fit = Fit(rows_to_learn_from(dataset, part.training), study, lambda *_: report("", 0))
        for number, _ in enumerate(fit.rounds(), start=1):
            report("", fit.share_done(number))
        model = fit.model()
        weights = None if dataset.weights is None else dataset.weights[part.validation]
        watched = _Watched(model, dataset, part.validation, weights)
        watched.follow(model.rounds[:rounds], lambda *_: report("", 1))
        counts = watched.errors or [watched.errors_now()]
        errors += np.pad(counts, (0, rounds - len(counts)), mode="edge")
        folds.append(Fold(part, model, fit.auto_round))
        total += watched.total
    return tuple(folds), errors / total


def rows_to_learn_from(dataset: Dataset, marked: Bools) -> Dataset:
    """The marked rows that have any weight. No other row has a say in the weights for loss."""
    if dataset.follow_up is not None and marked.any():
        if not marked.all():
            dataset = weighted_for_loss(dataset.take(np.flatnonzero(marked)))
        assert dataset.follow_up is not None
        # With the lost gone the weights cannot be estimated again, so they are now fixed.
        fixed = replace(dataset.follow_up, sampling_weights=dataset.weights)
        dataset = replace(dataset, follow_up=fixed)
        marked = np.ones(len(dataset), dtype=bool)
    if dataset.weights is not None:
        marked = marked & (dataset.weights > 0)
    if not marked.any():
        raise InputError(
            tr("No rows are left to train on once those for validation are set aside.")
        )
    return dataset if marked.all() else dataset.take(np.flatnonzero(marked))


class _Watched:
    """Held-out rows, whose errors are counted as the rounds come. Training never sees them."""

    def __init__(self, model: Model, dataset: Dataset, rows: Ints, weights: Floats | None) -> None:
        held = rows_of(dataset, rows)
        self._labels, self._weights = held.labels, weights
        self.total = (len(held) if weights is None else float(weights.sum())) or 1
        self._scorer = Scorer(model, held.predictors)
        self._scores = self._scorer.start()
        self._followed: tuple[Round, ...] = ()
        self.errors: list[float] = []

    def follow(self, rounds: tuple[Round, ...], progress: Progress = silent) -> None:
        """Count on from the rounds already seen, or afresh if a trial has replaced some."""
        if rounds[: len(self._followed)] != self._followed:
            self._scores, self.errors = self._scorer.start(), []
        for done in rounds[len(self.errors) :]:
            progress("", 0)
            for scores, step in zip(self._scores, done.steps, strict=True):
                scores += self._scorer.votes(step.tree)
            self.errors.append(self.errors_now())
        self._followed = rounds

    def errors_now(self) -> float:
        return vote_errors(self._scores, self._labels, self._weights)
