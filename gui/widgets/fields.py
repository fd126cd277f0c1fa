"""Controls that hold a typed value."""

import re
from collections.abc import Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QValidator
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QToolTip,
    QWidget,
)

from engine.language import tr
from gui.theme import GAP, MARGIN
from gui.widgets.text import describe, label, tooltip

T = TypeVar("T")


class Choice(QComboBox, Generic[T]):
    """One of several values, each shown by its title."""

    def __init__(self, titles: Mapping[T, str]) -> None:
        super().__init__()
        self._values = list(titles)
        self.addItems(list(titles.values()))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def value(self) -> T:
        return self._values[self.currentIndex()]

    def set_value(self, value: T) -> None:
        """A value that is not on offer gives the first that is."""
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)


class Number(QDoubleSpinBox):
    """A number in the computer's locale. What it cannot be sure of, it refuses.

    With a `blank` text, the step below `low` means no value.
    """

    def __init__(
        self, low: float, high: float, step: float = 1, decimals: int = 0, blank: str = ""
    ):
        super().__init__(decimals=decimals, singleStep=step)
        self.setKeyboardTracking(False)  # or each half-typed number would count
        self._low = low
        self.setRange(low - 10**-decimals if blank else low, high)
        self.setSpecialValueText(blank)

    def optional(self) -> float | None:
        return None if self.value() < self._low else self.value()

    def set_optional(self, value: float | None) -> None:
        self.setValue(self.minimum() if value is None else value)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self._select_blank)  # after the click has placed the cursor

    def _select_blank(self) -> None:
        if self.text() == self.specialValueText():
            self.selectAll()

    def textFromValue(self, value: float) -> str:
        return f"{value:.12g}".replace(".", self.locale().decimalPoint())

    def valueFromText(self, text: str) -> float:
        value = self._parsed(text)
        return self.value() if value is None else value

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """No key is dropped, or 150 in a field that ends at 100 would pass as 15."""
        states = QValidator.State
        return (
            states.Intermediate if self._parsed(text) is None else states.Acceptable,
            text,
            position,
        )

    def fixup(self, text: str) -> str:
        """Qt calls this on what it cannot accept, and then goes back to the earlier value."""
        message = tr(
            "“{text}” is no {kind} from {low} to {high}, so the earlier value stays."
        ).format(
            text=text,
            kind=tr("number") if self.decimals() else tr("whole number"),
            low=self.textFromValue(self._low),
            high=self.textFromValue(self.maximum()),
        )
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(message), self)
        return text

    def _parsed(self, text: str) -> float | None:
        text = text.strip().removesuffix(self.suffix().strip()).strip()
        if self.specialValueText() and text in (self.specialValueText(), "", "0" * (self._low > 0)):
            return self.minimum()
        locale = self.locale()
        grouping = locale.groupSeparator()
        marks = r"\s" if grouping.isspace() else re.escape(grouping)
        if re.fullmatch(
            rf"[1-9]\d?\d?({marks}\d{{3}})+({re.escape(locale.decimalPoint())}\d*)?", text
        ):
            text = re.sub(marks, "", text)
        elif is_unclear_number(text, locale):
            return None
        try:
            value = float(text.replace(locale.decimalPoint(), ".").replace(",", "."))
        except ValueError:
            return None
        whole_enough = self.decimals() or value % 1 == 0
        return value if self.minimum() <= value <= self.maximum() and whole_enough else None


def is_unclear_number(text: str, locale: QLocale) -> bool:
    """1,000 and 1.000 are a thousand in some places, and one in others."""
    found = re.fullmatch(r"[^\d.,]*[1-9]\d?\d?([.,])\d{3}[^\d.,]*", text)
    return found is not None and found[1] != locale.decimalPoint()


def unclear_number_text(name: str, text: str, locale: QLocale) -> str:
    message = tr(
        "In “{name}”, {text} could be read in two ways. Leave out thousands marks, and write "
        "decimals with “{mark}”."
    )
    return message.format(name=name, text=text, mark=locale.decimalPoint())


def commit_typing() -> None:
    """Take what is being typed as entered, before a command acts on the value."""
    field = QApplication.focusWidget()
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()
    elif isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()


class Form(QFormLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalSpacing(MARGIN)
        self.setVerticalSpacing(GAP)
        self.setContentsMargins(0, 0, 0, 0)
        self.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, name: str, control: QWidget, explanation: str) -> None:
        caption = label(name)
        caption.setToolTip(tooltip(explanation))
        describe(control, name, explanation)
        self.addRow(caption, control)
