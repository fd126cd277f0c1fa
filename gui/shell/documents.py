"""Opening and saving as the user asks for them, without ever dropping work unasked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine import project_file
from engine.language import tr
from engine.model.file import SUFFIX, is_model_file
from engine.samples import Sample, samples
from engine.study import DataChoices, Reading, Study
from gui.data.held_out_file import choose_test_file, open_test_file
from gui.shell.recent import remember_file
from gui.state.workspace import Workspace
from gui.validate.adding import add_cohort, choose_cohort
from gui.widgets.dialogs import FileKinds, ask_choice, ask_open_path, ask_save_path, table_kinds
from gui.widgets.fields import commit_typing
from gui.widgets.reading import reread

_AUTOMATIC = Reading()
_PROJECT_KINDS: FileKinds = {
    tr("Stumpwise projects, with patient data"): (project_file.SUFFIX[1:],)
}
_MODEL_KINDS: FileKinds = {tr("Stumpwise models"): (SUFFIX[1:],)}


def file_in(carried: QMimeData) -> Path | None:
    """The first file in what was dragged or copied."""
    return next((Path(url.toLocalFile()) for url in carried.urls() if url.isLocalFile()), None)


class Documents:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace

    def choose(self) -> None:
        kinds = table_kinds() | _PROJECT_KINDS | _MODEL_KINDS
        both = {tr("Tables, projects and models"): sum(kinds.values(), ())}
        if path := ask_open_path(self._window, tr("Open"), both | kinds):
            self.open(path)

    def choose_test(self) -> None:
        """A saved model without its run cannot have a test file, but can be validated on one."""
        result = self._workspace.result
        choose = choose_cohort if result and result.run is None else choose_test_file
        choose(self._window, self._workspace)

    def open(self, path: Path, *, reading: Reading = _AUTOMATIC) -> None:
        path = path.absolute()
        if not self.may_drop_work(retry=partial(self.open, path, reading=reading)):
            return
        opened = partial(remember_file, path)
        if project_file.is_project_file(path):
            self._workspace.files.open_project(path, opened)
        elif is_model_file(path):
            self._workspace.files.open_model(path, opened)
        else:
            remedy = reread(
                self._window,
                self._workspace,
                str(path),
                reading,
                lambda new: self.open(path, reading=new),
            )
            self._workspace.data.open(Study(DataChoices(str(path), reading)), opened, remedy=remedy)

    def open_sample(self, sample: Sample) -> None:
        if self._is_plain_sample() or self.may_drop_work(retry=partial(self.open_sample, sample)):
            self._workspace.data.open(sample.study)

    def open_dropped(self, path: Path) -> None:
        # Not from within the drop, or a question would freeze the program that it came from.
        QTimer.singleShot(0, self._window, partial(self._open_either, path))

    def paste(self) -> None:
        copied = QGuiApplication.clipboard().mimeData()
        if copied and (path := file_in(copied)):
            self._open_either(path)
        elif copied and "\n" in copied.text().strip():
            self._open_cells(copied.text())
        else:
            advice = tr("The clipboard holds no table. Copy the cells, with their header, first.")
            self._workspace.messages.refuse(advice)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if path := self._workspace.files.path:
            self._write(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        title = tr("Save the project. It holds patient data")
        if path := ask_save_path(
            self._window, title, Path(self._workspace.files.title).stem, _PROJECT_KINDS
        ):
            self._write(path, then)

    def export_model(self) -> None:
        title = tr("Export the model. It holds no patient")
        if path := ask_save_path(
            self._window, title, Path(self._workspace.files.title).stem, _MODEL_KINDS
        ):
            self._workspace.files.export_model(path)

    def may_drop_work(self, retry: Callable[[], object]) -> bool:
        """Ask, if there is unsaved work. If the user saves it, `retry` follows once it is safe."""
        commit_typing()
        if not self._workspace.files.unsaved:
            return True
        save, discard = tr("Save"), tr("Discard")
        choice = ask_choice(
            self._window, tr("The project has changes that are not saved."), [save, discard]
        )
        if choice == save:
            self.save(then=retry)
        return choice == discard

    def _is_plain_sample(self) -> bool:
        """A sample that was only trained: one press of Train gives all of it again."""
        project = self._workspace.project
        added = project.baselines, project.scores, project.cohort_files, project.subgroups
        return (
            any(project.study == sample.study for sample in samples())
            and len(project.runs) == 1
            and not (run := project.runs[0]).name
            and not any((run.run.refits, run.run.size_curve, project.external, *added))
        )

    def may_quit(self) -> bool:
        if self._workspace.worker.writing:
            question = tr("A file is still being written, and quitting now would abandon it.")
            if not ask_choice(self._window, question, [tr("Discard")]):
                return False
        return self.may_drop_work(retry=self._window.close)

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        def saved() -> None:
            remember_file(path)
            if then:
                then()

        self._workspace.files.save(path, saved)

    def _open_either(self, path: Path) -> None:
        window, workspace = self._window, self._workspace
        uses = {tr("Open as a new table"): partial(self.open, path)}
        if workspace.cohort:
            test = partial(open_test_file, window, workspace, str(path), Reading())
            uses[tr("Use as the test file")] = test
        if workspace.result:
            uses[tr("Validate the model on it")] = partial(
                add_cohort, window, workspace, path, Reading()
            )
        if len(uses) == 1 or project_file.is_project_file(path) or is_model_file(path):
            self.open(path)
        elif choice := ask_choice(
            window, tr("What is {name} for?").format(name=path.name), [*uses]
        ):
            uses[choice]()

    def _open_cells(self, text: str) -> None:
        if self.may_drop_work(retry=partial(self._open_cells, text)):
            self._workspace.data.open(Study(DataChoices(tr("Pasted cells"))), pasted=text)
