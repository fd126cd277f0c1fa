"""A project's new cohorts, set against its frozen model and that model's updates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .checks import review
from .errors import InputError
from .evaluation.predictions import Predictions
from .explain.shift import find_shifts
from .language import tr
from .model.file import Check, Remedy, SavedModel
from .present.updates import frozen_name, update_names
from .present.verdict import verdict_of
from .progress import Progress, silent
from .project import Project
from .result import Result
from .tables.dataset import Dataset
from .tables.guards.overlap import seen_in_training
from .updating.checkup import Appraisal, Checkup, frozen_on, read_cohort
from .updating.records import CohortFile, KeptUpdate
from .updating.remedies import fingerprint, make_update, obstacle

# Each file's rows, with what they were read for: reading is the slow part of a check-up.
Readings = dict[CohortFile, tuple[object, Predictions]]


def check_up(
    project: Project, progress: Progress = silent, readings: Readings | None = None
) -> Checkup:
    """Each model stands at its own cut-off, which no new cohort has a say in."""
    results = _results(project)
    frozen = results[None]
    names = dict(zip(results, [frozen_name(), *update_names(project.updates)], strict=True))
    development = _development(project, frozen)
    appraisals = [Appraisal(None, None, names[None], frozen, frozen)]
    cohorts = [(tr("Development"), development)] if development else []
    for file in project.cohort_files:
        progress(tr("Validating on {name}").format(name=file.name), 0)
        try:
            rows = rows_of_file(file, frozen, {} if readings is None else readings, progress)
        except InputError as error:  # it was added for another model
            appraisals.append(Appraisal(file, None, names[None], frozen, frozen, str(error)))
            continue
        found = [
            _appraisal(
                project, Appraisal(file, at, names[at], result, result), rows, development, progress
            )
            for at, result in results.items()
        ]
        if not found[0].problem and (new := found[0].result.predictions):
            cohorts.append((file.name, dataset := new.dataset.take(new.rows)))
            training = development.predictors if development else frozen.training_rows
            shifts = find_shifts(frozen.model, dataset.predictors, training, progress)
            found = [replace(one, shifts=shifts, notes=_notes(rows, frozen)) for one in found]
        appraisals += found
    for at, one in enumerate(appraisals):
        progress(tr("Working out the metrics"), at / len(appraisals))
        why_not = obstacle(one.result.predictions) if one.result.predictions else ""
        one = replace(one, verdict=verdict_of(one, appraisals[0]), update_obstacle=why_not)
        _ = one.metrics, one.rows  # or the first to ask would work them out on the GUI thread
        appraisals[at] = one
    return Checkup(appraisals, cohorts, can_retrain=development is not None)


def shown_on_cohorts(project: Project, progress: Progress = silent) -> list[Appraisal]:
    """How the model on show does on each new cohort."""
    shown = project.update.position if project.update else None
    return check_up(project, progress).of(shown) if project.cohort_files else []


def rows_of_file(
    file: CohortFile, result: Result, readings: Readings, progress: Progress = silent
) -> Predictions:
    wanted = result.model.features, result.model.outcome, result.roles
    if file not in readings or readings[file][0] != wanted:
        readings[file] = wanted, read_cohort(file, result, progress)
    return readings[file][1]


def starting_point(checkup: Checkup, chosen: Appraisal) -> Appraisal:
    """What a remedy on the chosen cohort starts from: never a model that the cohort has fitted."""
    saved, others = chosen.result.saved, checkup.on(chosen.file)
    if not (chosen.fitted_here and saved):
        return chosen
    parent = saved.updates[-1].parent
    return next((one for one in others if fingerprint(one.result.model) == parent), others[0])


def _own_result(project: Project, update: int | None) -> Result:
    """The frozen model or an update, on its own validation rows."""
    if project.external and (shown := project.result()):
        project = project.validated_on(None, shown)
    result = project.showing_update(update).result()
    assert result is not None
    return result


def update_from(
    project: Project,
    start: Appraisal,
    parent: SavedModel,
    remedy: Remedy,
    progress: Progress = silent,
) -> KeptUpdate:
    """`parent` is the model of `start`, as it would be exported."""
    rows = start.result.predictions
    if start.problem or start.file is None or rows is None:
        raise InputError(start.problem)
    earlier = () if start.update is None else project.updates[start.update].learnt
    old: list[Dataset] = []
    if remedy == "retrain":
        development = _development(project, _own_result(project, None))
        assert development is not None
        old = [_without(development, [*earlier, rows.dataset.take(rows.rows)], parent), *earlier]
    made = make_update(parent, start.result, start.file, remedy, old, progress)
    return replace(made, learnt=(*earlier, *made.learnt))


def _results(project: Project) -> dict[int | None, Result]:
    return {at: _own_result(project, at) for at in (None, *range(len(project.updates)))}


def _development(project: Project, frozen: Result) -> Dataset | None:
    """The rows that the frozen model was developed on, its own validation rows included."""
    if frozen.run:
        return frozen.run.cohort.dataset
    cohort, saved = project.cohort, frozen.saved
    same = cohort and saved and cohort.sources[0].sha256 == saved.data_sha256
    return (
        cohort.dataset if same and cohort and saved and cohort.choices == saved.study.data else None
    )


def _appraisal(
    project: Project,
    own: Appraisal,
    rows: Predictions,
    development: Dataset | None,
    progress: Progress,
) -> Appraisal:
    """From a model on its own validation rows to that model on the cohort."""
    file, result = own.file, own.result
    assert file is not None
    progress(tr("Validating on {name}").format(name=file.name), 0)
    learnt = [*_learnt(project, own.update, development)]
    if (
        own.update is not None
        and result.saved
        and result.saved.updates[-1].sha256 == file.source.sha256
    ):
        return replace(own, fitted_here=True, checks=_checks(result))
    result = frozen_on(result, rows, file, learnt)
    if result.predictions and not result.predictions.held_out:
        problem = tr("These patients helped to fit the model, so they cannot validate it.")
        return replace(own, problem=problem)
    return replace(own, result=result, checks=_checks(result))


def _learnt(project: Project, update: int | None, development: Dataset | None) -> Iterator[Dataset]:
    """The rows that fitted a model, but for those that its run knows itself."""
    if update is not None:
        yield from project.updates[update].learnt
    if development and (update is not None or project.kept is None):
        yield development


def _checks(result: Result) -> list[Check]:
    about_the_rows = ("overlap", "left_out", "wrong_way", "no_events_found")
    return [check for check in review(result) if check.key in about_the_rows]


def _notes(rows: Predictions, frozen: Result) -> list[str]:
    table, notes = rows.dataset.table, [*rows.dataset.table.notes]
    if lacking := len(table) - len(rows.dataset):
        text = tr("Rows without an outcome, which are left out: {count:,}.")
        notes.append(text.format(count=lacking))
    if frozen.study.data.filters:
        notes.append(tr("The study's filter is not applied: give a file of eligible patients."))
    return notes


def _without(development: Dataset, later: Sequence[Dataset], parent: SavedModel) -> Dataset:
    """Less suspect rows, and held-out ones that a later file holds again."""
    kept = ~np.isin(development.rows, parent.study.data.untrained_rows)
    for dataset in later:
        kept &= seen_in_training(dataset, development) == 0
    return development.take(np.flatnonzero(kept))
