"""The two buttons at the top right of a card: Export, and Enlarge."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QHideEvent, QIcon, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QMenu, QSplitter, QToolButton, QWidget

from engine.language import tr
from gui.theme import Colour, theme
from gui.widgets.layout import row
from gui.widgets.text import describe, literal


class PanelTools(QWidget):
    """`card` is what grows. `panel` gives the one on show in it, whose views can be exported."""

    def __init__(self, card: QWidget, panel: Callable[[], QWidget]) -> None:
        super().__init__()
        self._card, self._panel = card, panel
        self._covered: list[QWidget] = []
        self.export = _tool(tr("Export"), tr("Copy or save this figure or table."))
        self.export.setText(tr("Export"))
        self.export.clicked.connect(self._export)
        self.enlarge = _tool(tr("Enlarge"), tr("Give this the whole page. Esc goes back."))
        self.enlarge.setCheckable(True)
        self.enlarge.toggled.connect(self._set_enlarged)
        self.setLayout(row(self.export, self.enlarge, gap=0))
        theme.changed.connect(self._paint_icon)
        self._paint_icon()

    def follow(self) -> None:
        """Offer only what the panel on show has a use for."""
        views = _views(self._panel())
        self.export.setVisible(any(hasattr(view, "export") for view in views))
        self.export.setEnabled(not getattr(self._panel(), "is_empty", False))
        self.enlarge.setVisible(bool(views) and any(self._neighbours()))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self.enlarge.setChecked(False)

    def eventFilter(self, _window: QObject, event: QEvent) -> bool:
        """While it is enlarged, an Esc that nothing else wanted comes here."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.enlarge.setChecked(False)
        return False

    def _neighbours(self) -> Iterator[QWidget]:
        """What shares the page with the card. A bar of controls is in no splitter, so it stays."""
        inner = self._card
        while outer := inner.parentWidget():
            if isinstance(outer, QSplitter):
                parts = map(outer.widget, range(outer.count()))
                yield from (part for part in parts if part and part is not inner)
            inner = outer

    def _set_enlarged(self, enlarged: bool) -> None:
        if enlarged:
            self._covered = [each for each in self._neighbours() if not each.isHidden()]
            self.window().installEventFilter(self)
        else:
            self.window().removeEventFilter(self)
        for each in self._covered:
            each.setVisible(not enlarged)
        self._paint_icon()

    def _export(self) -> None:
        views = [v for v in _views(self._panel()) if hasattr(v, "export") and v.isVisible()]
        if len(views) == 1:
            views[0].export()
        elif views:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for view in views:
                menu.addAction(literal(view.accessibleName()), view.export)
            menu.popup(self.export.mapToGlobal(self.export.rect().bottomLeft()))

    def _paint_icon(self) -> None:
        name = "shrink" if self.enlarge.isChecked() else "enlarge"
        self.enlarge.setIcon(_icon(name, theme.dark))


@cache  # dozens of panels show the same drawing
def _icon(name: str, _dark: bool) -> QIcon:
    return theme.icon(name, Colour.ACCENT)


def _tool(name: str, explanation: str) -> QToolButton:
    made = QToolButton()
    made.setProperty("look", "tool")
    made.setIconSize(QSize(14, 14))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, name, explanation)
    return made


def _views(panel: QWidget) -> list[Any]:
    """Its plots, tables and sheets of text, but not the list that a combo box drops down."""
    areas = panel.findChildren(QAbstractScrollArea)
    return [area for area in areas if area.window() is panel.window()]
