"""The curves of all entries, drawn over each other."""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.comparing.comparison import Comparison
from engine.language import tr
from engine.present.charts import Chart
from engine.present.formats import percent_text
from engine.present.overlays import (
    benefit_overlay,
    calibration_overlay,
    cost_overlay,
    error_overlay,
    pr_overlay,
    roc_overlay,
)
from engine.present.rounds import RoundAxis
from gui.compare.base import ComparisonPanel
from gui.state.workspace import Workspace
from gui.widgets.chart import ChartPlot


class Curves(ComparisonPanel):
    def __init__(
        self,
        title: str,
        explanation: str,
        chart_of: Callable[[Comparison], Chart],
        workspace: Workspace,
    ) -> None:
        super().__init__(workspace, title, explanation)
        self._chart_of = chart_of
        self.plot = ChartPlot(workspace, title)
        self.plot.setAccessibleDescription(explanation)
        self.plot.read_out = self._read_out
        self.body.addWidget(self.plot, 1)

    def lack(self, comparison: Comparison) -> str | None:
        return None if comparison.overlaid else tr("These rows hold only one class.")

    def show_comparison(self, comparison: Comparison) -> None:
        self.compute(lambda _progress: self._chart_of(comparison), self.plot.show_chart)

    def _read_out(self, x: float, _y: float) -> str:
        curves = (one for one in self.plot.chart.series if one.meaning == "entry" and one.name)
        heights = [f"{one.name}: {self.height_text(np.interp(x, one.x, one.y))}" for one in curves]
        return "\n".join([self.place_text(x), *heights])

    def place_text(self, x: float) -> str:
        return tr("{quantity} at {x:.2f}").format(quantity=self.plot.chart.y_label, x=x)

    def height_text(self, y: float) -> str:
        return f"{y:z.3f}"


class ErrorCurves(Curves):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each run's error by the plain vote, before calibration and costs: on the validation "
            "rows, and dashed on the training rows."
        )
        super().__init__(tr("Error by round"), explanation, error_overlay, workspace)
        self._axis = RoundAxis.of(1)

    def lack(self, comparison: Comparison) -> str | None:
        result = self.workspace.result
        if not comparison.runs or (result and result.external):
            return tr("The error by round is known only for a run's own validation rows.")
        return None

    def show_comparison(self, comparison: Comparison) -> None:
        self._axis = RoundAxis.of(max(len(run.model.rounds) for run in comparison.runs.values()))
        super().show_comparison(comparison)

    def place_text(self, x: float) -> str:
        return tr("Validation error at round {number:,}").format(number=self._axis.round_at(x))

    def height_text(self, y: float) -> str:
        return percent_text(y / 100, 1)


ROC = partial(Curves, tr("ROC"), tr("Nearer to the top left corner is better."), roc_overlay)
OTHER_CURVES = (
    partial(
        Curves, tr("Calibration"), tr("Nearer to the diagonal is better."), calibration_overlay
    ),
    partial(
        Curves,
        tr("Costs"),
        tr("The lowest cost that any cut-off reaches. Lower is better."),
        cost_overlay,
    ),
    partial(
        Curves,
        tr("Net benefit"),
        tr("The decision curve. Higher is better. A score that is no risk has none."),
        benefit_overlay,
    ),
    partial(
        Curves, tr("Precision-recall"), tr("Nearer to the top right corner is better."), pr_overlay
    ),
)
