"""A table that asks only for the cells on screen, and so stays smooth at a million rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QAction,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from engine.language import tr
from engine.progress import Progress
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.widgets.dialogs import ask_save_path, export_kinds
from gui.widgets.text import tooltip

if TYPE_CHECKING:
    import polars as pl

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

MOST_FORMATTED_CELLS = 20_000  # a larger table is copied as plain text alone
MEASURED_COLUMNS = 60  # the rest keep the default width
MEASURED_ROWS = 12  # at least; a narrow table has more of its rows measured
MEASURED_CELLS = 160
WIDEST_COLUMN = 320  # pixels


@dataclass(frozen=True)
class Field:
    """One column. Exports call its functions in the worker: they must touch no widget."""

    title: str
    text: Callable[[int], str]  # of a row
    numeric: bool = False  # set to the right
    explanation: str = ""
    values: Callable[[], Any] | None = None  # the whole column, unrounded, for a quick export
    colour: Callable[[int], Colour | None] | None = None  # of a row's text
    stretch: bool = False  # takes the width that is left over


class LazyModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.count = 0
        self.fields: Sequence[Field] = ()

    def rowCount(self, _parent: Index | None = None) -> int:
        return self.count

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(self.fields)

    def indent(self, column: int) -> str:
        """Keeps text apart from a number that ends just before it."""
        after_number = column > 0 and self.fields[column - 1].numeric
        return "\N{EM SPACE}" if after_number and not self.fields[column].numeric else ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = self.fields[index.column()]
        if role == Role.DisplayRole:
            return self.indent(index.column()) + field.text(index.row())
        if role == Role.TextAlignmentRole:
            return _alignment(field)
        if role == Role.ForegroundRole and field.colour and (colour := field.colour(index.row())):
            return theme.colour(colour)
        if role == Role.ToolTipRole and not field.numeric:
            return tooltip(field.text(index.row()))
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if side == Qt.Orientation.Vertical or section >= len(self.fields):
            return None
        field = self.fields[section]
        if role == Role.DisplayRole:
            return self.indent(section) + field.title
        if role == Role.TextAlignmentRole:
            return _alignment(field)
        return tooltip(field.explanation or field.title) if role == Role.ToolTipRole else None


def _alignment(field: Field) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if field.numeric else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


class LazyTable(QTableView):
    row_chosen = Signal(int)  # by a double click or Enter
    row_reached = Signal(int)  # by a left click or the arrow keys, never by `select`

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.workspace = workspace
        self.cells = LazyModel(self)
        self._widths: list[int] = []
        self._selecting = False
        self._pointed: int | None = None  # the row that was clicked, until a key is pressed
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        # With many rows selected, Qt asks after every one of them each time it paints the header.
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        self.doubleClicked.connect(lambda index: self.row_chosen.emit(index.row()))
        self.selectionModel().selectionChanged.connect(self._report_reached)
        self._add_actions()

    def set_rows(self, count: int, fields: Sequence[Field]) -> None:
        """Show new contents. While the shape and titles stay, so do the selection and widths."""
        cells = self.cells
        if count == cells.count and [f.title for f in fields] == [f.title for f in cells.fields]:
            cells.fields = fields
            self.viewport().update()
        else:
            self._widths = []  # first, because the reset can resize the table
            cells.beginResetModel()
            cells.count, cells.fields = count, fields
            cells.endResetModel()
        self._measure()

    def select(self, row: int) -> None:
        """Mark a row and bring it into view, without a signal."""
        self._selecting = True
        self.setCurrentIndex(self.cells.index(row, max(0, self.currentIndex().column())))
        self._selecting = False

    def text(self, row: int, column: int) -> str:
        return self.cells.fields[column].text(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._pointed = None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.row_chosen.emit(self.currentIndex().row())
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy_row()
        elif event.text().strip():
            event.ignore()  # Qt's search for typed letters would read every row
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A right click only asks for the menu, so it selects nothing."""
        self._pointed = self.rowAt(event.position().toPoint().y())
        if event.button() == Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            super().mouseDoubleClickEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _report_reached(self) -> None:
        selection = self.selectionModel().selection()
        if not self._selecting and not selection.isEmpty():
            self.row_reached.emit(selection.first().top())

    def _measure(self) -> None:
        count, width = self.cells.count, self.fontMetrics().horizontalAdvance
        fields = self.cells.fields[:MEASURED_COLUMNS]
        measured = max(MEASURED_ROWS, MEASURED_CELLS // max(1, len(fields)))
        rows = {*range(0, count, max(1, count // measured)), *range(count)[-1:]}
        title_width = self.horizontalHeader().fontMetrics().horizontalAdvance
        # A number must never be cut short, and one that was not measured may be longer.
        slack = width("00") if len(rows) < count else 0
        needs = [
            max([title_width(f.title), *(width(f.text(row)) + slack * f.numeric for row in rows)])
            for f in fields
        ]
        widths = [
            min(WIDEST_COLUMN, need + 2 * GAP) + width(self.cells.indent(position))
            for position, need in enumerate(needs)
        ]
        widths = list(map(max, widths, self._widths or widths))
        if widths != self._widths:
            self._widths = widths
            self._share_width()

    def _share_width(self) -> None:
        fields = self.cells.fields[: len(self._widths)]
        takers = [field.stretch for field in fields]
        spare = self.viewport().width() - sum(self._widths)
        if not any(takers):
            takers, spare = [True] * len(fields), max(0, spare)
        for position, (width, takes) in enumerate(zip(self._widths, takers, strict=True)):
            shared = max(min(width, WIDEST_COLUMN // 2), width + spare // sum(takers))
            self.setColumnWidth(position, shared if takes else width)

    def _add_actions(self) -> None:
        for text, act in (
            (tr("Copy row"), self._copy_row),
            (tr("Copy table for Word or Excel"), self._copy_table),
            (tr("Save table as CSV or Excel…"), self.save),
        ):
            action = QAction(text, self)
            action.triggered.connect(act)
            self.addAction(action)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def export(self) -> None:
        """Offer to copy or to save it."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.actions()[1:])
        menu.popup(self.mapToGlobal(self.rect().topRight()) - QPoint(menu.sizeHint().width(), 0))

    def save(self) -> None:
        from engine.tables.export import write_table

        count, fields = self.cells.count, self.cells.fields
        if path := ask_save_path(self, tr("Save table"), self.accessibleName(), export_kinds()):
            self.workspace.export(
                path, lambda progress: write_table(_frame(count, fields, progress), path)
            )

    def _copy_row(self) -> None:
        row = self.currentIndex().row() if self._pointed is None else self._pointed
        if 0 <= row < self.cells.count:
            texts = [(field.title, field.text(row)) for field in self.cells.fields]
            self._copy(1, [Field(title, [text].__getitem__) for title, text in texts])

    def _copy_table(self) -> None:
        self._copy(self.cells.count, self.cells.fields)

    def _copy(self, count: int, fields: Sequence[Field]) -> None:
        def work(progress: Progress) -> tuple[str, str]:
            from engine.export.clipboard import html_table
            from engine.tables.export import clipboard_text

            text = clipboard_text(_frame(count, fields, progress))
            if count * len(fields) > MOST_FORMATTED_CELLS:
                return text, ""
            as_shown = _frame(count, [Field(one.title, one.text) for one in fields], progress)
            return text, html_table(as_shown, [one.numeric for one in fields])

        def copy(found: tuple[str, str]) -> None:
            content = QMimeData()
            content.setText(found[0])
            if found[1]:
                content.setHtml(found[1])
            QGuiApplication.clipboard().setMimeData(content)

        self.workspace.worker.submit("copy", work, copy, doing=tr("Copying"))


def _frame(count: int, fields: Sequence[Field], progress: Progress) -> "pl.DataFrame":
    from engine.tables.export import frame_of

    columns = []
    for position, field in enumerate(fields):
        progress("", position / len(fields))
        values = field.values() if field.values else [field.text(row) for row in range(count)]
        columns.append((field.title, values))
    return frame_of(columns)
