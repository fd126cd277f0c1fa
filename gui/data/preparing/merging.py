"""Merging categories: pick some values, and say what to call them together."""

from PySide6.QtWidgets import QLineEdit

from engine.language import tr
from engine.study import NewColumn
from engine.tables.formulas.syntax import written_name, written_text
from engine.tables.labelling import labelled_values
from engine.tables.table import Column, level_key
from gui.data.preparing.builder import Builder, IncompleteError
from gui.data.preparing.grid import EditableGrid, GridColumn
from gui.widgets.layout import row
from gui.widgets.text import button, describe


class Merging(Builder):
    title = tr("Merge categories")
    replaces_sources = True

    def build(self) -> None:
        self._values: list[str] = []
        self._merged: dict[str, str] = {}
        self.column = self.ask_column(tr("Column"), lambda one: one.kind in ("category", "number"))
        self.grid = EditableGrid(tr("Values"))
        self.together = QLineEdit(placeholderText=tr("A name for the selected values"))
        describe(self.together, self.together.placeholderText())
        self.merge = button(tr("Merge"), self._merge_selected)
        self.together.returnPressed.connect(self._merge_selected)
        self.body.addWidget(self.grid, 1)
        self.body.addLayout(row(self.together, self.merge))
        self.column.currentIndexChanged.connect(self._list)
        self._list()

    def _list(self) -> None:
        column = self.column.chosen
        self._values, self._merged = labelled_values(column) if column else [], {}
        shown = [column.value_label(value) for value in self._values] if column else []
        cells = [
            GridColumn(tr("Value"), shown.__getitem__),
            GridColumn(
                tr("Becomes"), lambda at: self._merged.get(self._values[at], ""), self._rename
            ),
        ]
        self.grid.show_cells(len(shown), cells)
        self.changed.emit()

    def _rename(self, names: dict[int, str]) -> None:
        self._merged |= {self._values[at]: name.strip() for at, name in names.items()}
        self.grid.viewport().update()
        self.changed.emit()

    def _merge_selected(self) -> None:
        rows = self.grid.selected_rows()
        joined = tr(" or ").join(self.grid.text(at, 0) for at in rows)
        self._rename(dict.fromkeys(rows, self.together.text().strip() or joined))
        self.together.clear()

    def made(self) -> list[NewColumn]:
        column = self.chosen(self.column)
        if not self._values:
            raise IncompleteError(tr("This column has too many values to merge. Try bands."))
        if not any(self._merged.values()):
            raise IncompleteError(tr("Select the values that belong together, and press Merge."))
        name = tr("{name}, merged").format(name=column.label)
        return [NewColumn(name, self._formula(column))]

    def _formula(self, column: Column) -> str:
        source, groups = written_name(column.name), dict[str, tuple[str, list[str]]]()
        for value in self._values:
            name = self._merged.get(value) or column.value_label(value)
            if name != value or not column.has_levels:
                written = written_text(value) if column.has_levels else value
                groups.setdefault(level_key(name), (name, []))[1].append(written)
        branches = (
            f"{source} in ({', '.join(values)}), {written_text(name)}"
            for name, values in groups.values()
        )
        return f"if({', '.join(branches)}, {source if column.has_levels else 'blank'})"
