"""Labels, tooltips and buttons in which users' text stays text, whatever it looks like."""

from collections.abc import Callable
from html import escape
from typing import Literal

from PySide6.QtCore import Qt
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
    made = QPushButton(literal(text), autoDefault=False)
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
