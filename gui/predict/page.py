"""The Predict page."""

from PySide6.QtWidgets import QTabWidget

from gui.predict.case import CasePanel
from gui.predict.file import FilePanel
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.store import Case
from gui.widgets.panel import Page, Steps, tabbed


class PredictPage(Page):
    needs = Need.MODEL
    follows = Change.CASE

    def build(self) -> Steps[None]:
        self._case: Case | None = None
        self.body.addWidget(tabbed(*(yield from self.make(CasePanel, FilePanel))))

    def refresh(self, changes: Change) -> None:
        if self.workspace.case is not self._case and (tabs := self.findChild(QTabWidget)):
            self._case = self.workspace.case
            tabs.setCurrentIndex(0)
