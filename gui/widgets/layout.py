"""Rows, columns and cards with the same spacing everywhere."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from gui.theme import GAP, MARGIN

Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None  # None is a stretch


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


def _filled(box: Box, items: tuple[Item, ...], gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*items: Item) -> QFrame:
    frame = QFrame()
    frame.setProperty("look", "card")
    frame.setLayout(column(*items, margin=MARGIN))
    return frame


def scrolled(layout: QLayout) -> QScrollArea:
    content = holder(layout)
    content.setProperty("look", "scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def split(name: str, *parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Widgets with their shares of the room. Where the user drags it is remembered by `name`."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setObjectName(name)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([1000 * share for _, share in parts])
    return splitter


def empty_out(layout: QLayout) -> None:
    """Delete what a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty_out(inner)


def focus_first(parent: QWidget) -> bool:
    """Focus the first control in `parent` that Tab would reach. False if there is none."""
    widget = parent.nextInFocusChain()
    while widget is not None and widget is not parent:
        reachable = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled()
        if reachable and widget.isVisible() and parent.isAncestorOf(widget):
            widget.setFocus(Qt.FocusReason.TabFocusReason)
            parent.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            return True
        widget = widget.nextInFocusChain()
    return False
