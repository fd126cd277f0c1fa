import csv

import fastexcel
import numpy as np
import polars as pl
import pytest

from engine.errors import InputError
from engine.tables.export import SHEET_ROWS, column_values, frame_of, write_table
from engine.tables.table import Column

FORMULAS = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", " =1", "-A1", "-1\n=2", "-inf"]
HARMLESS = ["007", "-5", "-0,5", "+1", "-1.5e-3", "-12 %", "-", "++", "a=b", "<b>x</b>", "好瓜"]


def written_csv(frame, path):
    write_table(frame, path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical])
def test_csv_guards_formulas_and_nothing_else(tmp_path, kind):
    frame = pl.DataFrame({"=title": pl.Series([*FORMULAS, *HARMLESS, None], dtype=kind)})
    cells = written_csv(frame.with_columns(number=-1.5), tmp_path / "out.csv")
    expected = ["'=title", *("'" + text for text in FORMULAS), *HARMLESS, ""]
    assert [row[0] for row in cells] == expected
    assert {row[1] for row in cells[1:]} == {"-1.5"}


@pytest.mark.parametrize(
    ("title", "cell", "marked"), [("id", "x", False), ("âge", "x", True), ("id", "好", True)]
)
def test_only_a_file_that_needs_it_starts_with_a_mark(tmp_path, title, cell, marked):
    write_table(pl.DataFrame({title: [None, cell], "risk": [0.1, 0.2]}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").startswith(title) != marked


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    texts = ["=1+1", "{=1+1}", "007", "http://example.invalid", "<r>x</r>"]
    write_table(pl.DataFrame({"=text": texts, "number": [-1.5] * 5}), tmp_path / "out.xlsx")
    sheet = fastexcel.read_excel(tmp_path / "out.xlsx").load_sheet(0).to_polars()
    assert sheet.to_dict(as_series=False) == {"=text": texts, "number": [-1.5] * 5}


def test_a_table_too_long_for_a_sheet_is_refused_and_the_old_file_stays(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("earlier")
    with pytest.raises(InputError, match="CSV"):
        write_table(pl.DataFrame({"x": np.zeros(SHEET_ROWS)}), path)
    assert path.read_text() == "earlier"


def test_typed_columns_go_out_as_they_are_shown(tmp_path):
    values = np.array([1.5, np.nan, 0.0])
    columns = [
        Column("x", "number", values),
        Column("x", "date", values),
        Column("x", "category", np.floor(values), ("no", "yes")),
    ]
    frame = frame_of((column.name, column_values(column)) for column in columns)
    assert written_csv(frame, tmp_path / "out.csv") == [
        ["x", "x (2)", "x (3)"],
        ["1.5", "1970-01-02 12:00:00", "yes"],
        ["", "", ""],
        ["0.0", "1970-01-01", "no"],
    ]
