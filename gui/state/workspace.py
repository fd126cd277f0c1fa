"""The one object that holds what the window knows."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from engine.errors import InputError
from engine.language import tr
from engine.model.file import is_model_file
from engine.progress import Progress
from engine.study import Operating, Study
from gui.state.change import EVERYTHING, Change
from gui.state.contest import Contest
from gui.state.data import Data
from gui.state.messages import Messages, Remedy
from gui.state.model_file import ModelFile
from gui.state.training import Training
from gui.state.viewer import View, Viewer
from gui.worker import Worker

if TYPE_CHECKING:
    from engine.evaluation.assessment import Point
    from engine.tables.cohort import Cohort
    from engine.tables.table import Table
    from engine.training.run import Run


class Case(NamedTuple):
    table: "Table"
    row: int  # position in the table


class Workspace(QObject):
    """Read the attributes freely. Change them only through the methods here and in the parts."""

    changed = Signal(Change)
    page_wanted = Signal(str)  # a name in gui.pages
    confirmation_wanted = Signal()  # of the outcome, and of the columns that may predict it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study = Study()
        self.cohort: Cohort | None = None
        self.run: Run | None = None  # the newest snapshot; `view.run` is the one on show
        self.round: int | None = None  # as asked for; None is Auto
        self.view: View | None = None
        self.point: Point | None = None  # the operating point on `view.assessment`
        self.case: Case | None = None

        self.messages = Messages(self)
        self.worker = Worker(self.messages.refuse, self)
        self.data = Data(self)
        self.training = Training(self)
        self.viewer = Viewer(self)
        self.model_file = ModelFile(self)
        self.contest = Contest(self)

    def edit(self, **fields: Any) -> None:
        """Change the study's method, validation, seed or card size."""
        study = replace(self.study, **fields)
        if study != self.study:
            self.study = study
            self.changed.emit(Change.STUDY)

    def set_operating(self, **fields: Any) -> None:
        """Change fields of the operating point. `point` is up to date on return."""
        before = self.study.operating
        # Values that come from a plot are numpy's, which a model file cannot hold.
        plain = msgspec.to_builtins(replace(before, **fields), enc_hook=lambda value: value.item())
        try:
            operating = msgspec.convert(plain, Operating)
        except msgspec.ValidationError:
            self.messages.refuse(tr("That value is out of range, so the earlier one stays."))
            operating = before
        self.study = replace(self.study, operating=operating)
        self.viewer.follow_operating(refocus=operating.focus != before.focus)

    def open_case(self, table: "Table", row: int) -> None:
        """Show a row of a table on the Predict page."""
        self.case = Case(table, row)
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

        def work(progress: Progress) -> None:
            if path.exists() and any(each.exists() and path.samefile(each) for each in sources):
                raise InputError(tr("That file holds the study's data. Choose another name."))
            write(progress)

        def done(_: None) -> None:
            text = news or tr("Saved {name}").format(name=path)
            remedy = Remedy(tr("Open it"), lambda: self._open_outside(path))
            self.messages.show("saved", text, remedy=None if is_model_file(path) else remedy)
            if then:
                then()

        data = self.study.data
        sources = [Path(each) for each in (data.path, data.test_path) if each]
        self.messages.clear("refusal")
        self.worker.submit(path, work, done, doing=tr("Writing {name}").format(name=path.name))

    def begin(self, study: Study, cohort: "Cohort | None") -> None:
        """Drop the open work for another."""
        self.training.forget()
        self.viewer.forget()
        self.data.forget()
        self.model_file.forget()
        self.contest.forget()
        self.study, self.cohort, self.case = study, cohort, None
        self.messages.clear(*self.messages.shown)
        self.changed.emit(EVERYTHING)

    def _open_outside(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            text = tr("No program on this computer offered to open {name}.")
            self.messages.refuse(text.format(name=path))
