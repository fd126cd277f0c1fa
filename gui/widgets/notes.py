"""A few lines of remarks, which scroll when there are many, and vanish when there are none."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea

from engine.language import tr
from gui.widgets.text import LabelLook, label

MOST_LINES = 4


class Notes(QScrollArea):
    def __init__(self, look: LabelLook = "muted") -> None:
        super().__init__(widgetResizable=True)
        self._label = label(look=look, wrap=True)
        self._label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setWidget(self._label)
        self._label.setAutoFillBackground(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(tr("Notes"))
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def show_notes(self, notes: Sequence[str]) -> None:
        self._label.setText("\n".join(notes))
        self.setAccessibleDescription(self.text())
        self.setVisible(bool(notes))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        needed = max(self._label.heightForWidth(self.width()), 0)
        most = MOST_LINES * (self.fontMetrics().lineSpacing() + 1)
        self.setFixedHeight(min(needed, most))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if needed > most else Qt.FocusPolicy.NoFocus)
