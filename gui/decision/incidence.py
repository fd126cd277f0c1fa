"""The observed incidence over time, by predicted risk."""

import numpy as np

from engine.language import tr
from engine.present.charts import Chart
from engine.present.follow_up import incidence_chart
from engine.present.formats import percent_text
from gui.decision.base import DecisionPanel, shows_training
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.at_risk import AtRiskPlot
from gui.widgets.text import ElidedLabel


class IncidencePanel(DecisionPanel):
    needs = Need.VALIDATION  # the training rows lack the lost, who belong among those at risk

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "How the event builds up among the validation rows of low and of high predicted risk. "
            "The curves are of your risk groups if you have set any, and else of thirds."
        )
        super().__init__(workspace, tr("Observed incidence"), explanation)
        self._shown: object = None
        self.plot = AtRiskPlot(workspace, tr("Observed incidence"))
        self.plot.setAccessibleDescription(explanation)
        self.plot.read_out = self._read_out
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(ElidedLabel(tr("Under the axis: patients still at risk."), "muted"))

    def obstacle(self) -> str | None:
        result = self.workspace.result
        if shows_training(self.workspace):
            return tr("The incidence is drawn for the validation rows only.")
        if result and result.predictions and result.predictions.follow_up is None:
            return tr("This needs an outcome with a follow-up time and a horizon.")
        return super().obstacle()

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None and result.assessment is not None
        assessment, operating = result.assessment, result.operating
        grouping = operating.risk_groups, operating.prevalence
        if Change.RESULT in changes or grouping != self._shown:
            self._shown = grouping
            self.compute(lambda _progress: incidence_chart(assessment, operating), self._show)

    def _show(self, chart: Chart | None) -> None:
        if chart:
            self.plot.show_chart(chart)

    def _read_out(self, x: float, _y: float) -> str:
        return "\n".join(
            f"{one.name}: {percent_text(float(np.interp(x, one.x, one.y)), 1)}"
            for one in self.plot.chart.series
        )
