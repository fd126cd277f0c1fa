"""Lists whose every change alters the study, and which so must not change in passing."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

_STEPS = (
    *(Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right),
    *(Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Home, Qt.Key.Key_End),
)


def on_deliberate_choice(box: QComboBox, chosen: Callable[[], None]) -> None:
    """Arrow keys open the list in place of stepping through it, and the wheel does nothing."""
    box.installEventFilter(_Guard(box))
    box.activated.connect(chosen)


def ignore_wheel(*controls: QWidget) -> None:
    """Scrolling over them changes nothing."""
    for control in controls:
        control.installEventFilter(_WheelGuard(control))


class _WheelGuard(QObject):
    def eventFilter(self, _control: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.Wheel


class _Guard(_WheelGuard):
    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        if isinstance(box, QComboBox) and _would_step(event):
            box.showPopup()
            return True
        return super().eventFilter(box, event)


def _would_step(event: QEvent) -> bool:
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
        return False
    return event.key() in _STEPS or event.text().isalnum()
