"""From a model file back to its study: finding its data, and training it again."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from .errors import InputError
from .evaluation.calibration import log_losses
from .language import tr
from .model.file import SavedModel
from .model.scoring import risks
from .progress import Progress, silent
from .result import Result, result_of
from .study import ColumnChoice, DataChoices
from .tables.cohort import Cohort, open_cohort
from .tables.source import Source, read_source
from .tables.table import Column
from .training.run import Run
from .training.trainer import train_to_the_end

# Of a risk. Another processor or numpy differs in the last digits; another model, in the first.
TOLERANCE = 1e-6
_MOST_GROUPS_TRIED = 3


class Retrained(NamedTuple):
    run: Run
    round: int | None  # at which it gives the saved model; None is Auto
    same: bool  # whether it does


def saved_sources(saved: SavedModel) -> list[Source]:
    """The study's files. It is refused, with the cause, unless they are those it was run on."""
    data, sources = saved.study.data, []
    for path, expected in (data.path, saved.data_sha256), (data.test_path, saved.test_sha256):
        if path is None:
            continue
        try:
            sources.append(read_source(Path(path)))
        except InputError as error:
            raise InputError(
                tr("The study's data file is not at {path}.").format(path=path)
            ) from error
        if sources[-1].sha256 != expected:
            message = tr("The study's data file {path} has changed since the model was trained.")
            raise InputError(message.format(path=path))
    return sources


def saved_cohort(saved: SavedModel, progress: Progress = silent) -> Cohort:
    return open_cohort(saved.study.data, progress, sources=saved_sources(saved))


def retrain(saved: SavedModel, cohort: Cohort, progress: Progress = silent) -> Retrained:
    """The run that is most like the saved one: its model first, and then its validation."""
    if saved.updates:
        raise InputError(tr("The model was updated on new patients, so no run repeats it."))
    tried = []
    for each in _cohorts_to_try(saved, cohort, progress):
        run = train_to_the_end(each, replace(saved.study, data=each.choices), progress)
        progress("", 1)  # after a Stop, part of a run is of no use here
        # A run that was stopped by hand is found again at its last round.
        rounds = saved.picked_round, len(saved.model.rounds)
        matches = (Retrained(run, n, True) for n in rounds if _gives_the_model(run, n, saved))
        tried.append(next(matches, Retrained(run, saved.picked_round, False)))
        if tried[-1].same and _validates_alike(tried[-1], saved):
            return tried[-1]
    return max(tried, key=lambda one: one.same)


def result_again(saved: SavedModel, again: Retrained) -> Result:
    """A saved cut-off that was picked on another file stays, though the rule would pick another."""
    result = result_of(again.run, again.round)
    if again.same and abs(result.cutoff - saved.cutoff) > TOLERANCE:
        return result.at(result.operating, result.study.card_size, saved.cutoff)
    return result


def _gives_the_model(run: Run, round_number: int | None, saved: SavedModel) -> bool:
    model, columns = run.model_at(round_number), run.training.predictors
    if (
        len(model.rounds) != len(saved.model.rounds)
        or model.outcome.values != saved.model.outcome.values
    ):
        return False
    try:
        then = risks(saved.model, columns)
    except InputError:  # it needs a column that the run does not have
        return False
    return bool(np.abs(run.training_scorer.risks(len(model.rounds)) - then).max() <= TOLERANCE)


def _validates_alike(again: Retrained, saved: SavedModel) -> bool:
    """Version 1 gave every row the same weight in its metrics."""
    rows = None if saved.roles is not None else again.run.validation_at(again.round)
    stored = saved.validation and saved.validation.metrics.get("log_loss")
    if not (rows and stored and stored.value):
        return True
    return bool(abs(log_losses(rows.risks, rows.labels).mean() - stored.value) <= TOLERANCE)


def _cohorts_to_try(saved: SavedModel, cohort: Cohort, progress: Progress) -> Iterator[Cohort]:
    """Version 1 did not record the group or the weight that its guards found, so each is tried."""
    if saved.roles is not None:
        yield cohort
        return
    choices, table = cohort.choices, cohort.table
    kinds = {feature.name: feature.kind for feature in saved.model.features}
    for column in table.columns:  # today's reading may type a column otherwise
        if (kind := kinds.get(column.name)) and column.has_levels != (kind == "category"):
            choices = _with_choice(choices, column.name, kind=kind)
    guarded = open_cohort(replace(choices, guarded=True), progress, cohort).roles
    free = {
        name: role for name, role in guarded.items() if not role.chosen and role.role != "outcome"
    }
    for name in (name for name, role in free.items() if role.role == "weight"):
        choices = _with_choice(choices, name, role="weight")
    repeating = [name for name in free if _repeats(table.column(name))]
    repeating.sort(key=lambda name: (free[name].role != "group", not free[name].identifies))
    groups: list[str | None] = [*repeating[:_MOST_GROUPS_TRIED]]
    groups.insert(sum(free[name].role == "group" for name in repeating), None)
    if any(choice.role == "group" for choice in choices.columns.values()):
        groups = [None]
    for group in groups:
        yield open_cohort(
            _with_choice(choices, group, role="group") if group else choices, progress, cohort
        )


def _repeats(column: Column) -> bool:
    """Whether it has several values, some on more than one row."""
    values = column.values[~np.isnan(column.values)]
    return column.kind != "date" and 2 < len(np.unique(values)) < len(values)


def _with_choice(choices: DataChoices, name: str, **fields: object) -> DataChoices:
    choice = replace(choices.columns.get(name, ColumnChoice()), **fields)
    return replace(choices, columns=choices.columns | {name: choice})


def cohort_as_it_is_now(saved: SavedModel, progress: Progress = silent) -> Cohort | None:
    """For a study whose files have changed, so that it can be trained anew, if they still open.

    Rows that were left out by position could now be other patients, so such a study stays shut.
    """
    data = saved.study.data
    if data.dropped_rows or data.untrained_rows or saved.data_sha256 is None:
        return None
    try:
        return open_cohort(replace(data, guarded=True), progress)
    except InputError:
        return None
