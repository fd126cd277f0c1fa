"""Why one case has its risk: each step's name at the left, and its log-odds at the right."""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine.explain.case import Explanation
from engine.language import tr
from engine.present.waterfall import step_texts, waterfall_chart
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.widgets.chart import ChartPlot

MOST_BARS = 10
_WIDEST_NAME = 210  # pixels


class Waterfall(ChartPlot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Why this risk"))
        self.setAccessibleDescription(tr("What each predictor adds to the log-odds of this case."))
        self.names: list[str] = []  # from the top down; the last is the total
        self.amounts: list[str] = []
        self.plotItem.showAxis("right")
        for side in "left", "right":
            self.plotItem.getAxis(side).setStyle(tickLength=0, tickTextOffset=GAP)
        self.themed(self._style_sides)
        self.read_out = self._read_out

    def show_explanation(self, explanation: Explanation, event: str, cutoff: float | None) -> None:
        self.names, self.amounts = step_texts(explanation)
        self.show_chart(chart := waterfall_chart(explanation, event, cutoff))
        self.set_labels(chart.x_label, "")
        self.setYRange(chart.y_range[0], 1)  # with a row for the heading
        metrics, middle = self.fontMetrics(), Qt.TextElideMode.ElideMiddle
        # Without its heading, a total of 0.63 would pass for a risk.
        for side, texts in ("left", ["", *self.names]), ("right", [tr("log-odds"), *self.amounts]):
            fitted = [metrics.elidedText(text, middle, _WIDEST_NAME) for text in texts]
            axis = self.plotItem.getAxis(side)
            axis.setTicks([[(1 - row, text) for row, text in enumerate(fitted)]])
            axis.setWidth(max(map(metrics.horizontalAdvance, fitted)) + 2 * GAP)

    def _read_out(self, _x: float, y: float) -> str | None:
        if not 0 <= (row := round(-y)) < len(self.names):
            return None
        amount = self.amounts[row].removeprefix("= ")
        return tr("{name}\n{amount} in log-odds").format(name=self.names[row], amount=amount)

    def _style_sides(self) -> None:
        for side in "left", "right":
            axis = self.plotItem.getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(theme.colour(Colour.TEXT))
