import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from gui.data.column import ColumnPanel
from gui.data.columns import ColumnsPanel
from gui.data.confirm import ConfirmDialog


class Hands:
    """What a user does to the Data page's controls."""

    def __init__(self, user, qtbot):
        self._user, self._qtbot = user, qtbot

    def choose(self, box, text):
        position = box.findText(text)
        assert position >= 0, text
        box.setCurrentIndex(position)
        box.activated.emit(position)
        self._user.wait()

    def enter(self, field, text):
        field.selectAll()
        self._qtbot.keyClick(field, Qt.Key.Key_Delete)
        self._qtbot.keyClicks(field, text)
        self.press(field, Qt.Key.Key_Return)

    def press(self, widget, key):
        self._qtbot.keyClick(widget, key)
        self._user.wait()

    def click_cell(self, table, row, column=0):
        centre = table.visualRect(table.model().index(row, column)).center()
        self._qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        self._user.wait()

    def tick_event(self, picker, value):
        self.press(picker.boxes[value], Qt.Key.Key_Space)

    def pick(self, name):
        """Find a column in the list and click it. Returns the panel that shows it."""
        columns = self._user.panel(ColumnsPanel)
        columns.search.setText(name)
        names = [columns.table.text(line, 0) for line in range(columns.table.cells.count)]
        self.click_cell(columns.table, names.index(name))
        return self._user.panel(ColumnPanel)

    def dialog(self, kind):
        self._user.wait()
        return next((one for one in self._user.window.findChildren(kind) if one.isVisible()), None)


@pytest.fixture
def hands(user, qtbot, monkeypatch):
    """These tests answer the confirmation themselves."""
    monkeypatch.setattr(ConfirmDialog, "open", lambda dialog: QDialog.open(dialog))
    return Hands(user, qtbot)
