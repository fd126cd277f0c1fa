"""The Compare page: what to add above, figures and tests at the left, curves at the right."""

from gui.compare.adding import AddingBar
from gui.compare.curves import BenefitCurves, CostCurves, PrecisionCurves, RocCurves
from gui.compare.differences import CheapestPanel, DifferencesPanel
from gui.compare.standings import StandingsPanel
from gui.state.change import Change
from gui.state.needs import Need
from gui.widgets.layout import split
from gui.widgets.panel import Page, Steps, tabbed


class ComparePage(Page):
    needs = Need.JUDGED
    follows = Change.RUN | Change.VIEW | Change.POINT | Change.COMPARISON

    def build(self) -> Steps[None]:
        workspace = self.workspace
        self.adding, standings = AddingBar(workspace), StandingsPanel(workspace)
        self.adding.keep.clicked.connect(standings.offer_renaming)
        tests = tabbed(DifferencesPanel(workspace), CheapestPanel(workspace))
        tables = split("compare-tables", (standings, 1), (tests, 1), vertical=True)
        kinds = RocCurves, PrecisionCurves, CostCurves, BenefitCurves
        curves = tabbed(*(yield from self.make(*kinds)))
        self.body.addWidget(self.adding)
        self.body.addWidget(split("compare", (tables, 5), (curves, 3)), 1)

    def refresh(self, changes: Change) -> None:
        self.workspace.contest.update()
        self.adding.refresh(changes)
