"""A table with one figure in each row, which explains that figure on hover."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip

from engine.language import tr
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import tooltip


class FigureTable(LazyTable):
    explanations: Sequence[str] = ()

    def show_figures(
        self, names: Sequence[str], explanations: Sequence[str], fields: Sequence[Field]
    ) -> None:
        self.explanations = explanations
        self.set_rows(len(names), [Field(tr("Figure"), names.__getitem__), *fields])

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.rowAt(event.pos().y())) >= 0:
            text = f"{self.text(row, 0)}\n{self.explanations[row]}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)
