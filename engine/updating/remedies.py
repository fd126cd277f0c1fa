"""Making an update: a new model that records what it came from."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import msgspec
import numpy as np
from msgspec import structs

from ..errors import InputError
from ..evaluation.predictions import Predictions
from ..evaluation.sampling import Sampling
from ..language import tr
from ..model.file import Remedy, SavedModel, Summary, Update
from ..model.model import Model
from ..progress import Progress, silent
from ..result import Result
from ..tables.dataset import Dataset
from .pooling import retrain_pooled
from .recalibration import FOLDS, recalibrate
from .records import CohortFile, KeptUpdate

# The checks that are about how the predictors were chosen, and so outlast any update.
_LASTING = ("suspects", "dominant", "follow_up")
_OF_THE_ROUNDS = ("few_events", "never_stopped", "untrained_rows", "exploratory_round")


def fingerprint(model: Model) -> str:
    """A SHA-256 of a model's numbers, which no label changes."""
    names, line = [one.name for one in model.features], [one.tolist() for one in model.line()]
    return hashlib.sha256(msgspec.json.encode([names, model.start, model.rounds, line])).hexdigest()


def obstacle(rows: Predictions) -> str:
    """Why no update can be fitted to these rows; empty if one can."""
    if not rows.held_out:
        return tr("These rows trained the model. An update needs other patients.")
    sampling, outcome = Sampling.of(rows), rows.dataset.outcome
    counts = [sampling.patients(rows.labels == at) for at in range(len(outcome.classes))]
    if min(counts) >= FOLDS:
        return ""
    text = tr("An update needs at least {least} patients of each class, and “{name}” has {count}.")
    return text.format(least=FOLDS, name=outcome.title(int(np.argmin(counts))), count=min(counts))


def make_update(
    parent: SavedModel,
    before: Result,
    file: CohortFile,
    remedy: Remedy,
    old: Sequence[Dataset] = (),
    progress: Progress = silent,
) -> KeptUpdate:
    """`before` is the parent on the file's rows. Retraining pools those with the `old` ones."""
    rows = before.predictions
    assert rows is not None
    if why := obstacle(rows):
        raise InputError(why)
    record = Update(
        remedy=remedy,
        parent=fingerprint(parent.model),
        day=date.today().isoformat(),
        file=file.name,
        sha256=file.source.sha256,
        rows=len(rows.rows),
        parent_validation=parent.validation,
        before=Summary(rows.description, before.metrics),
    )
    if remedy == "retrain":
        model, count, validation = retrain_pooled(parent, old, rows, progress)
        saved = structs.replace(parent, training_rows=count, picked_round=None, exploratory=False)
    else:
        with_slope, seed = remedy == "slope", parent.study.seed
        model, line, validation = recalibrate(parent.model, rows, with_slope, seed, progress)
        slopes, intercepts = (tuple(each.tolist()) for each in line)
        saved, record = parent, structs.replace(record, slopes=slopes, intercepts=intercepts)
    kept = _LASTING if remedy == "retrain" else _LASTING + _OF_THE_ROUNDS
    # The level now comes from the new patients, in place of any prevalence that was typed.
    operating = structs.replace(parent.study.operating, prevalence=None)
    saved = structs.replace(
        saved,
        model=model,
        study=structs.replace(parent.study, operating=operating),
        validation=None,
        checks=tuple(check for check in parent.checks if check.key in kept),
        updates=(*parent.updates, record),
    )
    text = tr("{folds}-fold cross-validation of the update on {rows}")
    validation = replace(
        validation,
        description=text.format(folds=FOLDS, rows=rows.description),
        base_rates=np.array(model.base_rates),
        calibrated=model.calibrated,
    )
    return KeptUpdate(saved, validation, (rows.dataset.take(rows.rows),))
