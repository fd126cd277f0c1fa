"""Typing a formula, with the columns and functions at hand."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from engine.language import tr
from engine.study import NewColumn
from engine.tables.formulas.functions import FUNCTIONS
from engine.tables.formulas.syntax import written_name
from gui.data.names import ColumnChoiceBox
from gui.data.preparing.builder import Builder
from gui.widgets.text import label


class Typing(Builder):
    """The formula itself is the dialog's, so that any other builder's can be carried on."""

    inserted = Signal(str)
    title = tr("Formula")

    def build(self) -> None:
        self.column = ColumnChoiceBox(tr("Insert a column"))
        self.column.show_columns(self.columns, None)
        self.function = QComboBox(placeholderText=tr("Choose a function"), maxVisibleItems=20)
        self.function.addItems([one.example for one in FUNCTIONS.values()])
        self.form.add(tr("Insert a column"), self.column, "")
        self.form.add(tr("Insert a function"), self.function, "")
        advice = tr(
            "Calculate with + - * / ^, compare with = != < <= > >=, and join conditions with and, "
            "or, not. A name with spaces goes in square brackets, and a value in quotes.\n\n"
            "[weight kg] / (height / 100) ^ 2\n"
            'age >= 65 and ward in ("ICU", "HDU")\n\n'
            "A blank in any column gives a blank, except in isblank and firstknown."
        )
        self.body.addWidget(label(advice, "muted", wrap=True))
        self.column.activated.connect(self._insert_column)
        self.function.activated.connect(self._insert_function)

    def made(self) -> list[NewColumn]:
        return []

    def _insert_column(self, position: int) -> None:
        self.column.setCurrentIndex(-1)
        self.inserted.emit(written_name(self.columns[position].name))

    def _insert_function(self, position: int) -> None:
        self.function.setCurrentIndex(-1)
        self.inserted.emit(f"{list(FUNCTIONS)[position]}()")
