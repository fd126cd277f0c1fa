"""A list whose long entries are shortened when it is closed, and whole when it is open."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from gui.widgets.text import tooltip

_FRAME = 36  # pixels beside the text: the padding and the arrow
_NARROWEST, _WIDEST = 120, 330


class ElidedChoice(QComboBox):
    """It is as wide as its current entry, as far as there is room."""

    def show_entries(self, texts: Sequence[str], current: int, tips: Sequence[str] = ()) -> None:
        self.clear()
        self.addItems(texts)
        for position, tip in enumerate(tips):
            self.setItemData(position, tooltip(tip), Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(current)
        self.setToolTip(tooltip(f"{self.currentText()}\n{self.accessibleDescription()}".strip()))
        self.updateGeometry()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + _FRAME)
        super().showPopup()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.currentText()) + _FRAME
        return QSize(min(max(width, _NARROWEST), _WIDEST), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST, super().minimumSizeHint().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text, room = self.currentText() or self.placeholderText(), self.width() - _FRAME + 2
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
