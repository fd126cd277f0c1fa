"""Finding one of a table's columns, of which there may be many thousands."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, QStringListModel
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView

from engine.language import tr
from gui.widgets.text import describe


class NameChoice(QComboBox):
    def __init__(self, name: str, explanation: str = "") -> None:
        super().__init__(minimumContentsLength=18, maxVisibleItems=18)
        self.names: list[str] = []
        self._list = QStringListModel(self)
        self.setModel(self._list)
        self.setView(QListView(uniformItemSizes=True))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setPlaceholderText(tr("Choose a column"))
        describe(self, name, explanation)

    def show_names(self, names: list[str], current: str | None) -> None:
        with QSignalBlocker(self):
            if names != self.names:
                self.names = names
                self._list.setStringList(names)
            self.setCurrentIndex(-1 if current is None else names.index(current))


class NameSearch(QLineEdit):
    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__(placeholderText=tr("Find a column"), clearButtonEnabled=True)
        self.setAccessibleName(self.placeholderText())
        self.setMaximumWidth(240)
        self.textChanged.connect(lambda: changed())

    def matches(self, names: Sequence[str]) -> list[int]:
        sought = self.text().strip().casefold()
        return [position for position, name in enumerate(names) if sought in name.casefold()]
