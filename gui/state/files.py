"""Opening and saving projects and models, and knowing whether anything is unsaved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import InputError
from engine.export.model import export_model
from engine.language import tr
from engine.model.file import read_model
from engine.progress import Progress
from engine.project import Project
from engine.project_file import read_project, write_project
from engine.reopening import cohort_as_it_is_now, saved_cohort
from gui.state.change import Change
from gui.state.data import OPENING, Data, reading_text
from gui.state.store import Store
from gui.state.training import Training


class Files:
    def __init__(self, store: Store, data: Data, training: Training) -> None:
        self._store, self._data, self._training = store, data, training
        self.path: Path | None = None  # of the project
        self.model_path: Path | None = None  # of a model file that the work began with
        self._safe = store.project.work  # as it was opened, or last saved
        store.changed.connect(self._follow)

    @property
    def title(self) -> str:
        return (self.path or self.model_path or Path(self._store.study.data.path)).name

    @property
    def can_save(self) -> bool:
        return bool(self._store.cohort or self._store.project.imported)

    @property
    def unsaved(self) -> bool:
        return self._store.project.work != self._safe

    def open_project(self, path: Path, then: Callable[[], None]) -> None:
        store = self._store

        def done(project: Project) -> None:
            store.begin(project)
            self.path, self._safe = path, project.work
            store.changed.emit(Change.FILE)
            validated = project.external or (
                project.shown and project.shown.run.plan.validation_set
            )
            store.page_wanted.emit(
                "decision" if validated else "training" if project.source else "data"
            )
            self._data.offer_reload()
            then()

        store.messages.clear("refusal")
        store.worker.submit(OPENING, partial(read_project, path), done, doing=reading_text(path))

    def open_model(self, path: Path, then: Callable[[], None]) -> None:
        """Show the saved model at once. If its data is unchanged, the whole study comes back."""
        store = self._store

        def done(found: tuple[Project, str]) -> None:
            project, problem = found
            store.begin(project)
            self.model_path = path
            if problem:
                text = tr(
                    "{cause} The model can still explain and predict, and has its saved metrics."
                )
                store.messages.show("reopened", text.format(cause=problem), "warning")
            else:
                self._training.repeat_imported(self._without_becoming_unsaved)
            store.changed.emit(Change.FILE)
            store.page_wanted.emit("predict")
            then()

        store.messages.clear("refusal")
        store.worker.submit(OPENING, partial(_read_model, path), done, doing=reading_text(path))

    def save(self, path: Path, then: Callable[[], None]) -> None:
        store = self._store

        def write() -> None:
            project, opening = store.project, self._safe

            def done() -> None:
                if self._safe is opening:  # no other work has been opened meanwhile
                    self.path, self._safe = path, project.work
                    store.changed.emit(Change.FILE)
                then()

            news = tr("Saved the project as {name}. It holds patient data.").format(name=path)
            store.export(path, partial(write_project, project, path), done, news)

        self._data.when_ready(write)

    def export_model(self, path: Path) -> None:
        project = self._store.project

        def write(_progress: Progress) -> None:
            result = project.result()
            assert result is not None
            export_model(result, path)

        self._store.export(
            path,
            write,
            news=tr("Exported the model as {name}. It holds no patient.").format(name=path),
        )

    def _without_becoming_unsaved(self, change: Callable[[], None]) -> None:
        was_unsaved = self.unsaved
        change()
        if not was_unsaved:
            self._safe = self._store.project.work
            self._store.changed.emit(Change.FILE)

    def _follow(self, changes: Change) -> None:
        if Change.OPENED in changes:
            project = self._store.project
            pasted = any(source.pasted for source in project.sources)  # they are nowhere else
            self.path, self.model_path, self._safe = None, None, () if pasted else project.work


def _read_model(path: Path, progress: Progress) -> tuple[Project, str]:
    """With the reason, if the data that it was trained on cannot be had."""
    saved = read_model(path)
    try:
        return Project.of_model(saved, saved_cohort(saved, progress)), ""
    except InputError as error:
        return Project.of_model(saved, cohort_as_it_is_now(saved, progress)), str(error)
