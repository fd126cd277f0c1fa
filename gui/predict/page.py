"""The Predict page."""

from PySide6.QtWidgets import QTabWidget

from gui.predict.case import CasePanel
from gui.predict.file import FilePanel
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Case, Workspace
from gui.widgets.panel import Page, tabbed


class PredictPage(Page):
    needs = Need.MODEL
    follows = Change.CASE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._case: Case | None = None
        self.body.addWidget(tabbed(CasePanel(workspace), FilePanel(workspace)))

    def refresh(self, changes: Change) -> None:
        if self.workspace.case is not self._case and (tabs := self.findChild(QTabWidget)):
            self._case = self.workspace.case
            tabs.setCurrentIndex(0)
