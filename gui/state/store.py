"""Holds the project, works out its result, and says what each new project has changed."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from engine.evaluation.assessment import Assessment, Point
from engine.files import refuse_to_overwrite
from engine.language import tr
from engine.model.file import SUFFIX
from engine.progress import Progress
from engine.project import Project
from engine.result import Result
from engine.study import Study
from engine.tables.cohort import Cohort
from engine.training.run import Run
from gui.state.change import EVERYTHING, NOTHING, Change
from gui.state.messages import Messages, Remedy
from gui.worker import Worker

if TYPE_CHECKING:
    from engine.tables.table import Table

_EVALUATING = "evaluating"


class Case(NamedTuple):
    table: "Table"
    row: int  # position in the table


class Store(QObject):
    changed = Signal(Change)
    page_wanted = Signal(str)  # a name in gui.pages
    several_wanted = Signal()  # the dialog that trains a list of settings
    confirmation_wanted = Signal()  # of the outcome, and of the columns that may predict it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._project, self._outdated = Project(), False
        self._result: Result | None = None
        self._case: Case | None = None
        self._training_wanted = False
        self.messages = Messages(self)
        self.worker = Worker(self.messages.refuse, self)

    @property
    def project(self) -> Project:
        return self._project

    @property
    def result(self) -> Result | None:
        """It follows the project in a moment, and arrives whole, so a panel is never torn."""
        return self._result

    @property
    def case(self) -> Case | None:
        return self._case

    @property
    def study(self) -> Study:
        return self._project.study

    @property
    def cohort(self) -> Cohort | None:
        return self._project.cohort

    @property
    def run(self) -> Run | None:
        """The newest snapshot; `result.run` is the one on show."""
        return self._project.shown.run if self._project.shown else None

    @property
    def round(self) -> int | None:
        return self._project.round

    @property
    def last_round(self) -> int:
        """How far the round can go; 0 when it cannot be moved."""
        return len(self.run.model.rounds) if self.run else 0

    @property
    def point(self) -> Point | None:
        return self._result.point if self._result else None

    @property
    def evaluating(self) -> bool:
        return self.worker.is_busy(_EVALUATING)

    def apply(self, project: Project, also: Change = NOTHING) -> None:
        """The one place where the project changes."""
        project = project.labelled()
        before, self._project = self._project, project
        changes = also | _changes(before, project)
        if Change.OPENED in changes or _origin(before) is not _origin(project):
            # Another run's result must never pass for this one's.
            self.worker.cancel(_EVALUATING)
            self._result, changes = None, changes | Change.RESULT | Change.POINT
        elif before.external is not project.external:
            self.worker.cancel(_EVALUATING)
        if self._result:
            self._result = project.applied_to(self._result)
        if Change.OPENED in changes or _evidence(before) != _evidence(project):
            self._evaluate()
        if changes:
            self.changed.emit(changes)

    def begin(self, project: Project) -> None:
        """Drop the open work for another."""
        self._case, self._training_wanted = None, False
        self.messages.clear(*self.messages.shown)
        self.apply(project, EVERYTHING)

    def show_training_rows(self, wanted: bool) -> None:
        """Whether `result.training` is worked out too. Only the view changes."""
        self._training_wanted = wanted
        self._evaluate()

    def open_case(self, table: "Table", row: int) -> None:
        """Show a row of a table on the Predict page."""
        self._case = Case(table, row)
        self.changed.emit(Change.CASE)
        self.page_wanted.emit("predict")

    def export(
        self,
        path: Path,
        write: Callable[[Progress], object],
        then: Callable[[], None] | None = None,
        news: str = "",
    ) -> None:
        """Write a file in the worker, and say when it is there."""
        cohorts = (file.source.path for file in self._project.cohort_files)
        inputs = self.study.data.path, self.study.data.test_path, *cohorts

        def work(progress: Progress) -> None:
            refuse_to_overwrite(path, inputs)
            write(progress)

        def done(_: None) -> None:
            own = path.suffix.lower().startswith(SUFFIX)
            remedy = None if own else Remedy(tr("Open it"), lambda: self._open_outside(path))
            self.messages.show("saved", news or tr("Saved {name}").format(name=path), remedy=remedy)
            if then:
                then()

        self.messages.clear("refusal")
        self.worker.submit(path, work, done, doing=tr("Writing {name}").format(name=path.name))

    def _open_outside(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            text = tr("No program on this computer offered to open {name}.")
            self.messages.refuse(text.format(name=path))

    def _evaluate(self) -> None:
        """One that is under way is finished first, so that a drag shows frames."""
        project, self._outdated = self._project, self.evaluating
        if self._outdated or project.source is None:
            return

        with_training = self._training_wanted

        def work(_progress: Progress) -> Result | None:
            result = project.result()
            if with_training and result and result.run and result.assessment:
                rows = Assessment(result.run.training_at(result.picked_round), result.focus)
                result = dataclasses.replace(result, training=rows)
            for each in filter(None, (result.assessment, result.training) if result else ()):
                # Or the first panel to ask would work these out on the GUI thread.
                _ = each.table.hull, each.table.drawn, each.table.auc
            return result

        def done(result: Result | None) -> None:
            self._result = result and self._project.applied_to(result)
            self.changed.emit(Change.RESULT | Change.POINT)

        def catch_up() -> None:
            if self._outdated:
                self._evaluate()

        self.worker.submit(_EVALUATING, work, done, ended=catch_up)


def _origin(project: Project) -> object:
    """The same object for every snapshot and round of one run."""
    return project.shown.run.plan if project.shown else project.source


def _evidence(project: Project) -> tuple[object, ...]:
    """What the slow part of a result depends on."""
    return (
        id(project.source),
        project.round,
        project.external,
        project.study.operating.focus,
    )


def _changes(old: Project, new: Project) -> Change:
    def facets(project: Project) -> dict[Change, object]:
        study, shown = project.study, project.shown
        return {
            Change.STUDY: (replace(study, operating=new.study.operating), project.confirmations),
            Change.COHORT: project.cohort,
            Change.RUN: (
                shown and shown.run,
                project.training,
                project.current,
                len(project.runs),
                project.update,
            ),
            Change.ROUND: project.round,
            Change.POINT: (study.operating, project.frozen_cutoff),
            Change.COMPARISON: (project.runs, project.baselines, project.scores, project.subgroups),
            Change.CHECKUP: (project.cohort_files, project.updates),
        }

    before, changes = facets(old), NOTHING
    for change, now in facets(new).items():
        changes |= change if now != before[change] else NOTHING
    return changes
