"""A confusion matrix drawn as tiles, which the mouse and the keyboard can choose."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionHeader,
    QStyleOptionViewItem,
)

from engine.arrays import Floats
from engine.language import tr
from engine.present.formats import count_text
from gui.decision.base import PENDING
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.widgets.plot import pen
from gui.widgets.table import Field, Index, LazyTable
from gui.widgets.text import describe

WIDEST_NAME = 78  # pixels; a longer name wraps
BRIEF_NAME = 7  # letters that fit over a column, after "predicted"


class MatrixTable(LazyTable):
    """Actual classes run down and predicted classes across. The first column holds the names."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.counts: Floats = np.empty((0, 0))
        self.captions: Sequence[Sequence[str]] = ()
        self.mark = ""  # before each count
        self.setMinimumSize(250, 7 * self.fontMetrics().height())  # room for the captions
        self.setAlternatingRowColors(False)
        self.setWordWrap(True)
        self.setProperty("look", "matrix")
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setItemDelegate(_Tiles(self))
        self.setHorizontalHeader(_CentredHeader(Qt.Orientation.Horizontal, self))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        describe(self, name, tr("Click a cell to list its rows."))

    def show_counts(self, names: Sequence[str], counts: Floats) -> None:
        """NaN stands for a count that is still being worked out."""

        brief = max(map(len, names)) <= BRIEF_NAME

        def called(name: str, cells: Floats) -> Field:
            def text(row: int) -> str:
                return PENDING if np.isnan(cells[row]) else self.mark + count_text(cells[row])

            explanation = tr("Predicted “{name}”").format(name=name)
            title = name
            if self.captions:
                sign = "+" if name == names[0] else "−"
                title = tr("predicted {name}").format(name=name if brief else sign)
            return Field(title, text, True, explanation, values=lambda: cells)

        actual = Field(tr("Actual"), names.__getitem__)
        self.set_rows(len(names), [actual, *map(called, names, counts.T)])
        self.counts = counts
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _fill(self) -> None:
        size, room = max(len(self.counts), 1), self.maximumViewportSize()
        width = self.fontMetrics().horizontalAdvance
        texts = [self.text(row, 0) for row in range(self.cells.count)]
        names = min(max(map(width, [tr("Actual"), *texts])) + 2 * GAP, WIDEST_NAME)
        least = width(self.mark + count_text(np.nan_to_num(self.counts).max(initial=0))) + GAP
        self.setColumnWidth(0, names)
        for place in range(size):
            self.setColumnWidth(place + 1, max(least, (room.width() - names) // size))
        height = max(self.fontMetrics().height(), room.height() // size)
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)


class _CentredHeader(QHeaderView):
    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        super().initStyleOptionForIndex(option, section)
        if section:
            option.textAlignment = Qt.AlignmentFlag.AlignCenter


class _Tiles(QStyledItemDelegate):
    """Right calls and mistakes each have a colour, deeper for a larger share of the true class."""

    def __init__(self, table: MatrixTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, actual, called = self._table, index.row(), index.column() - 1
        if called < 0:
            super().paint(painter, option, index)
            return
        share = np.nan_to_num(table.counts[actual, called] / max(table.counts[actual].sum(), 1))
        colour = Colour.HELD_OUT if actual == called else Colour.TRAINING
        tile = QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5)
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(Colour.ACCENT, 1.5, opacity=1 if selected else 0))
        painter.setBrush(theme.colour(colour, 0.12 + 0.25 * share if share else 0.04))
        painter.drawRoundedRect(tile, 5, 5)
        painter.setPen(theme.colour(Colour.TEXT if share else Colour.MUTED))
        if table.captions:
            tile = _caption(painter, tile, table.captions[actual][called])
        painter.drawText(tile, Qt.AlignmentFlag.AlignCenter, table.text(actual, index.column()))
        painter.restore()


def _caption(painter: QPainter, tile: QRectF, text: str) -> QRectF:
    """Write under the count. Return the room for the count, with its larger font set."""
    line, font = painter.fontMetrics().height(), painter.font()
    top = tile.center().y() - 1.3 * line
    below = QRectF(tile.left(), top + 1.5 * line, tile.width(), line)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(tile.width()))
    painter.drawText(below, Qt.AlignmentFlag.AlignCenter, text)
    font.setPointSizeF(1.5 * font.pointSizeF())
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    return QRectF(tile.left(), top, tile.width(), 1.5 * line)
