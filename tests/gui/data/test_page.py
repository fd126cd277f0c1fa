import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from engine.tables import profile
from engine.tables.table import CellRules, Column
from gui.data.column import ColumnPanel, split_codes
from gui.data.columns import ColumnsPanel
from gui.data.held_out import HeldOutPanel
from gui.data.notes import NotesPanel
from gui.data.overview import OverviewPanel
from gui.data.rows import RowsPanel


def notes(user):
    return user.panel(NotesPanel).text.toPlainText()


def line_of(table, line):
    return [table.text(line, place) for place in range(len(table.cells.fields))]


def test_the_event_is_swapped_undone_and_redone(user, hands, workspace, make_table):
    user.open(make_table())
    overview = user.panel(OverviewPanel)
    picker = overview.outcome
    assert "“died”, which 60 of 160" in picker.summary.text()
    hands.tick_event(picker, "lived")
    assert workspace.cohort.dataset.outcome.classes == ("died", "lived")
    user.click(overview.undo)
    assert [value for value, box in picker.boxes.items() if box.isChecked()] == ["died"]
    user.click(overview.redo)
    assert "“lived”, which 100 of 160" in picker.summary.text()


def test_values_merge_into_the_event_and_part_again(user, hands, workspace, shared):
    user.open(shared / "files" / "processed.cleveland.data")
    picker = user.panel(OverviewPanel).outcome
    for value in "1234":
        hands.tick_event(picker, value)
    assert np.bincount(workspace.cohort.dataset.labels).tolist() == [164, 139]
    hands.tick_event(picker, "0")
    assert "only one class" in picker.problem.text()
    user.click(picker.unmerge)
    assert len(workspace.cohort.dataset.outcome.classes) == 5


def test_a_column_is_overruled_and_reset(user, hands, workspace, tmp_path, qtbot):
    path = tmp_path / "codes.csv"
    lines = (f"P{n:03},{(0, -99, 5, 7)[n % 4]},{n % 5},{int(n % 3 == 0)}" for n in range(60))
    path.write_text("\n".join(["patient id,dose,site,died", *lines]))
    user.open(path)
    assert "identifier" in hands.pick("patient id").why.text()
    assert "patient id" in notes(user)
    panel = hands.pick("dose")
    hands.enter(panel.codes, "0, -99")
    hands.choose(panel.kind, "Category")
    listed = user.panel(ColumnsPanel).table
    qtbot.waitUntil(lambda: panel.spread.cells.count == 3)
    assert line_of(listed, 0)[:4] == ["dose", "Predictor", "Category", "50 %"]
    assert line_of(panel.spread, 2) == ["(missing)", "", "30", "33 %"]
    hands.choose(panel.role, "Ignored")
    assert [one.name for one in workspace.cohort.dataset.predictors] == ["site"]
    user.click(panel.reset)
    assert (workspace.study.data.columns, panel.codes.text()) == ({}, "-99")  # as guessed


def test_a_new_group_or_outcome_takes_the_place_of_the_old(user, hands, workspace, make_table):
    user.open(make_table())
    hands.choose(hands.pick("age").role, "Group")
    hands.choose(hands.pick("ward").role, "Group")
    assert [workspace.cohort.roles[name].role for name in ("age", "ward")] == ["ignored", "group"]
    hands.choose(hands.pick("ward").role, "Outcome")
    assert (user.message(), workspace.cohort.dataset.outcome.name) == (None, "ward")


def test_a_refused_change_leaves_the_controls_as_they_were(user, hands, workspace, make_table):
    user.open(make_table())
    panel = hands.pick("outcome")
    hands.enter(panel.codes, "died")
    assert "died" in user.message()
    assert (panel.codes.text(), workspace.can_undo) == ("", False)


def test_an_arrow_key_opens_a_list_and_changes_nothing(user, hands, workspace, make_table):
    user.open(make_table())
    role = hands.pick("age").role
    hands.press(role, Qt.Key.Key_Down)
    assert (role.view().isVisible(), workspace.can_undo) == (True, False)
    role.hidePopup()


