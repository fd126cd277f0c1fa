"""Overruling how a file is read: when it looks wrong, or when it was refused."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QLayout, QWidget

from engine.language import tr
from engine.study import DateOrder, Reading
from engine.tables.table import Mark, Table
from gui.state.messages import Remedy
from gui.theme import MARGIN
from gui.widgets.fields import Choice, Form, Number
from gui.widgets.layout import column, row
from gui.widgets.text import button, label

T = TypeVar("T")

HEADERS = {"row": tr("In the header row"), "none": tr("There are none")}
SEPARATORS = {
    ",": tr("Comma"),
    ";": tr("Semicolon"),
    "\t": tr("Tab"),
    "|": tr("Bar"),
    " ": tr("Spaces"),
}
MARKS: dict[Mark, str] = {".": tr("Point, as in 36.6"), ",": tr("Comma, as in 36,6")}
DATE_ORDERS: dict[DateOrder, str] = {
    "day": tr("Day first: 1 February"),
    "month": tr("Month first: January 2"),
}
ENCODINGS = {
    "utf-8": tr("Unicode (UTF-8)"),
    "utf-16": tr("Unicode (UTF-16)"),
    "cp1252": tr("Western European (Windows)"),
    "mac-roman": tr("Western European (old Mac)"),
    "cp1250": tr("Central European"),
    "cp1257": tr("Baltic"),
    "cp1251": tr("Cyrillic"),
    "cp1253": tr("Greek"),
    "cp1254": tr("Turkish"),
    "cp1255": tr("Hebrew"),
    "cp1256": tr("Arabic"),
    "cp874": tr("Thai"),
    "cp1258": tr("Vietnamese"),
    "gb18030": tr("Chinese, simplified (GBK)"),
    "big5": tr("Chinese, traditional (Big5)"),
    "cp932": tr("Japanese (Shift JIS)"),
    "cp949": tr("Korean"),
}
LAST_HEADER_ROW = 100_000


class ReadingDialog(QDialog):
    """With the `table` that came of the file, it says what was found and offers what applies."""

    def __init__(
        self,
        parent: QWidget,
        path: str,
        reading: Reading,
        apply: Callable[[Reading], None],
        table: Table | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("How to read {name}").format(name=Path(path).name))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        found = table.reading if table else Reading()
        self.separator = _choice(SEPARATORS, reading.separator, found.separator)
        self.decimal = _choice(MARKS, reading.decimal, found.decimal)
        self.date_order = _choice(DATE_ORDERS, reading.date_order, None)
        self.encoding = _choice(ENCODINGS, reading.encoding, found.encoding)
        self.header = _choice(HEADERS, _header_key(reading), _header_key(found))
        self.header_row = Number(1, LAST_HEADER_ROW)
        self.header_row.setValue(reading.header_row or found.header_row or 1)
        self.sheet = QComboBox(editable=table is None)
        self.sheet.addItems(table.sheets if table else ())
        self.sheet.setCurrentText(reading.sheet or found.sheet or "")
        self._same_sheet = {self.sheet.currentText(): reading.sheet}
        self.apply = button(tr("Read again"), self.accept, "primary")
        self.apply.setDefault(True)
        advice = label(tr("Your file is never changed."), "muted")
        buttons = row(advice, None, button(tr("Cancel"), self.reject), self.apply)
        layout = column(self._form(table), buttons, gap=MARGIN, margin=MARGIN)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.header.currentIndexChanged.connect(self._ask_for_row)
        self.accepted.connect(lambda: apply(self._reading()))
        self._ask_for_row()

    def _form(self, table: Table | None) -> Form:
        form = Form()
        form.add(tr("Sheet"), self.sheet, tr("The name of a workbook's sheet."))
        form.add(tr("Column names"), self.header, tr("Whether a row holds the columns' names."))
        form.add(tr("Header row"), self.header_row, tr("Counted from the top of the file."))
        form.add(tr("Separator"), self.separator, tr("What stands between the cells of a row."))
        form.add(tr("Decimal mark"), self.decimal, tr("How fractions are written."))
        form.add(tr("01/02/2024 means"), self.date_order, tr("For dates that could be either."))
        form.add(tr("Encoding"), self.encoding, tr("Change it if letters look garbled."))
        if table is not None:
            found = table.reading
            form.setRowVisible(self.sheet, bool(table.sheets))
            form.setRowVisible(self.separator, found.separator is not None)
            form.setRowVisible(self.encoding, not table.sheets)
            for control in self.header, self.header_row:
                form.setRowVisible(control, found.header_row is not None)
        return form

    def _ask_for_row(self) -> None:
        self.header_row.setEnabled(self.header.value() == "row")

    def _reading(self) -> Reading:
        rows = {None: None, "none": 0, "row": int(self.header_row.value())}
        sheet = self.sheet.currentText()
        return Reading(
            self.separator.value(),
            self.decimal.value(),
            self.encoding.value(),
            rows[self.header.value()],
            self._same_sheet.get(sheet, sheet or None),
            self.date_order.value(),
        )


def reread(
    parent: QWidget, path: str, reading: Reading, apply: Callable[[Reading], None]
) -> Remedy | None:
    """What a refusal of this file offers."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises where access is denied)
        return None
    return Remedy(
        tr("Choose how to read it…"), lambda: ReadingDialog(parent, path, reading, apply).open()
    )


def _header_key(reading: Reading) -> str | None:
    return None if reading.header_row is None else "row" if reading.header_row else "none"


def _choice(titles: Mapping[T, str], chosen: T | None, found: T | None) -> Choice[T | None]:
    """The titles, after an automatic entry that says what was found."""
    automatic = tr("Automatic")
    if chosen is None and found is not None:
        automatic = tr("Automatic: {found}").format(found=titles.get(found, found))
    offered: dict[T | None, str] = {None: automatic}
    offered.update(titles.items())
    if chosen not in offered:
        offered[chosen] = str(chosen)
    choice = Choice(offered)
    choice.set_value(chosen)
    return choice
