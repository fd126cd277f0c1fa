"""The Decision page: the costs above, a view at the left, and what it all comes to at the right."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.evaluation.cells import Cell
from engine.language import tr
from gui.decision.benefit import BenefitPanel
from gui.decision.breakdown import ClassesPanel, FoldsPanel
from gui.decision.calibration import CalibrationPanel
from gui.decision.controls import ControlsPanel
from gui.decision.cost_curve import CostCurvePanel
from gui.decision.cutoffs import CutoffsPanel
from gui.decision.incidence import IncidencePanel
from gui.decision.matrix import ClassMatrixPanel, MatrixPanel
from gui.decision.meaning import MeaningPanel
from gui.decision.metrics import MetricsPanel, SavedMetricsPanel
from gui.decision.precision import PrecisionPanel
from gui.decision.risk_groups import RiskGroupsPanel
from gui.decision.roc import RocPanel
from gui.decision.rows import CellRowsPanel
from gui.decision.rows_choice import RowsChoice
from gui.decision.spread import SpreadPanel
from gui.decision.subgroups import SubgroupsPanel
from gui.state.change import Change
from gui.state.needs import Need
from gui.theme import TIGHT
from gui.widgets.layout import column, holder, split
from gui.widgets.panel import Page, Steps, bring_forward, offer_tab, tabbed, views


class DecisionPage(Page):
    needs = Need.PREDICTIONS
    follows = Change.RESULT

    def build(self) -> Steps[None]:
        self._many: bool | None = None
        controls = ControlsPanel(self.workspace)
        controls.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        parts = yield from self._views()
        yield
        self.tabs = views(tr("Views of the decision"), parts)
        side = yield from self._consequences()
        yield
        live = column(controls, gap=TIGHT)
        live.addWidget(split("decision-side", (self.tabs, 72), (side, 28)), 1)
        self._live, self._saved = holder(live), SavedMetricsPanel(self.workspace)
        self.body.addWidget(self._live)
        self.body.addWidget(self._saved)

    def obstacle(self) -> str | None:
        result = self.workspace.result
        return None if result and result.validated_on else super().obstacle()

    def _views(self) -> Steps[dict[str, QWidget]]:
        roc, cost = yield from self.make(RocPanel, CostCurvePanel)
        precision, benefit = yield from self.make(PrecisionPanel, BenefitPanel)
        calibration, spread = yield from self.make(CalibrationPanel, SpreadPanel)
        tables = yield from self.make(
            MetricsPanel, ClassesPanel, SubgroupsPanel, FoldsPanel, CutoffsPanel
        )
        self._incidence = IncidencePanel(self.workspace)
        self._classes, self._rows = tables[1], CellRowsPanel(self.workspace)
        yield
        return {
            tr("ROC and costs"): split("roc", (roc, 1), (cost, 1)),
            tr("Precision and net benefit"): split("precision", (precision, 1), (benefit, 1)),
            tr("Calibration"): split("calibration", (calibration, 1), (spread, 1)),
            tr("Incidence"): self._incidence,
            tr("Risk groups"): (yield from self.make(RiskGroupsPanel))[0],
            tr("Metrics"): tabbed(*tables),
            tr("Rows"): self._rows,
        }

    def _consequences(self) -> Steps[QWidget]:
        """What stays in sight whichever view is open."""
        self._all_classes, self._matrix = yield from self.make(ClassMatrixPanel, MatrixPanel)
        for each in self._all_classes, self._matrix:
            each.cell_chosen.connect(self._list_rows)
        self.rows_choice = RowsChoice(self.workspace)
        self.tabs.setCornerWidget(self.rows_choice.mark)  # in sight over an enlarged view too
        parts = (tabbed(self._all_classes, self._matrix), 3), (MeaningPanel(self.workspace), 2)
        side = column(self.rows_choice, gap=TIGHT)
        side.addWidget(split("matrix", *parts, vertical=True), 1)
        return holder(side)

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None
        live = bool(result.assessment or result.training)
        self._live.setVisible(live)
        self._saved.setVisible(not live)
        self.rows_choice.follow()
        offer_tab(self._incidence, result.model.outcome.follow_up is not None)
        many = len(result.classes) > 2
        if many != self._many:
            self._many = many
            for panel in self._all_classes, self._classes:
                offer_tab(panel, many)
            bring_forward(self._all_classes if many else self._matrix)

    def _list_rows(self, cell: Cell) -> None:
        self._matrix.tools.enlarge.setChecked(False)
        self._rows.show_cell(cell)
        bring_forward(self._rows)
