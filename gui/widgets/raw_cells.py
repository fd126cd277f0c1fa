"""A file's cells as they stand, with boxes to tick the header and the first and last row."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.language import tr
from engine.study import Reading
from engine.tables.cells import RawRows
from gui.theme import GAP, MARGIN, Colour, theme
from gui.widgets.table import Index, Role
from gui.widgets.text import describe, tooltip

HEADER, FIRST, LAST = range(3)  # the columns of boxes, which come before the cells
BOXES = (tr("Header"), tr("First row"), tr("Last row"))
_MOST_HEADER_ROWS = 10  # that Reading allows
_LONGEST_CELL = 200  # characters that are shown


def header_span(reading: Reading) -> range:
    top = reading.header_row or 0
    return range(top, top + (reading.header_rows or 1) if top else 0)


def pointed(box: int, row: int, now: Reading) -> dict[str, int | None]:
    """The fields of Reading that a click on a row's box changes. None is worked out again."""
    span = header_span(now)
    if box == LAST:
        return {"last_row": row}
    if box == FIRST:  # a row that is data is no header
        kept = range(span.start, min(span.stop, row))
        return {"first_row": row} | ({} if kept == span else _header(kept))
    if row in span:
        span = span[1:] if row == span.start else range(span.start, row)
    elif span and len(span) < _MOST_HEADER_ROWS and row in (span.start - 1, span.stop):
        span = range(min(span.start, row), max(span.stop, row + 1))
    else:
        span = range(row, row + 1)
    return {"first_row": None, **_header(span)}


def _header(span: range) -> dict[str, int | None]:
    return {"header_row": span.start if span else 0, "header_rows": len(span) or None}


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.raw, self.reading, self.width = RawRows((), ()), Reading(), 0

    def rowCount(self, _parent: Index | None = None) -> int:
        return len(self.raw.numbers)

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(BOXES) + self.width

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        reading, row = self.reading, self.raw.numbers[index.row()]
        column, in_header = index.column() - len(BOXES), row in header_span(reading)
        is_data = (reading.first_row or 1) <= row <= (reading.last_row or row)
        if role == Role.BackgroundRole and (in_header or not is_data):
            return theme.colour(Colour.SELECTION if in_header else Colour.WINDOW)
        if column < 0:
            ticks = in_header, row == reading.first_row, row == reading.last_row
            state = Qt.CheckState.Checked if ticks[index.column()] else Qt.CheckState.Unchecked
            return state if role == Role.CheckStateRole else None
        if role in (Role.DisplayRole, Role.ToolTipRole):
            text = "".join(self.raw.cells[index.row()][column : column + 1])[:_LONGEST_CELL]
            return text if role == Role.DisplayRole else tooltip(text)
        if role == Role.FontRole and (in_header or not is_data):
            font = QFont()
            font.setBold(in_header)
            font.setItalic(not in_header)
            return font
        skipped = role == Role.ForegroundRole and not (in_header or is_data)
        return theme.colour(Colour.MUTED) if skipped else None

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole and side == Qt.Orientation.Horizontal:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        if role != Role.DisplayRole:
            return None
        if side == Qt.Orientation.Vertical:
            return f"{self.raw.numbers[section]:,}" if section < self.rowCount() else None
        return BOXES[section] if section < len(BOXES) else str(section - len(BOXES) + 1)


class RawCells(QTableView):
    changed = Signal(dict)  # fields of Reading, with their new values

    def __init__(self) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        advice = tr("Click a box, or press Space on it, to say where the table is.")
        describe(self, tr("The file's cells"))
        self.setAccessibleDescription(advice)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        self.clicked.connect(self._point)

    def show_rows(self, raw: RawRows, reading: Reading) -> None:
        """`reading` says which rows are the header and the data."""
        cells = self.cells
        cells.reading = reading
        if raw is not cells.raw:
            cells.beginResetModel()
            cells.raw, cells.width = raw, max(map(len, raw.cells), default=0)
            cells.endResetModel()
            for box, title in enumerate(BOXES):
                self.setColumnWidth(box, self.fontMetrics().horizontalAdvance(title) + 2 * MARGIN)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._point(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _point(self, index: Index) -> None:
        if index.isValid() and index.column() < len(BOXES):
            row = self.cells.raw.numbers[index.row()]
            self.changed.emit(pointed(index.column(), row, self.cells.reading))
