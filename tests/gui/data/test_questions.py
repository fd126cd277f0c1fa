"""What the confirm step asks about a file's cells, and the offer to map respelt categories."""

import numpy as np
import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from gui.data.confirm import ConfirmDialog
from gui.data.overview import OverviewPanel
from gui.widgets.mapping import MappingDialog


def patients(path, encoding="utf-8", **changes):
    """`changes` gives a column's first cells."""
    random = np.random.default_rng(1)
    columns = {
        "sbp": random.integers(95, 180, 80).tolist(),
        "grade": random.choice(["léger", "sévère"], 80).tolist(),
        "glucose": random.integers(70, 190, 80).tolist(),
        "outcome": ["Dead", "Alive"] * 40,
    }
    for name, cells in changes.items():
        columns[name][: len(cells)] = cells
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding)
    return path


@pytest.fixture
def asked(user, hands):
    def open_(path):
        user.open(path)
        user.click(user.panel(OverviewPanel).confirm)
        return hands.dialog(ConfirmDialog)

    return open_


def test_a_plain_file_raises_no_question(asked, tmp_path):
    assert not asked(patients(tmp_path / "a.csv")).questions.isVisible()


def test_only_an_impossible_code_starts_ticked(asked, user, hands, workspace, tmp_path):
    codes = asked(patients(tmp_path / "a.csv", sbp=[9999], glucose=[0, 0, 0])).questions.codes
    assert {key: box.isChecked() for key, box in codes.items()} == {
        ("sbp", "9999"): True,
        ("glucose", "0"): False,
    }
    for box in codes.values():
        hands.press(box, Qt.Key.Key_Space)
    table = workspace.cohort.table
    assert (table.column("sbp").high, np.isnan(table.column("glucose").values).sum()) == (9999, 3)
    assert [box.isChecked() for box in codes.values()] == [False, True]


def test_the_words_are_shown_as_each_encoding_reads_them(asked, hands, workspace, tmp_path):
    box = asked(patients(tmp_path / "a.csv", "cp1252")).questions.encoding
    for word in "sévčre", "sévère":
        hands.choose(
            box, next(text for n in range(box.count()) if word in (text := box.itemText(n)))
        )
        assert word in workspace.cohort.table.column("grade").levels


@pytest.mark.parametrize(
    ("answer", "counts"),
    [("“Dead”", [39, 41]), ("Leave it out", [39, 39]), ("Keep it as it is", [39, 39, 2])],
)
def test_a_stray_outcome_waits_for_an_answer(asked, user, workspace, tmp_path, answer, counts):
    dialog = asked(patients(tmp_path / "a.csv", outcome=["Deid", "Deid"]))
    assert not dialog.train.isEnabled()
    user.click(dialog.questions.answers[answer])
    assert np.bincount(workspace.cohort.dataset.labels).tolist() == counts
    assert dialog.train.isEnabled() and not dialog.questions.isVisible()


def test_hidden_rows_can_be_left_out(asked, hands, workspace, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["age", "died"])
        for row in range(1, 21):
            sheet.write_row(row, 0, [40 + row % 7, row % 2])
            sheet.set_row(row, options={"hidden": row > 15})
    hands.press(asked(tmp_path / "a.xlsx").questions.hidden, Qt.Key.Key_Space)
    assert len(workspace.cohort.table) == 15


def test_a_respelt_category_can_be_mapped(user, hands, window, workspace, tmp_path):
    user.open(patients(tmp_path / "a.csv"), test=patients(tmp_path / "b.csv", grade=["severe"]))
    assert '"severe"' in user.message()
    buttons = window.banner.findChildren(QPushButton)
    user.click(next(one for one in buttons if one.isVisible() and "Map" in one.text()))
    user.click(hands.dialog(MappingDialog).apply)
    assert workspace.cohort.test_table.column("grade").levels == ("léger", "sévère")
