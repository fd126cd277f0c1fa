"""Refitting a run's method, with all its automatic choices, on bootstrap samples of patients."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from ..arrays import Ints
from ..errors import InputError
from ..language import tr
from ..model.model import Model, Split
from ..progress import Progress, silent
from ..tables.dataset import Dataset
from ..tables.follow_up.outcome import weighted_for_loss
from .fit import Fit
from .run import Refit, Run, rows_of
from .trainer import rows_to_learn_from

REFITS = 100
_MOST_DRAWS = 50  # to find a sample that has every class


def refit(run: Run, count: int = REFITS, progress: Progress = silent) -> tuple[Refit, ...]:
    """Only the kept model's own rows are drawn from, so validation rows stay unseen."""
    assert run.cohort.dataset is not None
    dataset = rows_of(run.cohort.dataset, np.flatnonzero(run.plan.training))
    rng, refits = np.random.default_rng([run.study.seed, 4]), []
    for done in range(count):
        doing = tr("Refitting: sample {number} of {count}").format(number=done + 1, count=count)

        def report(_doing: str, share: float, doing: str = doing, done: int = done) -> None:
            progress(doing, (done + share) / count)

        study = structs.replace(run.study, seed=int(rng.integers(2**32)))
        fit = Fit(bootstrap_sample(dataset, rng), study, lambda *_: report("", 0))
        for number, _ in enumerate(fit.rounds(), start=1):
            report("", fit.share_done(number))
        refits.append(Refit(_without_unused(fit.model()), fit.auto_round))
    return tuple(refits)


def bootstrap_sample(dataset: Dataset, rng: np.random.Generator) -> Dataset:
    """Patients are drawn with all their rows. Copies stay one patient, and so share a fold."""
    patients = np.arange(len(dataset))
    if dataset.groups is not None:
        patients = np.unique(dataset.groups, return_inverse=True)[1]
    classes, count = _classes(dataset), int(patients.max()) + 1
    for _ in range(_MOST_DRAWS):
        times = np.bincount(rng.integers(count, size=count), minlength=count)
        rows = np.arange(len(dataset)).repeat(times[patients])
        sample = replace(dataset.take(rows), groups=patients[rows])
        if np.array_equal(_classes(sample), classes):
            return rows_to_learn_from(weighted_for_loss(sample), np.ones(len(rows), dtype=bool))
    raise InputError(tr("Too many classes have only a patient or two for a bootstrap."))


def _classes(dataset: Dataset) -> Ints:
    return np.flatnonzero(np.bincount(dataset.labels, dataset.weights))


def _without_unused(model: Model) -> Model:
    """Or a hundred models of a wide table would each name all its columns."""
    trees = (step.tree for done in model.rounds for step in done.steps)
    used = sorted({split.feature for tree in trees for split in tree.nodes()}) or [0]
    if len(used) == len(model.features):
        return model
    places = {feature: place for place, feature in enumerate(used)}

    def moved(split: Split) -> Split:
        low, high = (moved(s) if isinstance(s, Split) else s for s in (split.low, split.high))
        return structs.replace(split, feature=places[split.feature], low=low, high=high)

    rounds = (
        structs.replace(
            done, steps=tuple(structs.replace(step, tree=moved(step.tree)) for step in done.steps)
        )
        for done in model.rounds
    )
    features = tuple(model.features[feature] for feature in used)
    return structs.replace(model, features=features, rounds=tuple(rounds))
