"""The table as it was read, with the rows and columns that are left out in grey."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex

from engine.language import tr
from engine.tables.dataset import Dataset
from engine.tables.table import Table
from gui.data.filters import FilterBar
from gui.data.headers import RowNumbers, SummaryHeader
from gui.data.profiles import Profiles
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import Colour, series_colour
from gui.widgets.panel import Panel
from gui.widgets.rows import column_field
from gui.widgets.table import Field, LazyTable

_UNUSED = -1


def table_fields(table: Table, dataset: Dataset | None, ignored: Collection[str]) -> list[Field]:
    """For the worker: there may be many thousands."""
    labels = np.zeros(len(table), np.intp)
    if dataset is not None:
        labels[:] = _UNUSED
        labels[dataset.rows] = dataset.labels

    def by_use(row: int) -> Colour | None:
        return Colour.DISABLED if labels[row] == _UNUSED else None

    def as_ignored(row: int) -> Colour:
        return by_use(row) or Colour.REFERENCE

    def by_class(row: int) -> Colour:
        return by_use(row) or series_colour(labels[row])

    colours = dict.fromkeys(ignored, as_ignored)
    if dataset is not None:
        colours[dataset.outcome.name] = by_class
    return [
        replace(column_field(column), colour=colours.get(column.name, by_use))
        for column in table.columns
    ]


class CellsTable(LazyTable):
    """A whole table. Once there is a model, a double click opens a row on the Predict page."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self._table: Table | None = None
        self.setVerticalHeader(RowNumbers(self.verticalHeader().defaultSectionSize()))
        self.verticalHeader().show()
        self.setCornerButtonEnabled(False)
        self.row_chosen.connect(self._open)

    def show_table(self, table: Table, fields: list[Field]) -> None:
        self._table = table
        self.set_rows(len(table), fields)

    def _open(self, row: int) -> None:
        if self._table is not None and self.workspace.result is not None:
            self.workspace.open_case(self._table, row)


class RowsPanel(Panel):
    needs = Need.COHORT
    follows = Change.COHORT | Change.RUN | Change.RESULT

    def __init__(self, workspace: Workspace, profiles: Profiles) -> None:
        advice = tr("The table as it was read. Rows and columns in grey are left out.")
        super().__init__(workspace, tr("Rows"), advice)
        self._profiles = profiles
        self.filters = FilterBar(workspace)
        self.table = CellsTable(workspace, tr("Rows"))
        self.summaries = SummaryHeader(workspace, profiles)
        self.table.setHorizontalHeader(self.summaries)
        self.body.addWidget(self.filters)
        self.body.addWidget(self.table, 1)
        self.summaries.sectionPressed.connect(profiles.pick)
        self.table.selectionModel().currentColumnChanged.connect(self._follow_cursor)
        profiles.picked.connect(self._move_cursor)

    def refresh(self, changes: Change) -> None:
        cohort = self.workspace.cohort
        assert cohort is not None
        hint = tr("Click a column's heading to change it.")
        if self.workspace.result is not None:
            hint += " " + tr("Double-click a row to see its risk.")
        self.filters.hint.setText(hint)
        if Change.COHORT in changes:
            roles = cohort.roles.items()

            def work(_progress: object) -> list[Field]:
                ignored = [name for name, one in roles if one.role == "ignored"]
                return table_fields(cohort.table, cohort.dataset, ignored)

            self.compute(work, lambda fields: self._show(cohort.table, fields))

    def _show(self, table: Table, fields: list[Field]) -> None:
        self.table.show_table(table, fields)
        self._mark()

    def _follow_cursor(self, index: QModelIndex) -> None:
        if index.column() != self._profiles.current:
            self._profiles.pick(index.column())

    def _move_cursor(self) -> None:
        """The arrow keys go on from the picked column, however it was picked."""
        table, position = self.table, self._profiles.current
        model = table.selectionModel()
        if table.currentIndex().column() != position:
            index = table.cells.index(max(0, table.rowAt(0)), position)
            model.setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._mark()

    def _mark(self) -> None:
        self.summaries.mark(self._profiles.current)
