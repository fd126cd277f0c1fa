"""Finding one of a table's columns, of which there may be many thousands."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, QStringListModel
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView

from engine.language import tr
from engine.tables.table import Column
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


def column_title(column: Column) -> str:
    """On the Data page a column goes by the user's words and by the file's."""
    heading = column.heading
    return f"{heading}  ·  {column.name}" if column.label not in column.name else heading


class ColumnChoiceBox(NameChoice):
    def __init__(self, name: str, explanation: str = "") -> None:
        super().__init__(name, explanation)
        self._columns: Sequence[Column] = ()

    @property
    def chosen(self) -> Column | None:
        at = self.currentIndex()
        return self._columns[at] if 0 <= at < len(self._columns) else None

    def show_columns(self, columns: Sequence[Column], current: str | None, last: str = "") -> None:
        """`last` is a further entry, which is no column."""
        titles = [*map(column_title, columns), *filter(None, [last])]
        self._columns, self.names = columns, [column.name for column in columns]
        with QSignalBlocker(self):
            if titles != self._list.stringList():
                self._list.setStringList(titles)
            self.setCurrentIndex(-1 if current is None else self.names.index(current))


class NameSearch(QLineEdit):
    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__(placeholderText=tr("Find a column"), clearButtonEnabled=True)
        self.setAccessibleName(self.placeholderText())
        self.setMaximumWidth(240)
        self.textChanged.connect(lambda: changed())

    def matches(self, names: Sequence[str]) -> list[int]:
        sought = self.text().strip().casefold()
        return [position for position, name in enumerate(names) if sought in name.casefold()]

    def found(self, columns: Sequence[Column]) -> list[int]:
        """By name or by label."""
        return self.matches([f"{column.name}\n{column.label}" for column in columns])
