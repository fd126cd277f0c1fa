"""A plot of a chart that the engine describes, with marks that move over it."""

from collections.abc import Sequence

from engine.present.charts import Chart, Series
from gui.state.workspace import Workspace
from gui.widgets.layer import Layer, legend_key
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
