"""What the ways of making a new column share. Each asks a few things and writes the formula."""

import math
import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from engine.errors import InputError
from engine.language import tr
from engine.study import NewColumn
from engine.tables.table import Column
from gui.data.names import ColumnChoiceBox
from gui.widgets.fields import Form, is_unclear_number, unclear_number_text
from gui.widgets.layout import column


class IncompleteError(InputError):
    """The user has yet to say something, which is no mistake."""


class Builder(QWidget):
    changed = Signal()
    title = ""
    replaces_sources = False  # it says the same as they do, so they are usually left out

    def __init__(self, columns: Sequence[Column], first: str | None) -> None:
        """`first` is the column to begin with, wherever it fits."""
        super().__init__()
        self.columns, self._first = columns, first
        self.form = Form()
        self.body = column(self.form)
        self.setLayout(self.body)
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def made(self) -> list[NewColumn]:
        """With proposed names. An InputError says what is lacking or wrong."""
        raise NotImplementedError

    def source_units(self) -> dict[str, str]:
        """What the user has said of the columns' units. The case form will ask for those."""
        return {}

    def ask_column(
        self, name: str, fits: Callable[[Column], bool], main: bool = True
    ) -> ColumnChoiceBox:
        box, offered = ColumnChoiceBox(name), [one for one in self.columns if fits(one)]
        names = [one.name for one in offered]
        only = names[0] if len(names) == 1 else None
        box.show_columns(offered, (self._first if self._first in names else only) if main else None)
        if not offered:
            box.setPlaceholderText(tr("The table has no such column"))
        self.ask(name, box)
        return box

    def ask(self, name: str, control: QComboBox | QLineEdit, explanation: str = "") -> None:
        self.form.add(name, control, explanation)
        edited = (
            control.textChanged if isinstance(control, QLineEdit) else control.currentIndexChanged
        )
        edited.connect(lambda: self.changed.emit())

    def chosen(self, box: ColumnChoiceBox) -> Column:
        if box.chosen is None:
            raise IncompleteError(
                tr("Choose a column for “{name}”.").format(name=box.accessibleName())
            )
        return box.chosen

    def numbers(self, field: QLineEdit, most: int = 1) -> list[str]:
        """As a formula writes them. Semicolons or spaces part them."""
        name, text, locale = field.accessibleName(), field.text().strip(), self.locale()
        if not text:
            raise IncompleteError(tr("Fill in “{name}”.").format(name=name))
        numbers = []
        for piece in filter(None, re.split(r"\s*;\s*|,?\s+", text)):
            if is_unclear_number(piece, locale):
                raise InputError(unclear_number_text(name, piece, locale))
            listed = most > 1 and locale.decimalPoint() != ","
            for one in filter(None, piece.split(",")) if listed else [piece]:
                numbers.append(_number(one.replace(",", ".").replace("−", "-")))
        if None in numbers or not 0 < len(numbers) <= most:
            message = (
                tr("“{name}” needs numbers.") if most > 1 else tr("“{name}” needs one number.")
            )
            raise InputError(message.format(name=name))
        return [f"{number:.15g}" for number in numbers]


def _number(text: str) -> float | None:
    try:
        return value if math.isfinite(value := float(text)) else None
    except ValueError:
        return None


def is_number(column: Column) -> bool:
    return column.kind == "number"
