"""Drawing the engine's charts, so that a drag repaints nothing but the marks."""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from engine.arrays import Floats
from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.charts import Chart, Meaning, Series
from gui.decision.base import DecisionPanel, on_show
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour, theme
from gui.widgets.legend import Key
from gui.widgets.plot import Plot, pen

_COLOURS: dict[Meaning, Colour] = {
    "model": Colour.HELD_OUT,
    "event": Colour.EVENT,
    "other": Colour.NON_EVENT,
    "reference": Colour.REFERENCE,
    "point": Colour.OPERATING,
    "hindsight": Colour.TRAINING,
}
PADDING = 0.03  # of each range, so that a marker in a corner is seen whole


class ChartPlot(Plot):
    """The chart is the view's background, which Qt keeps as a picture; the marks go over it."""

    chart = Chart("", "", "", ())
    marks: Sequence[Series] = ()

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.setCacheMode(self.CacheModeFlag.CacheBackground)
        self.plotItem.vb.geometryChanged.connect(self._repaint_chart)
        theme.changed.connect(self._repaint_chart)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.set_labels(chart.x_label, chart.y_label)
        self.plotItem.vb.setRange(xRange=chart.x_range, yRange=chart.y_range, padding=PADDING)
        self._repaint_chart()
        self.show_marks(self.marks)

    def show_marks(self, marks: Sequence[Series]) -> None:
        self.marks = marks
        self.set_legend([_key(each) for each in (*self.chart.series, *marks) if each.name])
        self.viewport().update(self._area().toAlignedRect())

    def mark(self, key: str) -> Series:
        return next(series for series in self.marks if series.key == key)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawBackground(painter, rect)
        self._paint(painter, self.chart.series)

    def drawForeground(self, painter: QPainter, _rect: QRectF | QRect) -> None:
        self._paint(painter, self.marks)

    def _repaint_chart(self) -> None:
        self.resetCachedContent()
        self.viewport().update()

    def _area(self) -> QRectF:
        area: QRectF = self.plotItem.vb.mapRectToScene(self.plotItem.vb.rect())
        return area

    def _paint(self, painter: QPainter, all_series: Sequence[Series]) -> None:
        area, ((left, right), (bottom, top)) = self._area(), self.plotItem.vb.viewRange()

        def across(x: Floats) -> Floats:
            return np.asarray(area.left() + (x - left) / (right - left) * area.width())

        def down(y: Floats) -> Floats:
            return np.asarray(area.bottom() - (y - bottom) / (top - bottom) * area.height())

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        for series in all_series:
            low = np.zeros_like(series.y) if series.low is None else series.low
            _paint_series(painter, series, across(series.x), down(series.y), down(low))
        painter.restore()


def _paint_series(painter: QPainter, series: Series, x: Floats, y: Floats, low: Floats) -> None:
    """The coordinates are in pixels."""
    colour = _COLOURS[series.meaning]
    match series.shape:
        case "line":
            painter.strokePath(_path(x, y), pen(colour))
        case "dashed":
            painter.strokePath(_path(x, y), pen(colour, 1.3, dashed=True))
        case "segments":
            painter.strokePath(_path(x, y, "pairs"), pen(colour, 1, opacity=0.3))
        case "whiskers":
            ends = np.column_stack([low, y]).ravel()
            painter.strokePath(_path(np.repeat(x, 2), ends, "pairs"), pen(colour, 1.3))
        case "band":
            outline = _path(np.append(x, x[::-1]), np.append(y, low[::-1]))
            painter.fillPath(outline, theme.colour(colour, 0.15))
        case "bars":
            for left, right, end, base in zip(x[:-1], x[1:], y, low, strict=True):
                bar = QRectF(QPointF(left + 0.5, end), QPointF(right - 0.5, base))
                painter.fillRect(bar.normalized(), theme.colour(colour, 0.8))
        case "dots" | "marker":
            radius = 7.5 if series.shape == "marker" else 4
            painter.setPen(pen(Colour.SURFACE, 1))
            painter.setBrush(theme.colour(colour))
            for centre in map(QPointF, x, y):
                painter.drawEllipse(centre, radius, radius)


def _path(x: Floats, y: Floats, connect: str = "all") -> QPainterPath:
    path: QPainterPath = pg.arrayToQPath(x, y, connect)
    return path


def _key(series: Series) -> Key:
    colour = _COLOURS[series.meaning]
    match series.shape:
        case "dashed":
            return Key(series.name, colour, "dashes")
        case "dots" | "marker":
            return Key(series.name, colour, "dot")
        case "band" | "bars":
            return Key(series.name, colour, "box")
    return Key(series.name, colour)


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
