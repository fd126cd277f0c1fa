"""A legend that stands under a plot and wraps, so that it never covers the data."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from gui.theme import MARGIN, TIGHT, Colour, theme

SWATCH = 16  # pixels
LONGEST_TEXT = 320


class Key(NamedTuple):
    text: str
    colour: Colour
    shape: Literal["line", "dashes", "dot", "ring", "box", "cell"] = "line"
    opacity: float = 1  # of a cell


class Legend(QGraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: tuple[Key, ...] = ()
        self.geometryChanged.connect(self._fit)
        self._fit()

    def set_keys(self, keys: Sequence[Key]) -> None:
        if tuple(keys) != self.keys:
            self.keys = tuple(keys)
            self._fit()
            self.update()

    def _fit(self) -> None:
        height = max((box.bottom() for _, _, box in self._places()), default=0)
        self.setMinimumHeight(height)
        self.setMaximumHeight(height)

    def _places(self) -> Iterator[tuple[Key, str, QRectF]]:
        metrics = QFontMetricsF(self.font())
        x, y = 0.0, float(TIGHT)
        room = min(LONGEST_TEXT, self.size().width() - SWATCH - TIGHT)
        for key in self.keys:
            text = metrics.elidedText(key.text, Qt.TextElideMode.ElideRight, room)
            width = SWATCH + TIGHT + metrics.horizontalAdvance(text)
            if x and x + width > self.size().width():
                x, y = 0, y + metrics.height()
            yield key, text, QRectF(x, y, width + 1, metrics.height())
            x += width + MARGIN

    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        for key, text, box in self._places():
            _draw_swatch(painter, key, QPointF(box.left() + SWATCH / 2, box.center().y()))
            painter.setPen(theme.colour(Colour.MUTED))
            # Chinese letters come from a taller font than the one that was measured.
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(box.adjusted(SWATCH + TIGHT, 0, 0, 0), flags, text)


def _draw_swatch(painter: QPainter, key: Key, centre: QPointF) -> None:
    colour = theme.colour(key.colour)
    style = Qt.PenStyle.DotLine if key.shape == "dashes" else Qt.PenStyle.SolidLine
    painter.setPen(QPen(colour, 2, style))
    painter.setBrush(Qt.BrushStyle.NoBrush if key.shape == "ring" else colour)
    if key.shape in ("dot", "ring"):
        painter.drawEllipse(centre, 3.5, 3.5)
    elif key.shape == "cell":
        cell = QRectF(centre.x() - 7, centre.y() - 6, 14, 12)
        painter.fillRect(cell, theme.colour(key.colour, key.opacity))
    elif key.shape == "box":
        painter.drawRect(QRectF(centre.x() - 4, centre.y() - 4, 8, 8))
    else:
        reach = QPointF(SWATCH / 2 - 1, 0)
        painter.drawLine(centre - reach, centre + reach)
