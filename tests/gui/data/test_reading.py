from PySide6.QtWidgets import QPushButton

from engine.study import Reading
from gui.data.held_out import HeldOutPanel
from gui.data.overview import OverviewPanel
from gui.widgets.raw_cells import HEADER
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
