"""A plot of a chart that the engine describes, with marks that move over it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from PySide6.QtGui import QResizeEvent

from engine.export.figures import FigureSettings
from engine.present.charts import Chart, Series
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN
from gui.widgets.layer import Layer, legend_key
from gui.widgets.plot import Plot

PADDING = 0.03  # of each range, so that a marker in a corner is seen whole


class ChartPlot(Plot):
    chart = Chart("", "", "", ())
    draggable: Container[str] = ()  # the keys of the marks that are handles
    _fitted: object = None

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.setMinimumSize(260, 150)  # the axes and the legend take half of this
        self._curves = Layer(self.plotItem.vb, still=True)
        self._curves.setZValue(-1)  # under any items that a panel adds
        self._marks = Layer(self.plotItem.vb, still=False)
        self.handles = self._handles

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.set_labels(chart.x_label, chart.y_label)
        self.plotItem.vb.setRange(xRange=chart.x_range, yRange=chart.y_range, padding=PADDING)
        for side, ticks in ("bottom", chart.x_ticks), ("left", chart.y_ticks):
            self.plotItem.getAxis(side).setTicks([ticks] if ticks else None)
        self._curves.show_series(chart.series)
        self.show_marks(self._marks.series)

    def show_marks(self, marks: Sequence[Series]) -> None:
        self._marks.show_series(marks)
        self.set_legend([legend_key(each) for each in (*self.chart.series, *marks) if each.name])
        self._fit()
        self.redrawn.emit()

    def drawing(self, settings: FigureSettings) -> Chart:
        return replace(self.chart, series=(*self.chart.series, *self._marks.series))

    def mark(self, key: str) -> Series:
        return next(series for series in self._marks.series if series.key == key)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit()

    def _handles(self) -> Iterator[tuple[float, float | None]]:
        for mark in self._marks.series:
            if mark.key in self.draggable and len(mark.x):
                yield mark.x[0], mark.y[0] if mark.shape == "marker" else None

    def _fit(self) -> None:
        """Widen the margins until the data of a square chart fill a square."""
        shape = self.chart.square and (self.size(), self.legend.keys)
        if shape == (self._fitted or False):
            return
        self._fitted = shape
        layout, box, aside, below = self.plotItem.layout, self.plotItem.vb, 0.0, 0.0
        # Left to itself, the axis takes its width only when it is painted.
        width = self.fontMetrics().horizontalAdvance("0.00") + 2 * self.fontMetrics().height()
        self.plotItem.getAxis("left").setWidth(width if shape else None)
        for _ in range(4 if shape else 1):  # a narrower legend may wrap, and so take more height
            layout.setContentsMargins(aside, GAP, MARGIN + aside, below)
            layout.activate()
            spare = box.width() - box.height() + 2 * aside - below
            aside, below = max(spare, 0) / 2, max(-spare, 0)
