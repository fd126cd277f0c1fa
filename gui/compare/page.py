"""The Compare page: what to add above, and below it the entries beside one view of them."""

from engine.language import tr
from gui.compare.adding import AddingBar
from gui.compare.curves import OTHER_CURVES, ROC, ErrorCurves
from gui.compare.differences import CheapestPanel, DifferencesPanel
from gui.compare.side_by_side import AllMetricsPanel, SideBySidePanel
from gui.state.change import Change
from gui.state.needs import Need
from gui.widgets.layout import split
from gui.widgets.panel import Page, Steps, bring_forward, tabbed, views


class ComparePage(Page):
    needs = Need.VALIDATION
    follows = Change.RUN | Change.RESULT | Change.POINT | Change.COMPARISON

    def build(self) -> Steps[None]:
        self._of_runs = False
        self.adding, entries = AddingBar(self.workspace), SideBySidePanel(self.workspace)
        tests = yield from self.make(DifferencesPanel, AllMetricsPanel, CheapestPanel)
        tables = split("entries", (entries, 6), (tabbed(*tests), 5), vertical=True)
        self._roc, self._errors, *others = yield from self.make(ROC, ErrorCurves, *OTHER_CURVES)
        yield
        plots = self._roc, self._errors, *others
        curves = views(tr("Curves"), {plot.title.text(): plot for plot in plots})
        self.body.addWidget(self.adding)
        self.body.addWidget(split("overlays", (tables, 56), (curves, 44)), 1)

    def refresh(self, changes: Change) -> None:
        self.workspace.comparisons.update()
        self.adding.refresh(changes)
        # Runs differ in how they learn. Other methods and scores have no rounds, only a ROC.
        project = self.workspace.project
        of_runs = len(project.runs) > 1 and not (project.baselines or project.scores)
        if of_runs != self._of_runs:
            self._of_runs = of_runs
            bring_forward(self._errors if of_runs else self._roc)
