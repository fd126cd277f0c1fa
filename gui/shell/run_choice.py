"""The list of the project's runs. Choosing one brings it back, with its settings."""

from engine.language import tr
from engine.present.updates import update_names
from engine.project import Project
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
        if not changes & (Change.RUN | Change.COMPARISON | Change.CHECKUP):
            return
        project = self._workspace.project
        names = [*kept_names(project), *[tr("Saved model")] * bool(project.imported)]
        shown = len(names) + project.update.position if project.update else _frozen(project)
        self.show_entries([*names, *update_names(project.updates)], shown)
        self.setEnabled(bool(names) and not self._workspace.training.running)

    def _choose(self) -> None:
        workspace, position = self._workspace, self.currentIndex()
        project = workspace.project
        first_update = len(project.runs) + bool(project.imported)
        if position >= first_update:
            workspace.checkups.show_model(position - first_update)
        elif project.update and position == _frozen(project):
            workspace.checkups.show_model(None)
        elif position == len(project.runs):
            workspace.apply(project.showing_imported())
        elif position != project.current:
            workspace.training.bring_back(project.runs[position])


def _frozen(project: Project) -> int:
    """The position in the list of the run or saved model that is on show, or whose update is."""
    if project.current is None:
        return len(project.runs) - (project.imported is None)
    return project.current
