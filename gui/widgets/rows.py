"""Chosen rows of a dataset. Double-clicking one opens it on the Predict page."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.language import tr
from engine.tables.dataset import Dataset
from engine.tables.table import Column, Table
from gui.state.workspace import Workspace
from gui.theme import series_colour
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import describe


def column_field(column: Column, rows: Ints | None = None) -> Field:
    """A column of a table, or these rows of it."""

    def text(row: int) -> str:
        return column.shown(column.values[row if rows is None else rows[row]])

    def values() -> Any:
        from engine.tables.export import column_values

        return column_values(column if rows is None else column.take(rows))

    return Field(column.heading, text, column.kind == "number", column.name, values)


class RowsTable(LazyTable):
    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self._shown: tuple[Table, Ints] | None = None
        describe(self, name, tr("Double-click a row to open it on the Predict page."))
        self.row_chosen.connect(self._open)

    def show_rows(self, dataset: Dataset, rows: Ints, extra: Sequence[Field] = ()) -> None:
        """`rows` are positions in the dataset. The `extra` fields count along `rows`, from 0."""
        places, labels = dataset.rows[rows], dataset.labels[rows]
        classes = dataset.outcome.classes
        number = Field(
            tr("Row"), lambda row: str(places[row] + 1), numeric=True, values=lambda: places + 1
        )
        outcome = Field(
            dataset.outcome.label,
            lambda row: classes[labels[row]],
            values=lambda: np.array(classes)[labels],
            colour=lambda row: series_colour(labels[row]),
        )
        predictors = [column_field(column, rows) for column in dataset.predictors]
        self._shown = dataset.table, places
        self.set_rows(len(rows), [number, outcome, *extra, *predictors])

    def _open(self, row: int) -> None:
        if self._shown:
            table, places = self._shown
            self.workspace.open_case(table, int(places[row]))
