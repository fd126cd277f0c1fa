"""Labels, tooltips and buttons in which users' text stays text, whatever it looks like."""

from collections.abc import Callable
from html import escape
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

LabelLook = Literal["", "title", "heading", "figure", "muted", "warning", "error", "mark"]


def label(text: str = "", look: LabelLook = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup, now or after `setText`."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


def button(
    text: str, clicked: Callable[[], object], look: Literal["", "primary", "link"] = ""
) -> QPushButton:
    made = QPushButton(literal(text), autoDefault=True)  # Enter presses it when it has the focus
    made.setProperty("look", look)
    made.clicked.connect(lambda: clicked())
    return made


def set_look(widget: QWidget, look: str) -> None:
    """Change to another of the looks in resources/style.qss."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Plain text, made fit for a tooltip: Qt takes those for markup, and wraps only markup."""
    return "<qt>{}</qt>".format(escape(text).replace("\n", "<br>")) if text else ""


def describe(widget: QWidget, name: str, explanation: str = "") -> None:
    """Name a control for screen readers, and explain it on hover."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(explanation)
    widget.setToolTip(tooltip(explanation))


def literal(text: str) -> str:
    """Text for a button, check box, tab or menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


class ElidedLabel(QLabel):
    """One line that shortens itself to fit, and gives the whole text on hover."""

    def __init__(self, text: str = "", look: LabelLook = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)
