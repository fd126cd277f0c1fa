"""The list of the project's runs. Choosing one brings it back, with its settings."""

from engine.language import tr
from engine.project_comparison import kept_names
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.deliberate import on_deliberate_choice
from gui.widgets.elided_choice import ElidedChoice
from gui.widgets.text import describe


class RunChoice(ElidedChoice):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(placeholderText=tr("No run yet"))
        self._workspace = workspace
        describe(self, tr("Run"), tr("Every run is kept. Choose one to bring it back."))
        on_deliberate_choice(self, self._choose)
        workspace.changed.connect(self._follow)
        self.setEnabled(False)

    def _follow(self, changes: Change) -> None:
        if not changes & (Change.RUN | Change.COMPARISON):
            return
        project = self._workspace.project
        names = [*kept_names(project), *[tr("Saved model")] * bool(project.imported)]
        self.show_entries(names, len(names) - 1 if project.current is None else project.current)
        self.setEnabled(bool(names) and not self._workspace.training.running)

    def _choose(self) -> None:
        workspace, position = self._workspace, self.currentIndex()
        project = workspace.project
        if position == len(project.runs):
            workspace.apply(project.showing_imported())
        elif position != project.current:
            workspace.training.bring_back(project.runs[position])
