"""A plot over time with rows of numbers under its axis, as survival curves have."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from engine.present.charts import Chart, Ticks
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.widgets.chart import ChartPlot

WIDEST_NAME = 140  # pixels
CELL = 70


class AtRiskPlot(ChartPlot):
    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self._footing = _Footing(self.plotItem.vb, self.fontMetrics())
        layout = self.plotItem.layout
        layout.removeItem(self.legend)
        layout.addItem(self._footing, 4, 0, 1, 3)
        layout.addItem(self.legend, 5, 0, 1, 3)

    def show_chart(self, chart: Chart) -> None:
        super().show_chart(chart)
        self._footing.show_rows(chart.footing)
        self.plotItem.getAxis("left").setWidth(self._footing.name_width + CELL / 3)


class _Footing(QGraphicsWidget):
    def __init__(self, box: Any, metrics: QFontMetrics) -> None:
        super().__init__()
        self._box, self._metrics = box, metrics
        self._rows: tuple[tuple[str, Ticks], ...] = ()
        self.name_width = 0

    def show_rows(self, rows: tuple[tuple[str, Ticks], ...]) -> None:
        self._rows = rows
        widest = max((self._metrics.horizontalAdvance(name) for name, _ in rows), default=0)
        self.name_width = min(widest + GAP, WIDEST_NAME)
        height = len(rows) * self._metrics.height() + GAP
        self.setMinimumHeight(height)
        self.setMaximumHeight(height)
        self.update()

    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        height = self._metrics.height()
        for line, (name, cells) in enumerate(self._rows):
            top = line * height
            painter.setPen(theme.colour(Colour.MUTED))
            name = self._metrics.elidedText(name, Qt.TextElideMode.ElideRight, self.name_width)
            painter.drawText(QRectF(0, top, self.name_width, height), name)
            painter.setPen(theme.colour(Colour.TEXT))
            for time, text in cells:
                x = self.mapFromScene(self._box.mapViewToScene(QPointF(time, 0))).x()
                cell = QRectF(x - CELL / 2, top, CELL, height)
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
