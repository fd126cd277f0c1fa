"""What a workbook declares besides its values."""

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
