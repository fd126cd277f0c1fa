"""A grid of texts that can be typed into, pasted into, and changed in several rows at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.theme import GAP, TIGHT, Colour, theme
from gui.widgets.table import Index, Role
from gui.widgets.text import tooltip


@dataclass(frozen=True)
class GridColumn:
    """One column of the grid."""

    title: str
    text: Callable[[int], str]  # of a row
    change: Callable[[dict[int, str]], None] | None = None  # takes the new texts, by row
    shared: bool = True  # what is typed goes to every selected row


class _Cells(QAbstractTableModel):
    def __init__(self, grid: "EditableGrid") -> None:
        super().__init__(grid)
        self._grid, self.count = grid, 0
        self.cells: Sequence[GridColumn] = ()

    def rowCount(self, _parent: Index | None = None) -> int:
        return self.count

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(self.cells)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        editable = index.isValid() and self.cells[index.column()].change
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cells[index.column()]
        if role in (Role.DisplayRole, Role.EditRole):
            return cell.text(index.row())
        if role == Role.ForegroundRole and cell.change is None:
            return theme.colour(Colour.MUTED)
        return tooltip(cell.text(index.row())) if role == Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, _role: int = Role.EditRole) -> bool:
        cell, rows = self.cells[index.column()], self._grid.selected_rows()
        rows = rows if cell.shared and index.row() in rows else [index.row()]
        if cell.change and any(cell.text(row) != value for row in rows):
            cell.change(dict.fromkeys(rows, value))
        return True

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        titled = side == Qt.Orientation.Horizontal and section < len(self.cells)
        return self.cells[section].title if titled and role == Role.DisplayRole else None


class EditableGrid(QTableView):
    selected = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP + TIGHT)
        self.selectionModel().selectionChanged.connect(lambda: self.selected.emit())

    def show_cells(self, count: int, cells: Sequence[GridColumn]) -> None:
        """While the shape stays, so does the selection."""
        model = self._cells
        if (count, len(cells)) == (model.count, len(model.cells)):
            model.cells = cells
            self.viewport().update()
        else:
            model.beginResetModel()
            model.count, model.cells = count, cells
            model.endResetModel()

    def text(self, row: int, column: int) -> str:
        return self._cells.cells[column].text(row)

    def selected_rows(self) -> list[int]:
        return selected_rows(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, editing = self.currentIndex(), self.state() == QTableView.State.EditingState
        change = self._cells.cells[index.column()].change if index.isValid() else None
        if change and event.matches(QKeySequence.StandardKey.Paste):
            # A list from a codebook fills the rows from here down.
            lines = [
                line.split("\t")[0] for line in QGuiApplication.clipboard().text().splitlines()
            ]
            if len(lines) == 1:
                self._cells.setData(index, lines[0])
            else:
                change(dict(zip(range(index.row(), self._cells.count), lines, strict=False)))
        elif change and event.key() == Qt.Key.Key_Delete:
            change(dict.fromkeys(self.selected_rows(), ""))
        elif change and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not editing:
                self.edit(index)
        else:
            super().keyPressEvent(event)


def selected_rows(view: QTableView) -> list[int]:
    spans = view.selectionModel().selection()
    ranges = (spans.at(at) for at in range(spans.count()))
    return sorted({row for one in ranges for row in range(one.top(), one.bottom() + 1)})
