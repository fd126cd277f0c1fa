"""Small number fields that both set the operating point and follow it."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from gui.widgets.deliberate import ignore_wheel
from gui.widgets.fields import Number
from gui.widgets.text import describe

FIELD_WIDTH = 66  # pixels


def number_field(
    low: float, high: float, name: str, explanation: str, typed: Callable[[float], None]
) -> Number:
    field = Number(low, high, decimals=6)
    field.setButtonSymbols(Number.ButtonSymbols.NoButtons)
    field.setAlignment(Qt.AlignmentFlag.AlignRight)
    field.setFixedWidth(FIELD_WIDTH)
    field.valueChanged.connect(typed)
    ignore_wheel(field)
    describe(field, name, explanation)
    return field


def show_quietly(field: Number | QSlider, value: float) -> None:
    """Show a value without taking it for one that the user chose."""
    # Setting the same value again would wipe out what is being typed.
    if abs(field.value() - value) > 1e-9:
        with QSignalBlocker(field):
            field.setValue(value)  # type: ignore[arg-type]
