"""The Compare page: what to add above, metrics and tests at the left, curves at the right."""

from gui.compare.adding import AddingBar
from gui.compare.curves import CURVES
from gui.compare.differences import CheapestPanel, DifferencesPanel
from gui.compare.side_by_side import SideBySidePanel
from gui.state.change import Change
from gui.state.needs import Need
from gui.widgets.layout import split
from gui.widgets.panel import Page, Steps, tabbed


class ComparePage(Page):
    needs = Need.VALIDATION
    follows = Change.RUN | Change.RESULT | Change.POINT | Change.COMPARISON

    def build(self) -> Steps[None]:
        workspace = self.workspace
        self.adding, performances = AddingBar(workspace), SideBySidePanel(workspace)
        tests = tabbed(DifferencesPanel(workspace), CheapestPanel(workspace))
        tables = split("compare-tables", (performances, 1), (tests, 1), vertical=True)
        curves = tabbed(*(yield from self.make(*CURVES)))
        self.body.addWidget(self.adding)
        self.body.addWidget(split("compare", (tables, 5), (curves, 3)), 1)

    def refresh(self, changes: Change) -> None:
        self.workspace.comparisons.update()
        self.adding.refresh(changes)
