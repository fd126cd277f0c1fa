"""What a workbook declares besides its values."""

from zipfile import ZipFile

import pytest
import xlsxwriter

from engine.study import DataChoices, Reading
from engine.tables.cohort import open_cohort


@pytest.fixture
def sheet(tmp_path):
    """Open a sheet of these rows, once `change(sheet, book)` has had its turn."""

    def open_(rows, change, **reading):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            page = book.add_worksheet()
            change(page, book)
            for number, cells in enumerate(rows):
                page.write_row(number, 0, cells)
        path = str(tmp_path / "book.xlsx")
        return open_cohort(DataChoices(path=path, reading=Reading(**reading)))

    return open_


def merging(*spans):
    return lambda page, _: [page.merge_range(span, "") for span in spans]


def test_a_merged_cell_gives_its_value_to_every_cell_that_it_covers(sheet, shown):
    rows = [
        ["Audit of the ward"],
        ["Nr", "left", "right", "y"],
        [7, 1, 2, 0],
        [None, 3, None, 1],
        ["Second week"],
        [8, 4, 5, 0],
        [9, 6, None, 1],
    ]
    table = sheet(rows, merging("A1:D1", "A3:A4", "B4:C4", "A5:D5")).table
    assert shown(table) == {
        "Nr": ["7", "7", "8", "9"],
        "left": ["1", "3", "4", "6"],
        "right": ["2", "3", "5", ""],
        "y": ["0", "1", "0", "1"],
    }


@pytest.mark.parametrize(
    ("header", "spans"),
    [
        ([[None, "入院", None, "出院"], ["年龄", "a", "b", "a", "c", "y"]], ["B1:C1", "D1:E1"]),
        (
            [["年龄", "入院", None, "出院", None, "y"], [None, "a", "b", "a", "c"]],
            ["A1:A2", "B1:C1", "D1:E1", "F1:F2"],
        ),
    ],
)
def test_two_header_rows_join_into_one_name(sheet, header, spans):
    table = sheet([*header, [50, 1, 2, 3, 4, 0], [60, 5, 6, 7, 8, 1]], merging(*spans)).table
    assert (table.names, len(table)) == (["年龄", "入院 a", "入院 b", "出院 a", "出院 c", "y"], 2)


ROWS = [["age", "x", "y"], *([40 + n * 7 % 31, None, n % 2] for n in range(12))]


@pytest.mark.parametrize(("display", "first"), [("[h]:mm", 40.5), ("[h]:mm:ss", 24), ("h:mm", 8.5)])
def test_a_duration_is_a_number_of_hours(sheet, display, first):
    def change(page, book):
        page.write_column(1, 1, [first / 24] * 12, book.add_format({"num_format": display}))

    column = sheet(ROWS, change).table.column("x")
    assert (column.values[0], column.rules.unit) == (first, "h")


@pytest.mark.parametrize("error", ["#DIV/0!", "#SPILL!", "#CALC!"])
def test_any_error_is_a_missing_cell(sheet, tmp_path, error):
    sheet(
        ROWS,
        lambda page, _: [
            page.write_column(2, 1, range(11)),
            page.write_formula(1, 1, "=1/0", None, "#REF!"),
        ],
    )
    with ZipFile(tmp_path / "book.xlsx") as old, ZipFile(tmp_path / "new.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"#REF!", error.encode()))
    table = open_cohort(DataChoices(path=str(tmp_path / "new.xlsx"))).table
    assert (table.column("x").text(0), table.column("x").text(1)) == ("", "0")
    assert "x (1 cell, row 1)" in table.notes[0]


def test_formulas_without_a_value_are_counted_and_named(sheet):
    table = sheet(ROWS, lambda page, _: page.write_column(1, 1, ["=A2*2"] * 12)).table
    assert table.column("x").high is None
    assert "12, in x (12)" in table.notes[0]


def test_hidden_rows_are_named_and_can_be_left_out(sheet):
    def hide(page, _):
        for row in 2, 5:
            page.set_row(row, options={"hidden": True})

    table = sheet(ROWS, hide).table
    assert len(table) == 12 and "2 (sheet rows 3, 6)" in table.notes[0]
    assert len(sheet(ROWS, hide, skip_hidden=True).table) == 10
