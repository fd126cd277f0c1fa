from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from engine.study import Reading
from gui.data.held_out import HeldOutPanel
from gui.data.overview import OverviewPanel
from gui.widgets.raw_cells import FIRST, HEADER, LAST
from gui.widgets.reading import ReadingDialog


def remedy(window):
    buttons = window.banner.findChildren(QPushButton)
    return next((one for one in buttons if one.isVisible() and "Import" in one.text()), None)


def mixed_encodings(path):
    rows = "".join(f"{n % 90},{'café au lait' * 9},{n % 7 // 4}\n" for n in range(3000))
    path.write_bytes(f"age,drink,died\n{rows}".encode() + "5,thé,1\n".encode("cp1252"))
    return path


def test_the_header_is_overruled_and_that_is_undone(user, hands, workspace, make_table):
    user.open(make_table())
    hands.choose(hands.pick("age").role, "Ignored")
    user.click(user.panel(OverviewPanel).reading)
    dialog = hands.dialog(ReadingDialog)
    assert dialog.form.separator.currentText() == "Automatic: Comma"
    assert not dialog.form.sheet.isVisible()
    hands.click_cell(dialog.cells, 0, HEADER)
    user.click(dialog.apply)
    assert (workspace.cohort.table.names[0], len(workspace.cohort.table)) == ("Column 1", 161)
    assert "afresh" in user.message("afresh")
    user.do("undo")
    assert workspace.cohort.roles["age"].role == "ignored"


def test_a_decimal_mark_keeps_the_other_choices(user, hands, workspace, tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text("cells;age;died\n1.250;50;0\n2.500;61;1\n3.125;47;0\n")
    user.open(path)
    hands.choose(hands.pick("age").role, "Ignored")
    for mark, first in ("Point, as in 36.6", 1.25), ("Comma, as in 36,6", 1250):
        user.click(user.panel(OverviewPanel).reading)
        dialog = hands.dialog(ReadingDialog)
        hands.choose(dialog.form.decimal, mark)
        user.click(dialog.apply)
        assert workspace.cohort.table.column("cells").values[0] == first
    assert workspace.cohort.roles["age"].role == "ignored"


def test_the_order_of_dates_is_chosen(user, hands, workspace, tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text("seen,age,died\n01/02/1970,50,0\n03/04/1970,61,1\n05/06/1970,47,0\n")
    user.open(path)
    for order, days in ("Day first: 1 February", 31), ("Month first: January 2", 1):
        user.click(user.panel(OverviewPanel).reading)
        dialog = hands.dialog(ReadingDialog)
        hands.choose(dialog.form.date_order, order)
        user.click(dialog.apply)
        assert workspace.cohort.table.column("seen").settled().values[0] == days


def test_another_sheet_is_chosen(user, hands, workspace, shared):
    user.open(shared / "files" / "CTG.xls")
    hands.choose(user.panel(OverviewPanel).sheet, "Raw Data")
    cohort = workspace.cohort
    assert (len(cohort.table), len(cohort.table.columns)) == (2126, 40)
    user.click(user.panel(OverviewPanel).reading)
    dialog = hands.dialog(ReadingDialog)
    assert (dialog.form.sheet.currentText(), dialog.form.separator.isVisible()) == (
        "Raw Data",
        False,
    )
    user.click(dialog.apply)
    assert workspace.study.data == cohort.choices


def test_a_refused_file_offers_its_reading_choices(user, hands, window, workspace, tmp_path):
    user.open(tmp_path / "gone.csv")
    assert user.message()
    assert remedy(window) is None
    user.open(mixed_encodings(tmp_path / "mixed.csv"))
    assert workspace.cohort is None
    user.click(remedy(window))
    dialog = hands.dialog(ReadingDialog)
    hands.choose(dialog.form.encoding, "Western European (Windows)")
    user.click(dialog.apply)
    assert (len(workspace.cohort.table), user.message()) == (3001, None)
    assert workspace.study.data.reading == Reading(encoding="cp1252")


def test_so_does_a_refused_test_file(user, hands, window, workspace, tmp_path):
    (tmp_path / "own.csv").write_text("age,died\n50,0\n61,1\n47,0\n")
    user.open(tmp_path / "own.csv", test=mixed_encodings(tmp_path / "mixed.csv"))
    user.click(remedy(window))
    dialog = hands.dialog(ReadingDialog)
    hands.choose(dialog.form.encoding, "Western European (Windows)")
    user.click(dialog.apply)
    assert len(workspace.cohort.test) == 3001
    user.click(user.panel(HeldOutPanel).reading)
    assert hands.dialog(ReadingDialog).form.encoding.value() == "cp1252"


TWO_TABLES = """Audit,of,March
,Admission,Discharge
id,HR,HR
7,80,70
8,91,75
9,77,68
10,85,90
11,66,60
1,2,3
4,5,6
"""


def test_clicks_set_the_header_and_the_rows_with_the_result_in_view(
    user, hands, workspace, tmp_path
):
    (tmp_path / "audit.csv").write_text(TWO_TABLES)
    user.open(tmp_path / "audit.csv")
    before = workspace.study
    user.click(user.panel(OverviewPanel).reading)
    dialog = hands.dialog(ReadingDialog)
    assert dialog.cells.model().index(0, 3).data() == "Audit"
    for row, box in (5, HEADER), (1, HEADER), (2, HEADER), (4, FIRST), (7, LAST):
        hands.click_cell(dialog.cells, row, box)
    names = ["id", "Admission HR", "Discharge HR"]
    assert [field.title for field in dialog.table.cells.fields] == names
    assert [dialog.table.text(row, 0) for row in range(dialog.table.cells.count)] == [
        "8",
        "9",
        "10",
        "11",
    ]
    assert workspace.study == before
    user.click(dialog.apply)
    assert workspace.study.data.reading == Reading(
        header_row=2, header_rows=2, first_row=5, last_row=8
    )
    user.do("save", tmp_path / "audit.stumpwise-project")
    (tmp_path / "audit.csv").unlink()
    user.open(tmp_path / "audit.stumpwise-project")
    assert (workspace.cohort.table.names, len(workspace.cohort.table)) == (names, 4)
    user.click(user.panel(OverviewPanel).reading)
    dialog = hands.dialog(ReadingDialog)
    user.click(dialog.automatic)
    assert (
        dialog.cells.model().index(9, LAST).data(Qt.ItemDataRole.CheckStateRole)
        == Qt.CheckState.Checked
    )


def test_rows_that_make_no_table_cannot_be_applied(user, hands, tmp_path):
    (tmp_path / "audit.csv").write_text(TWO_TABLES)
    user.open(tmp_path / "audit.csv")
    user.click(user.panel(OverviewPanel).reading)
    dialog = hands.dialog(ReadingDialog)
    hands.click_cell(dialog.cells, 6, FIRST)
    hands.click_cell(dialog.cells, 4, LAST)
    assert "cannot come before" in dialog.problem.text() and not dialog.apply.isEnabled()
    for key in Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Space:
        hands.press(dialog.cells, key)
    assert (dialog.table.cells.count, dialog.apply.isEnabled()) == (2, True)
