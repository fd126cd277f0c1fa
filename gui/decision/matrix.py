"""The confusion matrix: 2 x 2 at the cut-off, and K x K where there are many classes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.arrays import Floats
from engine.evaluation.classes import class_matrix, judged_calls
from engine.evaluation.figure import count_text
from engine.evaluation.held_out import Cell
from engine.evaluation.wording import cell_name, class_names
from engine.language import tr
from engine.progress import Progress
from gui.decision.base import PENDING, DecisionPanel, on_show
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.widgets.plot import pen
from gui.widgets.table import Field, Index, LazyTable
from gui.widgets.text import describe, label

NAME_WIDTH = 76  # pixels
LEAST_CELL_WIDTH = 36


class MatrixTable(LazyTable):
    """True classes run down and called classes across. The first column holds the names."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.counts: Floats = np.empty((0, 0))
        self.captions: Sequence[Sequence[str]] = ()
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setItemDelegate(_Tiles(self))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        describe(self, name, tr("Click a cell to list its rows."))

    def show_counts(self, names: Sequence[str], counts: Floats) -> None:
        """NaN stands for a count that is still being worked out."""

        def called(name: str, cells: Floats) -> Field:
            def text(row: int) -> str:
                return PENDING if np.isnan(cells[row]) else count_text(cells[row])

            explanation = tr("Called “{name}”").format(name=name)
            title = tr("called {name}").format(name=name) if len(names) == 2 else name
            return Field(title, text, True, explanation, values=lambda: cells)

        self.counts = counts
        truth = Field(tr("Truly"), names.__getitem__)
        self.set_rows(len(names), [truth, *map(called, names, counts.T)])
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _fill(self) -> None:
        size, room = max(len(self.counts), 1), self.maximumViewportSize()
        self.setColumnWidth(0, NAME_WIDTH)
        for place in range(size):
            self.setColumnWidth(
                place + 1, max(LEAST_CELL_WIDTH, (room.width() - NAME_WIDTH) // size)
            )
        height = max(self.fontMetrics().height() + GAP // 2, room.height() // size)
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)


class _Tiles(QStyledItemDelegate):
    """Right calls and mistakes each have a colour, deeper for a larger share of the true class."""

    def __init__(self, table: MatrixTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, truth, called = self._table, index.row(), index.column() - 1
        if called < 0:
            super().paint(painter, option, index)
            return
        share = np.nan_to_num(table.counts[truth, called] / max(table.counts[truth].sum(), 1))
        colour = Colour.HELD_OUT if truth == called else Colour.TRAINING
        tile = QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5)
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(Colour.ACCENT, 1.5, opacity=1 if selected else 0))
        painter.setBrush(theme.colour(colour, 0.12 + 0.25 * share if share else 0.04))
        painter.drawRoundedRect(tile, 5, 5)
        painter.setPen(theme.colour(Colour.TEXT if share else Colour.MUTED))
        if table.captions:
            tile = _caption(painter, tile, table.captions[truth][called])
        painter.drawText(tile, Qt.AlignmentFlag.AlignCenter, table.text(truth, index.column()))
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


class _MatrixPanel(DecisionPanel):
    cell_chosen = Signal(Cell)

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self.table = MatrixTable(workspace, title)
        self.table.row_chosen.connect(self._choose)
        self.repeats = label(tr("Counts are the mean of the repeats."), "muted")
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.repeats)

    def cell_at(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        self.repeats.setVisible(len(on_show(self.workspace)[0].risks) > 1)

    def _choose(self, row: int) -> None:
        if column := self.table.currentIndex().column():
            self.cell_chosen.emit(self.cell_at(row, column - 1))


class MatrixPanel(_MatrixPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("How the judged rows fall at this cut-off. Click a cell to list its rows.")
        super().__init__(workspace, tr("Confusion matrix"), explanation)
        self.table.captions = [[cell_name(truth, called) for called in (1, 0)] for truth in (1, 0)]

    def cell_at(self, row: int, column: int) -> Cell:
        return Cell(1 - row, 1 - column)

    def refresh(self, changes: Change) -> None:
        super().refresh(changes)
        assessment, point = on_show(self.workspace)
        cells = [[point.counts.tp, point.counts.fn], [point.counts.fp, point.counts.tn]]
        self.table.show_counts(class_names(assessment), np.array(cells))


class ClassMatrixPanel(_MatrixPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each row is called its likeliest class, whatever the cut-off: true classes run down, "
            "and called ones across. Click a cell to list its rows."
        )
        super().__init__(workspace, tr("All classes"), explanation)
        self._prevalence: float | None = None

    def cell_at(self, row: int, column: int) -> Cell:
        return Cell(row, column, all_classes=True)

    def refresh(self, changes: Change) -> None:
        super().refresh(changes)
        assessment, point = on_show(self.workspace)
        if Change.VIEW not in changes and point.operating.prevalence == self._prevalence:
            return
        self._prevalence = point.operating.prevalence
        judged, names = assessment.judged, assessment.classes

        def work(_progress: Progress) -> Floats:
            called = judged_calls(judged, point.operating, point.cutoff)
            return class_matrix(judged.labels, called, len(names))

        self.table.show_counts(names, np.full((len(names), len(names)), np.nan))
        self.compute(work, lambda counts: self.table.show_counts(names, counts))
