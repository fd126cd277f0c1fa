"""Painting the series of the engine's charts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from engine.arrays import Floats
from engine.present.charts import Meaning, Series
from gui.theme import Colour, series_colour, theme
from gui.widgets.legend import Key
from gui.widgets.plot import pen

_COLOURS: dict[Meaning, Colour] = {
    "model": Colour.HELD_OUT,
    "training": Colour.TRAINING,
    "event": Colour.EVENT,
    "other": Colour.NON_EVENT,
    "reference": Colour.REFERENCE,
    "point": Colour.OPERATING,
    "hindsight": Colour.INDIGO,
}


def _colour(series: Series) -> Colour:
    if series.meaning != "entry":
        return _COLOURS[series.meaning]
    # The run on show keeps the colour that its curves have on the Decision page.
    swapped = {series_colour(0): _COLOURS["model"], _COLOURS["model"]: series_colour(0)}
    return swapped.get(colour := series_colour(series.entry), colour)


class Layer(QGraphicsWidget):
    """Series laid over a plot's view box. Qt keeps a `still` layer as a picture between changes."""

    def __init__(self, box: Any, still: bool) -> None:
        super().__init__(box)
        self.series: Sequence[Series] = ()
        self._box, self._still = box, still
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setExportMode(False)
        box.geometryChanged.connect(self._fit)
        self._fit()

    def show_series(self, series: Sequence[Series]) -> None:
        self.series = series
        self.update()

    def setExportMode(self, export: bool, _options: object = None) -> None:
        """A saved drawing takes the lines themselves, not the picture of them."""
        modes = QGraphicsWidget.CacheMode
        self.setCacheMode(
            modes.DeviceCoordinateCache if self._still and not export else modes.NoCache
        )

    def _fit(self) -> None:
        self.setGeometry(self._box.rect())

    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        size, ((left, right), (bottom, top)) = self.size(), self._box.viewRange()
        across, down = size.width() / (right - left), size.height() / (top - bottom)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for series in self.series:
            low = np.zeros_like(series.y) if series.low is None else series.low
            pixels = (series.x - left) * across, (top - series.y) * down, (top - low) * down
            if series.shape == "cells":
                _paint_cells(painter, series, *pixels[:2], (across, down))
            _paint_series(painter, series, *pixels)


def _paint_cells(
    painter: QPainter, series: Series, x: Floats, y: Floats, size: tuple[float, float]
) -> None:
    """On whole pixels, or a seam would show between neighbours."""
    colour = theme.colour(_colour(series), series.shade)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for left, top, right, bottom in np.rint([x, y - size[1], x + size[0], y]).T:
        painter.fillRect(QRectF(QPointF(left, top), QPointF(right, bottom)), colour)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_series(painter: QPainter, series: Series, x: Floats, y: Floats, low: Floats) -> None:
    """The coordinates are in pixels."""
    colour = _colour(series)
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


def legend_key(series: Series) -> Key:
    colour = _colour(series)
    match series.shape:
        case "dashed":
            return Key(series.name, colour, "dashes")
        case "dots" | "marker":
            return Key(series.name, colour, "dot")
        case "cells":
            return Key(series.name, colour, "cell", series.shade)
        case "band" | "bars":
            return Key(series.name, colour, "box")
    return Key(series.name, colour)
