"""The import options that are picked from lists."""

from collections.abc import Mapping
from typing import Any, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from engine.language import tr
from engine.study import DateOrder, Reading
from engine.tables.limits import MAX_ROWS
from engine.tables.preview import Preview
from engine.tables.table import Mark, listed
from gui.widgets.fields import Choice, Form, Number
from gui.widgets.text import literal

T = TypeVar("T")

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
    "koi8-r": tr("Cyrillic (KOI8)"),
    "cp1253": tr("Greek"),
    "cp1254": tr("Turkish"),
    "cp1255": tr("Hebrew"),
    "cp1256": tr("Arabic"),
    "cp874": tr("Thai"),
    "cp1258": tr("Vietnamese"),
    "gb18030": tr("Chinese, simplified (GBK)"),
    "big5hkscs": tr("Chinese, traditional (Big5)"),
    "cp932": tr("Japanese (Shift JIS)"),
    "cp949": tr("Korean"),
}
_SAME_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "euc_kr": "cp949", "shift_jis_2004": "cp932"}


def encoding_title(name: str) -> str:
    return ENCODINGS.get(_SAME_AS.get(name, name), name)


class ReadingForm(QWidget):
    """It shows only the options that apply to the file's format, and says what was found."""

    changed = Signal(dict)  # fields of Reading, with their new values

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.sheet = QComboBox(editable=True, currentText=reading.sheet or "")
        self.separator = _choice(SEPARATORS, reading.separator)
        self.decimal = _choice(MARKS, reading.decimal)
        self.date_order = _choice(DATE_ORDERS, reading.date_order)
        self.encoding = _choice(ENCODINGS, reading.encoding)
        self.last_row = Number(1, MAX_ROWS, blank=tr("Automatic"))
        self.skip_hidden = QCheckBox()
        self.skip_hidden.setChecked(reading.skip_hidden)
        self.mapped = QCheckBox()
        self.mapped.setChecked(True)
        self._sheet, self._mapped = reading.sheet, reading.mapped
        self.mapped.setText(
            literal(listed([f"{one.value} → {one.read_as}" for one in self._mapped], 2))
        )
        self._form = form = Form()
        form.setRowWrapPolicy(Form.RowWrapPolicy.WrapAllRows)
        form.add(tr("Sheet"), self.sheet, tr("A workbook's sheet, or a table in an archive."))
        form.add(tr("Separator"), self.separator, tr("What stands between the cells of a row."))
        form.add(tr("Decimal mark"), self.decimal, tr("How fractions are written."))
        form.add(tr("01/02/2024 means"), self.date_order, tr("For dates that could be either."))
        form.add(tr("Encoding"), self.encoding, tr("Change it if letters look garbled."))
        form.add(tr("Last row"), self.last_row, tr("Of data, if it is among the rows not shown."))
        form.add(tr("Hidden rows"), self.skip_hidden, tr("Rows that a filter in Excel hides."))
        form.add(tr("Mapped values"), self.mapped, tr("Untick to read them as they are written."))
        for control in self.sheet, self.last_row, self.skip_hidden, self.mapped:
            form.setRowVisible(control, control is self.mapped and bool(self._mapped))
        self.setLayout(form)
        self._connect()

    def _connect(self) -> None:
        for name in "separator", "decimal", "date_order", "encoding":
            choice = getattr(self, name)
            choice.currentIndexChanged.connect(
                lambda _index, name=name, choice=choice: self._change(**{name: choice.value()})
            )
        self.sheet.textActivated.connect(self._change_sheet)
        self.last_row.valueChanged.connect(
            lambda row: self._change(last_row=self.last_row.optional() and int(row))
        )
        self.skip_hidden.toggled.connect(lambda on: self._change(skip_hidden=on))
        self.mapped.toggled.connect(lambda on: self._change(mapped=self._mapped if on else ()))

    def _change(self, **fields: Any) -> None:
        self.changed.emit(fields)

    def _change_sheet(self, name: str) -> None:
        if name != self._sheet:
            self._sheet = name
            self._change(sheet=name or None)

    def show_preview(self, preview: Preview, asked: Reading) -> None:
        table, raw = preview.table, preview.raw
        found = table.reading if table else Reading()
        for choice, chosen, title in (
            (self.separator, asked.separator, SEPARATORS.get(found.separator or "")),
            (self.decimal, asked.decimal, found.decimal and MARKS[found.decimal]),
            (self.encoding, asked.encoding, found.encoding and encoding_title(found.encoding)),
        ):
            automatic = tr("Automatic: {found}").format(found=title)
            choice.setItemText(0, automatic if title and chosen is None else tr("Automatic"))
        if table:
            self._sheet = found.sheet
            self.sheet.setEditable(False)
            self.sheet.clear()
            self.sheet.addItems(table.sheets)
            self.sheet.setCurrentText(found.sheet or "")
            self.skip_hidden.setText(tr("Leave out {count:,}").format(count=table.hidden_rows))
        self.last_row.blockSignals(True)
        self.last_row.set_optional(asked.last_row)
        self.last_row.blockSignals(False)
        for control, shown in (
            (self.sheet, "sheet" in preview.options),
            (self.separator, "separator" in preview.options),
            (self.encoding, "encoding" in preview.options),
            (self.last_row, bool(raw and raw.numbers and raw.numbers[-1] > len(raw.numbers))),
            (self.skip_hidden, asked.skip_hidden or bool(table and table.hidden_rows)),
        ):
            self._form.setRowVisible(control, shown)


def _choice(titles: Mapping[T, str], chosen: T | None) -> Choice[T | None]:
    """The titles, after an automatic entry."""
    offered: dict[T | None, str] = {None: tr("Automatic")}
    offered.update(titles.items())
    if chosen not in offered:
        offered[chosen] = str(chosen)
    choice = Choice(offered)
    choice.set_value(chosen)
    return choice
