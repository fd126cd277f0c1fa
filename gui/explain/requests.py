"""Starting the bootstrap refits. They go on while other pages are shown."""

from PySide6.QtWidgets import QPushButton

from engine.language import tr
from engine.progress import Progress
from engine.project_runs import with_findings
from engine.training import bootstrap
from engine.training.run import Refit, Run
from gui.state.workspace import Workspace
from gui.widgets.text import describe

_REFITTING = "refitting"


def finished_run(workspace: Workspace) -> Run | None:
    run = workspace.result.run if workspace.result else None
    return run if run and run.finished and not workspace.training.running else None


class StabilityButton(QPushButton):
    """It is on offer while the run on show has not been refitted."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Check stability"))
        self._workspace = workspace
        explanation = tr(
            "Train again on {count} bootstrap samples of the patients, for a band on each effect, "
            "an interval on a case's risk, and how often each predictor is chosen."
        )
        describe(self, self.text(), explanation.format(count=bootstrap.REFITS))
        self.clicked.connect(self._start)
        workspace.worker.activity_changed.connect(self.follow)

    def follow(self) -> None:
        run = finished_run(self._workspace)
        self.setVisible(run is not None and not run.refits)
        self.setEnabled(not self._workspace.worker.is_busy(_REFITTING))

    def _start(self) -> None:
        workspace = self._workspace
        if (run := finished_run(workspace)) is None:
            return

        def work(progress: Progress) -> tuple[Refit, ...]:
            return bootstrap.refit(run, bootstrap.REFITS, progress)

        def done(refits: tuple[Refit, ...]) -> None:
            workspace.apply(with_findings(workspace.project, run, refits=refits))

        workspace.worker.submit(_REFITTING, work, done, doing=tr("Refitting"))
