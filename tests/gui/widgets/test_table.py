import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gui.widgets.rows import RowsTable
from gui.widgets.table import Field, LazyTable


def placed(table, window):
    window.centralWidget().layout().addWidget(table)
    table.show()
    return table


def test_only_the_rows_on_screen_are_read(window, workspace, qtbot):
    read = set()
    table = placed(LazyTable(workspace, "Rows"), window)
    table.set_rows(1_000_000, [Field("Row", lambda row: read.add(row) or str(row))])
    qtbot.keyClick(table, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(table, "x")
    table.grab()
    assert 999_999 in read
    assert len(read) < 200


def test_a_short_table_clips_nothing_and_parts_a_number_from_text(window, workspace):
    names = ["a"] * 40
    names[17] = "the one long name"
    table = placed(LazyTable(workspace, "Rows"), window)
    fields = [Field("n", str, numeric=True), Field("name", names.__getitem__)]
    table.set_rows(40, [*fields, Field("rest", str, stretch=True)])
    assert table.columnWidth(1) >= table.sizeHintForIndex(table.cells.index(17, 1)).width()
    assert [table.cells.index(0, at).data()[0].isspace() for at in range(3)] == [False, True, False]


def test_copying_and_saving_guard_formulas(user, window, workspace, answers, tmp_path):
    table = placed(LazyTable(workspace, "Rows"), window)
    table.set_rows(1, [Field("a", lambda _: "=1+1"), Field("b", str, values=lambda: [-1.25])])
    table.actions()[1].trigger()
    answers.give(tmp_path / "rows.csv")
    table.save()
    user.wait()
    assert QGuiApplication.clipboard().text() == "a\tb\n'=1+1\t-1.25\n"
    assert (tmp_path / "rows.csv").read_text(encoding="utf-8-sig") == "a,b\n'=1+1,-1.25\n"


def test_a_double_clicked_row_opens_in_predict(trained, window, workspace, qtbot):
    table = placed(RowsTable(workspace, "Rows"), window)
    table.show_rows(workspace.cohort.dataset.take(np.arange(10, 20)), np.array([4, 2]))
    trained.wait()
    assert table.text(1, 0) == "13"
    place = table.visualRect(table.cells.index(1, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert workspace.case is None
    qtbot.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert (workspace.case.row, window.pages.current) == (12, "predict")


def test_a_right_click_selects_nothing_but_its_row_is_the_one_copied(user, window, qtbot):
    table, reached = placed(LazyTable(user.workspace, "Rows"), window), []
    table.set_rows(3, [Field("a", "xyz".__getitem__)])
    table.row_reached.connect(reached.append)
    user.wait()
    place = table.visualRect(table.cells.index(1, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.RightButton, pos=place)
    table.actions()[0].trigger()
    user.wait()
    assert (reached, QGuiApplication.clipboard().text()) == ([], "a\ny\n")