@pytest.mark.parametrize(
    ("text", "kind", "decimal", "codes"),
    [
        ("0,-99 999; 0", "number", ".", ("0", "-99", "999")),
        ("99,9, 0,-1", "number", ",", ("99,9", "0", "-1")),
        ("not done, refused", "category", ".", ("not done", "refused")),
        ("lost, moved", "category", ".", ("lost, moved",)),
        (" ", "number", ".", ()),
    ],
)
def test_missing_codes_as_people_type_them(text, kind, decimal, codes):
    column = Column("x", kind, np.zeros(1), ("lost, moved",), CellRules(decimal))
    assert split_codes(text, column) == codes


def test_a_filter_is_mended_counted_and_removed(user, hands, workspace, make_table):
    user.open(make_table())
    young = int(np.sum(workspace.cohort.table.column("age").values < 50))
    bar = user.panel(RowsPanel).filters
    user.click(bar.begin)
    hands.choose(bar.comparison, "is at least")
    hands.enter(bar.value.lineEdit(), "fifty")
    assert "needs a number" in user.message()
    hands.enter(bar.value.lineEdit(), "50")
    assert (len(workspace.cohort.dataset), bar.add.isVisible()) == (160 - young, False)
    assert f"filter leaves out: {young}" in notes(user)
    user.click(next(one for one in bar.findChildren(QPushButton) if one.text() == "Remove"))
    assert len(workspace.cohort.dataset) == 160


def test_a_test_file_is_added_shown_and_removed(user, answers, workspace, make_table):
    user.open(make_table())
    panel = user.panel(HeldOutPanel)
    answers.give(make_table())
    user.click(panel.add)
    assert (panel.table.isVisible(), panel.table.cells.count) == (True, 160)
    assert "repeat a training row: 160" in notes(user)
    user.click(panel.remove)
    assert (workspace.cohort.test, panel.add.isVisible()) == (None, True)


def test_a_heading_or_the_cursor_picks_a_column(user, hands, make_table, qtbot):
    user.open(make_table())
    rows, picked = user.panel(RowsPanel), user.panel(ColumnPanel).name
    assert picked.text() == "outcome"
    place = QPoint(rows.summaries.sectionViewportPosition(2) + 30, 20)
    qtbot.mouseClick(rows.summaries.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert picked.text() == "ward"
    hands.press(rows.table, Qt.Key.Key_Right)
    assert picked.text() == "outcome"
    hands.click_cell(rows.table, 3)
    hands.press(rows.table, Qt.Key.Key_Right)
    assert (picked.text(), user.window.pages.current) == ("pulse", "data")


def test_a_row_opens_in_predict(trained, hands, workspace):
    trained.page("data")
    hands.click_cell(table := trained.panel(RowsPanel).table, 4)
    assert workspace.case is None
    hands.press(table, Qt.Key.Key_Return)
    assert workspace.case == (workspace.cohort.table, 4)
    assert trained.window.pages.current == "predict"


def test_only_the_columns_on_screen_are_profiled(user, tmp_path, monkeypatch, qtbot):
    asked, real = [], profile.profile
    monkeypatch.setattr(profile, "profile", lambda *of: asked.append(of[1].name) or real(*of))
    cells = np.random.default_rng(0).integers(0, 2, (8, 600))
    header = ",".join(f"g{n}" for n in range(600))
    np.savetxt(tmp_path / "wide.csv", cells, "%d", ",", header=header, comments="")
    user.open(tmp_path / "wide.csv")
    qtbot.waitUntil(lambda: "g0" in asked)
    bar = user.panel(RowsPanel).table.horizontalScrollBar()
    bar.setValue(bar.maximum())
    qtbot.waitUntil(lambda: "g598" in asked)
    assert len(asked) == len(set(asked)) < 30


def test_values_that_arrive_while_the_page_is_hidden_are_shown(user, workspace, make_table):
    user.open(make_table())
    panel = user.panel(ColumnPanel)
    user.panel(HeldOutPanel)  # in front of the tables, which would ask for values again
    user.page("predict")
    user.page("data")
    workspace.data.change(
        replace(workspace.study.data, dropped_rows=(0,)),
        then=lambda: workspace.page_wanted.emit("predict"),
    )
    user.wait()
    user.page("data")
    assert panel.spread.cells.count == 2
