"""Saving the model on show, opening a saved one, and knowing whether anything is unsaved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.errors import InputError
from engine.language import tr
from engine.model.file import SavedModel, read_model
from engine.progress import Progress
from engine.study import Study
from gui.state.change import Change
from gui.state.data import OPENING

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort
    from engine.training.run import Run
    from gui.state.workspace import Workspace


class ModelFile:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.path: Path | None = None
        self.opened: SavedModel | None = None  # as it was read; its study has full paths
        self._safe: tuple[object, ...] = ()  # the contents, when they were last in a file

    @property
    def title(self) -> str:
        return (self.path or Path(self._workspace.study.data.path)).name

    @property
    def can_save(self) -> bool:
        workspace = self._workspace
        return bool(workspace.run or workspace.view) and not workspace.training.running

    @property
    def unsaved(self) -> bool:
        return self.can_save and self._contents() != self._safe

    @property
    def can_save_in_place(self) -> bool:
        """Without its run a model cannot be judged again, so its file keeps the figures it has."""
        return self.path is not None and (self._workspace.run is not None or not self.unsaved)

    @property
    def untrained_choices(self) -> bool:
        """Whether the user has made choices about the data that no model holds yet."""
        workspace, run = self._workspace, self._workspace.run
        held = self.can_save and run is not None and run.study.data == workspace.study.data
        return workspace.data.can_undo and not held

    def open(self, path: Path, then: Callable[[], None]) -> None:
        """Show the saved model at once. If its data is unchanged, the whole study comes back."""
        workspace = self._workspace

        def done(found: "tuple[SavedModel, Cohort | str]") -> None:
            saved, data = found
            workspace.begin(saved.study, None if isinstance(data, str) else data)
            self.path, self.opened, self._safe = path, saved, self._contents()
            workspace.viewer.show_saved(saved)
            if isinstance(data, str):
                text = tr("{cause} The model can still explain and predict.").format(cause=data)
                workspace.messages.show("reopened", text, "warning")
            else:
                workspace.study = replace(saved.study, data=data.choices)
                workspace.training.repeat(saved, partial(self._rejoin, saved.study))
            workspace.changed.emit(Change.FILE | Change.STUDY)
            workspace.page_wanted.emit("predict")
            then()

        workspace.messages.clear("refusal")
        doing = tr("Reading {name}").format(name=path.name)
        workspace.worker.submit(OPENING, partial(_read, path), done, doing=doing)

    def save(self, path: Path, then: Callable[[], None]) -> None:
        workspace = self._workspace
        run, number, study, opened = workspace.run, workspace.round, workspace.study, self.opened
        saved, contents = None if run else self.opened_as_it_stands(), self._contents()

        def write(_progress: Progress) -> None:
            from engine.training.saving import save_run, write_relative

            if run:
                save_run(path, run, number, study)
            elif saved:
                write_relative(path, saved)

        def done() -> None:
            if run is workspace.run and opened is self.opened:
                self.path, self._safe = path, contents
                workspace.changed.emit(Change.FILE)
            then()

        workspace.export(path, write, done, self._news(path))

    def forget(self) -> None:
        self.path, self.opened, self._safe = None, None, ()

    def _contents(self) -> tuple[object, ...]:
        workspace = self._workspace
        return workspace.run, workspace.round, workspace.study.operating, workspace.study.card_size

    def _rejoin(self, saved: Study, run: "Run", number: int | None) -> None:
        self._safe = run, number, saved.operating, saved.card_size

    def opened_as_it_stands(self) -> SavedModel | None:
        """The model that was read, with the operating point as it is now."""
        saved, operating = self.opened, self._workspace.study.operating
        if saved is None or operating == saved.study.operating:
            return saved
        return replace(
            saved,
            study=replace(saved.study, operating=operating),
            cutoff=self._workspace.viewer.cutoff,
            exploratory=saved.exploratory or operating.source != "costs",
            validation=None,  # its figures were those of the earlier cut-off
        )

    def _news(self, path: Path) -> str:
        workspace = self._workspace
        if workspace.run is None:
            return ""
        text = tr("Saved the model at round {number:,} as {name}")
        return text.format(number=len(workspace.run.model_at(workspace.round).rounds), name=path)


def _read(path: Path, progress: Progress) -> "tuple[SavedModel, Cohort | str]":
    """The model, with its data or else the reason why that cannot be had."""
    from engine.tables.cohort import open_cohort
    from engine.training.saving import check_data_unchanged, study_of

    saved = read_model(path)
    saved = replace(saved, study=study_of(saved, path))
    try:
        check_data_unchanged(saved, saved.study.data)
        return saved, open_cohort(saved.study.data, progress, None)
    except InputError as error:
        return saved, str(error)
