"""The curves of all entries, drawn over each other."""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.comparing.comparison import Comparison
from engine.language import tr
from engine.present.charts import Chart
from engine.present.overlays import benefit_overlay, cost_overlay, pr_overlay, roc_overlay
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
        self.plot.show_chart(self._chart_of(comparison))

    def _read_out(self, x: float, _y: float) -> str:
        chart = self.plot.chart
        curves = (series for series in chart.series if series.meaning == "entry")
        heights = [f"{one.name}: {np.interp(x, one.x, one.y):z.3f}" for one in curves]
        return "\n".join(
            [tr("{quantity} at {x:.2f}").format(quantity=chart.y_label, x=x), *heights]
        )


CURVES = (
    partial(Curves, tr("ROC"), tr("Nearer to the top left corner is better."), roc_overlay),
    partial(
        Curves, tr("Precision-recall"), tr("Nearer to the top right corner is better."), pr_overlay
    ),
    partial(
        Curves,
        tr("Cost curve"),
        tr("The lowest cost that any cut-off reaches. Lower is better."),
        cost_overlay,
    ),
    partial(
        Curves,
        tr("Net benefit"),
        tr("The decision curve. Higher is better. A score that is no risk has none."),
        benefit_overlay,
    ),
)
