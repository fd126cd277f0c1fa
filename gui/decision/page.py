"""The Decision page: controls above, curves in the middle, and what they come to below."""

from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

from engine.evaluation.cells import Cell
from gui.decision.benefit import BenefitPanel
from gui.decision.breakdown import ClassesPanel, FoldsPanel
from gui.decision.calibration import CalibrationPanel
from gui.decision.controls import ControlsPanel
from gui.decision.cost_curve import CostCurvePanel
from gui.decision.cutoffs import CutoffsPanel
from gui.decision.matrix import ClassMatrixPanel, MatrixPanel
from gui.decision.meaning import MeaningPanel
from gui.decision.metrics import MetricsPanel, SavedMetricsPanel
from gui.decision.precision import PrecisionPanel
from gui.decision.roc import RocPanel
from gui.decision.rows import RowsPanel
from gui.decision.spread import SpreadPanel
from gui.decision.subgroups import SubgroupsPanel
from gui.state.change import Change
from gui.state.needs import Need
from gui.widgets.layout import column, holder, split
from gui.widgets.panel import Page, Steps, tabbed


class DecisionPage(Page):
    needs = Need.VALIDATION
    follows = Change.RESULT

    def build(self) -> Steps[None]:
        self._many: bool | None = None
        controls = ControlsPanel(self.workspace)
        controls.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        halves = ((yield from self._curves()), 11), ((yield from self._results()), 9)
        yield
        live = column(controls)
        live.addWidget(split("decision", *halves, vertical=True), 1)
        self._live, self._saved = holder(live), SavedMetricsPanel(self.workspace)
        self.body.addWidget(self._live)
        self.body.addWidget(self._saved)

    def obstacle(self) -> str | None:
        result = self.workspace.result
        return None if result and result.validated_on else super().obstacle()

    def _curves(self) -> Steps[QWidget]:
        roc, cost = yield from self.make(RocPanel, CostCurvePanel)
        kinds = PrecisionPanel, BenefitPanel, CalibrationPanel, SpreadPanel
        others = tabbed(*(yield from self.make(*kinds)))
        return split("decision-curves", (roc, 1), (cost, 1), (others, 1))

    def _results(self) -> Steps[QWidget]:
        yield
        workspace = self.workspace
        self._all_classes, matrix = ClassMatrixPanel(workspace), MatrixPanel(workspace)
        self._rows, self._classes = RowsPanel(workspace), ClassesPanel(workspace)
        for each in self._all_classes, matrix:
            each.cell_chosen.connect(self._list_rows)
        yield
        tables = tabbed(
            MetricsPanel(workspace),
            self._classes,
            self._rows,
            SubgroupsPanel(workspace),
            FoldsPanel(workspace),
            CutoffsPanel(workspace),
        )
        yield
        parts = (tabbed(self._all_classes, matrix), 9), (tables, 16), (MeaningPanel(workspace), 9)
        return split("decision-results", *parts)

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None
        self._live.setVisible(result.assessment is not None)
        self._saved.setVisible(result.assessment is None)
        many = len(result.classes) > 2
        if many != self._many:
            self._many = many
            for panel in self._all_classes, self._classes:
                _tabs_of(panel).setTabVisible(_tabs_of(panel).indexOf(panel), many)
            _tabs_of(self._all_classes).setCurrentIndex(0 if many else 1)

    def _list_rows(self, cell: Cell) -> None:
        self._rows.show_cell(cell)
        _tabs_of(self._rows).setCurrentWidget(self._rows)


def _tabs_of(panel: QWidget) -> QTabWidget:
    stack = panel.parent()
    tabs = stack and stack.parent()
    assert isinstance(tabs, QTabWidget)
    return tabs
