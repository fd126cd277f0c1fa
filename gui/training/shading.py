"""The colours of the boundary's filled contours, and the bar that explains them."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from engine.arrays import Floats
from engine.export.figures import Swatch
from engine.language import tr
from engine.present.formats import percent_text
from engine.teaching.boundary import Boundary, Quantity
from gui.theme import GAP, TIGHT, Colour, series_colour, theme
from gui.training.base import side_colours

QUANTITIES: dict[Quantity, str] = {
    "risk": tr("Risk"),
    "vote": tr("Vote"),
    "mean vote": tr("Mean vote"),
    "score": tr("Score"),
}

_BANDS = 5  # on each side of where the call turns
_PALEST, _DEEPEST, _FLAT = 0.09, 0.48, 0.2  # the points are in full colour, and must stand out
_BAR_WIDTH, _WIDTH = 12, 72  # pixels: of the colours, and of them with their captions


def shading_text(boundary: Boundary, value: float) -> str:
    return percent_text(value) if boundary.shading.quantity == "risk" else f"{value:.3g}"


def is_banded(boundary: Boundary) -> bool:
    """A vote has no shades, and a curve shows its values by its height."""
    return boundary.shading.quantity != "vote" and boundary.values.ndim == 2


def cell_colours(boundary: Boundary, deeper: float = 0) -> Floats:
    """[cell along each axis, red green blue], from 0 to 255. `deeper` adds to every tint."""
    if is_banded(boundary):
        return _band_colours(boundary, boundary.values, deeper)
    classes = range(len(boundary.state.model.outcome.classes))
    hues = np.array([_rgb(series_colour(each)) for each in classes])
    return _tinted(hues, _FLAT + deeper)[boundary.called]


def _band_colours(boundary: Boundary, values: Floats, deeper: float) -> Floats:
    low, turn, high = boundary.limits
    above = values >= turn
    way = np.abs(values - turn) / np.where(above, high - turn or 1, turn - low or 1)
    band = np.minimum(way * _BANDS, _BANDS - 1).astype(int)
    hues = np.array([_rgb(colour) for colour in side_colours(boundary.state)])[above.astype(int)]
    return _tinted(hues, np.linspace(_PALEST, _DEEPEST, _BANDS)[band][..., None] + deeper)


def _tinted(hues: Floats, strength: Floats | float) -> Floats:
    return hues * strength + _rgb(Colour.SURFACE) * (1 - strength)


def _rgb(meaning: Colour) -> Floats:
    colour = theme.colour(meaning)
    return np.array([colour.red(), colour.green(), colour.blue()], dtype=float)


class ColourBar(QGraphicsWidget):
    def __init__(self, deeper: float = 0) -> None:
        super().__init__()
        self._deeper = deeper
        self._boundary: Boundary | None = None

    def explain(self, boundary: Boundary) -> None:
        self._boundary = boundary if is_banded(boundary) else None
        width = _WIDTH if self._boundary else 0
        self.setMinimumWidth(width)
        self.setMaximumWidth(width)
        self.update()

    def swatches(self) -> list[Swatch]:
        """Each band, for the legend of an exported figure."""
        if (boundary := self._boundary) is None:
            return []
        (edges, colours), text = self._bands(boundary), tr("{quantity} from {value}")
        quantity = QUANTITIES[boundary.shading.quantity]
        names = (
            text.format(quantity=quantity, value=shading_text(boundary, at)) for at in edges[1:]
        )
        codes = (QColor(*colour).name() for colour in colours.astype(int).tolist())
        return [Swatch(name, code, "box") for name, code in zip(names, codes, strict=True)]

    def _bands(self, boundary: Boundary) -> tuple[Floats, Floats]:
        """Their edges and their colours, from the highest down."""
        low, turn, high = boundary.limits
        edges = np.interp(np.arange(2 * _BANDS + 1), [0, _BANDS, 2 * _BANDS], [high, turn, low])
        return edges, _band_colours(boundary, (edges[:-1] + edges[1:]) / 2, self._deeper)

    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        if (boundary := self._boundary) is None:
            return
        edges, colours = self._bands(boundary)
        line = painter.fontMetrics().height()
        step = (self.size().height() - line) / len(colours)
        for band, colour in enumerate(colours.astype(int).tolist()):
            painter.fillRect(
                QRectF(GAP, line / 2 + band * step, _BAR_WIDTH, step + 1), QColor(*colour)
            )
        painter.setPen(theme.colour(Colour.MUTED))
        for band, edge in enumerate(edges.tolist()):
            box = QRectF(GAP + _BAR_WIDTH + TIGHT, band * step, self.size().width(), line)
            if band % _BANDS == 0 or step > 1.5 * line:
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shading_text(boundary, edge))
