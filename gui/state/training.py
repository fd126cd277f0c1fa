"""Starting a run, and knowing whether the run on show still belongs to the study."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from engine.language import tr
from engine.model.file import SavedModel
from engine.progress import Progress
from engine.study import Study
from engine.training.rebalance import training_cost
from gui.state.change import Change

if TYPE_CHECKING:
    from engine.training.run import Run
    from gui.state.workspace import Workspace

_TRAINING = "training"


def _recipe(study: Study) -> tuple[object, ...]:
    """What a run depends on."""
    weighted_by = training_cost(study) if study.method.rebalance == "cost" else None
    return study.data, study.method, study.validation, study.seed, weighted_by


class Training:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.running = False

    @property
    def can_start(self) -> bool:
        workspace = self._workspace
        return workspace.cohort is not None and not self.running and not workspace.data.busy

    @property
    def stale(self) -> bool:
        run = self._workspace.run
        return run is not None and _recipe(run.study) != _recipe(self._workspace.study)

    def start(self) -> None:
        """Train the study as it stands. If that comes to nothing, the earlier run returns."""
        workspace = self._workspace
        cohort, study = workspace.cohort, workspace.study
        earlier = workspace.run, workspace.round
        if cohort is None or not self.can_start:
            return
        if cohort.dataset is None:
            workspace.messages.refuse(cohort.problem or tr("Choose the outcome first."))
            workspace.page_wanted.emit("data")
            return
        if not workspace.data.confirmed:
            workspace.confirmation_wanted.emit()
            return

        def work(progress: Progress) -> "Iterator[Run]":
            from engine.training.trainer import train

            return train(cohort, study, progress)

        def grown(run: "Run") -> None:
            workspace.run = run
            workspace.viewer.judge_on(None)  # another file's risks were those of fewer rounds
            workspace.changed.emit(Change.RUN)

        def ended() -> None:
            self.running = False
            if workspace.run is None:
                workspace.run, workspace.round = earlier
            if workspace.run is None and workspace.model_file.opened:
                workspace.viewer.show_saved(workspace.model_file.opened)
            self._show(workspace.run)

        def refused(reason: str) -> None:
            workspace.messages.refuse(reason)
            self.forget()
            workspace.viewer.forget()

        workspace.messages.clear("refusal", "reopened")
        workspace.viewer.forget()
        workspace.run, self.running = None, True
        workspace.worker.submit(
            _TRAINING, work, grown, doing=tr("Training"), refused=refused, ended=ended
        )
        workspace.changed.emit(Change.RUN | Change.ROUND | Change.VIEW | Change.POINT)

    def repeat(self, saved: SavedModel, then: "Callable[[Run, int | None], None]") -> None:
        """Train a saved study again. The run is taken only if it gives exactly the saved model."""
        workspace = self._workspace
        cohort, study = workspace.cohort, workspace.study
        assert cohort is not None

        def work(progress: Progress) -> "tuple[Run, int | None]":
            from engine.training.saving import round_of
            from engine.training.trainer import train_to_the_end

            run = train_to_the_end(cohort, study, progress)
            progress("", 1)  # after a Stop, the part of a run is of no use here
            return run, round_of(saved, run)

        def done(found: "tuple[Run, int | None]") -> None:
            workspace.viewer.rejoin()
            workspace.run, workspace.round = found
            then(*found)

        def refused(cause: str) -> None:
            text = tr("{cause} The saved model is the one on show. Press Train to replace it.")
            workspace.messages.show("reopened", text.format(cause=cause), "warning")

        def ended() -> None:
            self.running = False
            self._show(workspace.run)

        self.running = True
        workspace.worker.submit(
            _TRAINING, work, done, doing=tr("Training"), refused=refused, ended=ended
        )

    def forget(self) -> None:
        self._workspace.worker.cancel(_TRAINING)
        self._workspace.run, self.running = None, False

    def _show(self, run: "Run | None") -> None:
        self._workspace.run = run
        self._workspace.viewer.update()
        self._workspace.changed.emit(Change.RUN)
