"""A panel that draws one of the engine's charts, so that a drag repaints only the marks."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.charts import Chart, Series
from gui.decision.base import DecisionPanel, on_show
from gui.decision.layer import Layer, legend_key
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.plot import Plot

PADDING = 0.03  # of each range, so that a marker in a corner is seen whole


class ChartPlot(Plot):
    chart = Chart("", "", "", ())

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.setMinimumSize(260, 150)  # the axes and the legend take half of this
        self._curves = Layer(self.plotItem.vb, still=True)
        self._marks = Layer(self.plotItem.vb, still=False)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.set_labels(chart.x_label, chart.y_label)
        self.plotItem.vb.setRange(xRange=chart.x_range, yRange=chart.y_range, padding=PADDING)
        self._curves.show_series(chart.series)
        self.show_marks(self._marks.series)

    def show_marks(self, marks: Sequence[Series]) -> None:
        self._marks.show_series(marks)
        self.set_legend([legend_key(each) for each in (*self.chart.series, *marks) if each.name])

    def mark(self, key: str) -> Series:
        return next(series for series in self._marks.series if series.key == key)


class ChartPanel(DecisionPanel):
    """A chart that is drawn once for each view and prevalence, and the marks that move on it."""

    needs_both_classes = True

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self._prevalence: float | None = None
        self.plot = ChartPlot(workspace, title)
        self.plot.setAccessibleDescription(explanation)
        self.plot.read_out = self.read_out
        self.body.addWidget(self.plot, 1)

    def steer(
        self, picked: Callable[[float, float], None], stepped: Callable[[Workspace, int], None]
    ) -> None:
        """Say what dragging and the arrow keys do."""
        self.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.plot.picked.connect(picked)
        self.plot.stepped.connect(lambda step: stepped(self.workspace, step))

    def draw(self, assessment: Assessment, point: Point) -> None:
        raise NotImplementedError

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        raise NotImplementedError

    def read_out(self, x: float, y: float) -> str | None:
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        if Change.VIEW in changes or point.operating.prevalence != self._prevalence:
            self._prevalence = point.operating.prevalence
            self.draw(assessment, point)
        self.plot.show_marks(self.marks(assessment, point))
