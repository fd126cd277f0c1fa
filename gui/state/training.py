"""Starting a run, and knowing whether the run on show still belongs to the study."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.language import tr
from engine.progress import Progress
from engine.study import Study
from gui.state.change import Change

if TYPE_CHECKING:
    from engine.training.run import Run
    from gui.state.workspace import Workspace

_TRAINING = "training"


def _recipe(study: Study) -> tuple[object, ...]:
    """What a run depends on."""
    return study.data, study.method, study.validation, study.seed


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

    def start(self, at_round: int | None = None) -> None:
        """Train the study as it stands. If that comes to nothing, the earlier run returns."""
        workspace = self._workspace
        cohort, study, earlier = workspace.cohort, workspace.study, workspace.run
        if cohort is None or not self.can_start:
            return
        if cohort.dataset is None:
            workspace.messages.refuse(cohort.problem or tr("Choose the outcome first."))
            workspace.page_wanted.emit("data")
            return

        def work(progress: Progress) -> "Iterator[Run]":
            from engine.training.trainer import train

            return train(cohort, study, progress)

        def ended() -> None:
            self.running = False
            self._show(workspace.run or earlier)

        def refused(reason: str) -> None:
            workspace.messages.refuse(reason)
            self.forget()
            workspace.viewer.forget()

        workspace.messages.clear("refusal")
        workspace.viewer.forget()
        workspace.run, workspace.round, self.running = None, at_round, True
        workspace.worker.submit(
            _TRAINING, work, self._show, doing=tr("Training"), refused=refused, ended=ended
        )
        workspace.changed.emit(Change.RUN | Change.ROUND | Change.VIEW | Change.POINT)

    def forget(self) -> None:
        self._workspace.worker.cancel(_TRAINING)
        self._workspace.run, self.running = None, False

    def _show(self, run: "Run | None") -> None:
        self._workspace.run = run
        self._workspace.viewer.update()
        self._workspace.changed.emit(Change.RUN)
