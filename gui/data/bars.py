"""Small stacked bars of rows by class, painted into a header or a cell."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.arrays import Ints
from gui.theme import TIGHT, Colour, series_colour, theme
from gui.widgets.table import Index

if TYPE_CHECKING:
    from engine.tables.profile import Profile

WIDEST_BAR = 56  # pixels


def paint_spread(painter: QPainter, box: QRect, profile: "Profile", faint: bool) -> None:
    """Upright bars, side by side."""
    if not profile.names:
        return
    width = min(WIDEST_BAR, box.width() // len(profile.names))
    scale = box.height() / profile.counts.sum(axis=1).max()
    for position, counts in enumerate(profile.counts):
        left = box.left() + position * width
        for start, length, colour in _stack(counts, scale, faint, profile.has_lost):
            painter.fillRect(QRectF(left, box.bottom() + 1 - start, width - 1, -length), colour)


def paint_bar(painter: QPainter, box: QRect, counts: Ints, longest: int, has_lost: bool) -> None:
    """One bar on its side."""
    for start, length, colour in _stack(counts, box.width() / longest, False, has_lost):
        painter.fillRect(QRectF(box.left() + start, box.top(), length, box.height()), colour)


def _stack(
    counts: Ints, scale: float, faint: bool, has_lost: bool
) -> Iterator[tuple[float, float, QColor]]:
    """The event comes first, so that its parts line up. No class that is there vanishes.

    Patients who were lost before a horizon come last, in grey.
    """
    start, classes = 0.0, len(counts) - has_lost
    for label in (1, 0, 2)[: len(counts)] if classes == 2 else range(classes):
        if counts[label]:
            length = max(1.0, counts[label] * scale)
            meaning = series_colour(label) if classes > max(label, 1) else Colour.REFERENCE
            yield start, length, theme.colour(meaning, 0.35 if faint else 0.9)
            start += length


class DrawingDelegate(QStyledItemDelegate):
    """Cells that hold a drawing: `draw(painter, box, row)`."""

    def __init__(self, table: QWidget, draw: Callable[[QPainter, QRect, int], None]) -> None:
        super().__init__(table)
        self._draw = draw

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        self._draw(painter, option.rect.adjusted(TIGHT, TIGHT, -TIGHT, -TIGHT), index.row())
