"""Controls that hold a typed value."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QValidator
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QWidget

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
    """Takes a decimal point or comma. With a `blank` text, the step below `low` means no value."""

    def __init__(
        self, low: float, high: float, step: float = 1, decimals: int = 0, blank: str = ""
    ):
        super().__init__(decimals=decimals, singleStep=step)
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
        return f"{value:.12g}"

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(self._localised(text))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state, _, _ = super().validate(self._localised(text), position)
        return state, text, position

    def _localised(self, text: str) -> str:
        if text == self.specialValueText():
            return text
        return text.replace(",", ".").replace(".", self.locale().decimalPoint())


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
