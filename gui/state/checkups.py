"""The project's new cohorts: adding them, what was found on them, and updating the model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.export.model import as_saved
from engine.language import tr
from engine.links import file_name
from engine.model import file as model_file
from engine.present.runs import unused_name
from engine.progress import Progress
from engine.project import Project
from engine.project_updates import with_update, without_update
from engine.study import Reading
from engine.tables.source import read_source
from engine.updating.records import CohortFile, KeptUpdate
from gui.state.change import Change
from gui.state.data import reading_text
from gui.state.messages import Remedy
from gui.state.store import Store

if TYPE_CHECKING:
    from engine.project_validation import Readings
    from engine.updating.checkup import Appraisal, Checkup

_ADDING, _UPDATING = "adding a cohort", "updating the model"


class Checkups:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.checkup: Checkup | None = None  # never out of date; the page asks for a new one
        self._basis = _basis(store.project)
        self._readings: Readings = {}
        self._chosen: tuple[CohortFile | None, int | None] | None = None
        store.changed.connect(self._forget)

    @property
    def chosen(self) -> "Appraisal | None":
        """The row that the user picked, or else the model on show on the newest cohort."""
        rows = (
            {(one.file, one.update): one for one in self.checkup.appraisals} if self.checkup else {}
        )
        project = self._store.project
        newest = project.cohort_files[-1] if project.cohort_files else None
        usual = newest, project.update.position if project.update else None
        wanted = self._chosen, usual, (newest, None)
        return next((rows[key] for key in wanted if key and key in rows), None)

    def choose(self, appraisal: "Appraisal") -> None:
        self._chosen = appraisal.file, appraisal.update
        self._store.changed.emit(Change.CHECKUP)

    def job(self) -> "tuple[Callable[[Progress], Checkup], Callable[[Checkup], None]]":
        """The work of bringing `checkup` up to date, and what takes its answer."""
        project, readings = self._store.project, self._readings

        def work(progress: Progress) -> "Checkup":
            from engine.project_validation import check_up

            return check_up(project, progress, readings)

        def done(checkup: "Checkup") -> None:
            if _basis(project) == self._basis:
                self.checkup = checkup
            self._store.changed.emit(Change.CHECKUP)

        return work, done

    def add(self, path: Path, reading: Reading, remedy: Remedy | None = None) -> None:
        """A file that the model cannot be validated on is refused."""
        store, result, readings = self._store, self._store.result, self._readings
        assert result is not None
        taken = [file.name for file in store.project.cohort_files]

        def work(progress: Progress) -> CohortFile:
            from engine.project_validation import rows_of_file

            file = CohortFile(read_source(path), reading, unused_name(file_name(path), taken))
            rows_of_file(file, result, readings, progress)
            return file

        def done(file: CohortFile) -> None:
            files = store.project.cohort_files
            same = (one for one in files if one.source.content == file.source.content)
            if earlier := next((one for one in same if one.reading == reading), None):
                readings.pop(file, None)
                text = tr("The project has this cohort already, as {name}.")
                store.messages.refuse(text.format(name=earlier.name))
            else:
                self._chosen = None
                store.apply(store.project.with_cohort_files((*files, file)))
            store.page_wanted.emit("validate")

        store.messages.clear("refusal")
        refused = partial(store.messages.refuse, remedy=remedy)
        store.worker.submit(_ADDING, work, done, doing=reading_text(path), refused=refused)

    def remove_cohort(self, file: CohortFile) -> None:
        """Any model that was updated on it stays."""
        project = self._own_rows()
        self._readings.pop(file, None)
        rest = tuple(one for one in project.cohort_files if one is not file)
        self._store.apply(project.with_cohort_files(rest))

    def remove_update(self, position: int) -> None:
        project, self._chosen = self._own_rows(), None
        self._store.apply(without_update(project, project.updates[position]))

    def show_model(self, update: int | None) -> None:
        """Make the frozen model, or an update, the one that every page and export uses."""
        self._store.apply(self._own_rows().showing_update(update))

    def examine(self, appraisal: "Appraisal") -> None:
        """Put a row's model on show, with its cohort in place of the validation rows."""
        store, rows = self._store, appraisal.rows
        project = self._own_rows().showing_update(appraisal.update)
        if rows is not None:
            project = project.validated_on(rows, appraisal.own)
        store.apply(project)
        store.page_wanted.emit("decision")

    def update_model(self, remedy: model_file.Remedy) -> None:
        """On the chosen cohort. The update is kept beside the frozen model, and put on show."""
        store, checkup, chosen = self._store, self.checkup, self.chosen
        assert checkup is not None and chosen is not None
        project = store.project

        def work(progress: Progress) -> KeptUpdate:
            from engine.project_validation import starting_point, update_from

            start = starting_point(checkup, chosen)
            return update_from(project, start, as_saved(start.own), remedy, progress)

        def done(update: KeptUpdate) -> None:
            updated = with_update(self._own_rows(), update)
            self._chosen = chosen.file, updated.update.position if updated.update else None
            store.apply(updated)

        store.messages.clear("refusal")
        store.worker.submit(_UPDATING, work, done, doing=tr("Updating the model"))

    def _own_rows(self) -> Project:
        """The project, with any cohort that is being examined left."""
        project, result = self._store.project, self._store.result
        return project.validated_on(None, result) if project.external and result else project

    def _forget(self, changes: Change) -> None:
        store = self._store
        if Change.OPENED in changes:
            store.worker.cancel(_ADDING)
            self._readings, self._chosen = {}, None
        before, self._basis = self._basis, _basis(store.project)
        if before != self._basis:
            self.checkup = None
        if before[0] != self._basis[0]:  # the update would be kept with a model that is not its own
            store.worker.cancel(_UPDATING)


def _basis(project: Project) -> tuple[object, ...]:
    """What a check-up depends on: the frozen model first."""
    kept, study = project.kept, project.study
    frozen = project.training, kept and (kept.run, kept.round), id(project.imported)
    rest = project.updates, project.cohort_files, project.cohort, project.frozen, study.operating
    return frozen, project.update, *rest
