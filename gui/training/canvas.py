"""Painting straight onto a plot, in pixels, for pictures that plot items would draw slowly."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from engine.arrays import Bools, Floats, Ints
from engine.teaching.axis import Axis
from gui.theme import Colour, series_colour, theme
from gui.widgets.plot import Plot, pen

_TICKS = 6
_RADIUS = 3.8  # pixels, of a row of average weight
_RADIUS_LIMITS = 2.5, 13.0
_FEW_POINTS = 30
_RING_GAP = 2.2


class Canvas(QGraphicsWidget):
    """Covers the plot's area, under the plot's own items."""

    def __init__(self, plot: Plot, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw
        self._box: Any = plot.plotItem.vb
        self.setParentItem(self._box)
        self.setZValue(-1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._box.sigResized.connect(self._fit)
        self._fit()

    def across(self, x: Floats | float) -> Any:
        """Pixels from the left."""
        low, high = self._box.viewRange()[0]
        return (x - low) / (high - low) * self.size().width()

    def down(self, y: Floats | float) -> Any:
        """Pixels from the top."""
        low, high = self._box.viewRange()[1]
        return (high - y) / (high - low) * self.size().height()

    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        self._draw(painter)

    def _fit(self) -> None:
        self.setGeometry(QRectF(QPointF(), self._box.size()))


def show_axis(plot: Plot, side: str, axis: Axis) -> None:
    """Give the bottom or the left of a plot a predictor's range and ticks."""
    plot.plotItem.getAxis(side).setTicks([axis.ticks(_TICKS)])
    (plot.setXRange if side == "bottom" else plot.setYRange)(axis.low, axis.end, padding=0)


def point_radii(weights: Floats) -> Floats:
    """A point's area is its weight, as far as it can still be seen and hides little else."""
    scale = _RADIUS * (2 if len(weights) <= _FEW_POINTS else 1)
    return (scale * np.sqrt(weights)).clip(*_RADIUS_LIMITS)


def draw_points(
    painter: QPainter, x: Floats, y: Floats, radii: Floats, labels: Ints, wrong: Bools
) -> None:
    """Rows in the colours of their classes, with a ring round each mistake."""
    spots = [(QPointF(*at), r, r) for *at, r in np.column_stack([x, y, radii]).tolist()]
    painter.setPen(pen(Colour.SURFACE, 1))
    # Large ones first, so that they hide no small one; classes within a size need fewer brushes.
    label = None
    for point in np.lexsort((labels, -radii.round())).tolist():
        if labels[point] != label:
            label = labels[point]
            painter.setBrush(theme.colour(series_colour(label)))
        painter.drawEllipse(*spots[point])
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(Colour.TEXT, 1))
    for point in np.flatnonzero(wrong).tolist():
        centre, radius, _ = spots[point]
        painter.drawEllipse(centre, radius + _RING_GAP, radius + _RING_GAP)
