import contextlib
import datetime as dt

import numpy as np
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.study import ColumnChoice, DataChoices, Reading
from engine.tables.cohort import open_cohort


@pytest.fixture
def workbook(tmp_path):
    def write(sheets, corner=(0, 0)):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for row, cells in enumerate(rows, corner[0]):
                    for column, cell in enumerate(cells, corner[1]):
                        if cell == "#DIV/0!":
                            sheet.write_formula(row, column, "=1/0", None, cell)
                        else:
                            sheet.write(row, column, cell)
        return str(path)

    return write


def test_a_sheet_keeps_its_numbers_dates_and_errors(workbook, shown):
    rows = [
        ["Audit"],
        ["p", "seen", "ratio", "ok", "typed"],
        [1.23456789012e-7, dt.date(2024, 2, 1), 1.005, True, "1.234"],
        [2e-12, "31/03/2024", "#DIV/0!", False, "12.345,6"],
        [0.5, dt.datetime(2024, 4, 1, 9, 30), 1.015, True, "7"],
        ["Total", None, 2.02],
    ]
    cohort = open_cohort(DataChoices(path=workbook({"data": rows}, corner=(2, 1))))
    assert shown(cohort.table) == {
        "p": ["1.23456789012e-07", "2e-12", "0.5"],
        "seen": ["2024-02-01", "2024-03-31", "2024-04-01 09:30:00"],
        "ratio": ["1.005", "", "1.015"],
        "ok": ["true", "false", "true"],
        "typed": ["1234", "12345.6", "7"],
    }
    assert cohort.table.reading.header_row == 4
    assert any("errors" in note and "ratio (1 cell, row 2)" in note for note in cohort.notes)


def test_the_sheet_with_the_data_is_proposed_and_another_can_be_chosen(workbook, matched):
    data = [["id", "y"], *([f"{n:03}", n % 2] for n in range(40))]
    path = workbook({"Empty": [], "Codebook": [["name", "means"]] * 9, "Cases": data})
    table = open_cohort(DataChoices(path=path)).table
    assert (table.reading.sheet, table.sheets) == ("Cases", ("Empty", "Codebook", "Cases"))
    _, cells = matched(path, [table.column("y")], sheet="cases")
    assert cells.row(7) == ("007", "1")
    for sheet, cause in (("Nope", 'no sheet "Nope".*Cases'), ("Empty", "no rows")):
        with pytest.raises(InputError, match=cause):
            open_cohort(DataChoices(path=path, reading=Reading(sheet=sheet)))


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("ZZ1000000", 1)
    with pytest.raises(InputError, match="ZZ1000000"):
        open_cohort(DataChoices(path=str(tmp_path / "far.xlsx")))


def test_value_labels_and_declared_missing_values(tmp_path, saved, matched, shown):
    path = str(tmp_path / "study.sav")
    frame = pl.DataFrame({"sex": [2.0, 1, 9, 1], "pain": [0.0, 3, 7, 99], "y": [0.0, 1, 0, 1]})
    labels = {
        "sex": {1: "male", 2: "female"},
        "pain": {0: "none", 99: "Refused"},
        "y": {0: "alive", 1: "dead"},
    }
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"sex": [9]})
    cohort = open_cohort(DataChoices(path=path))
    assert shown(cohort.table)["sex"] == ["female", "male", "", "male"]
    assert shown(cohort.table)["pain"] == ["0", "3", "7", ""]
    assert cohort.choices.events == ("dead",)
    assert open_cohort(DataChoices(path=path, events=("0",))).choices.events == ("alive",)
    codes = open_cohort(DataChoices(path=path, columns={"sex": ColumnChoice("number")}))
    assert shown(codes.table)["sex"] == ["2", "1", "", "1"]
    export, _ = matched(saved("sex,pain\n2,99\n9,4\n"), cohort.dataset.predictors)
    assert shown(export) == {"sex": ["female", ""], "pain": ["", "4"]}


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("own.parquet", pl.DataFrame.write_parquet),
        ("own.sav", pyreadstat.write_sav),
        ("own.dta", pyreadstat.write_dta),
    ],
)
def test_stored_cells_are_written_as_they_are_shown(tmp_path, matched, name, write):
    seen = [dt.datetime(2024, 3, 31, 9, 30), None]
    frame = pl.DataFrame({"id": [13.0, 4e9], "dose": [0.1, -20.0], "seen": seen})
    write(frame, str(tmp_path / name))
    _, cells = matched(tmp_path / name, [])
    assert cells.rows() == [("13", "0.1", "2024-03-31 09:30:00"), ("4000000000", "-20", None)]


def test_parquet_types(tmp_path, shown):
    frame = pl.DataFrame(
        {
            "^x.*$": pl.Series([0.1, None], dtype=pl.Float32),
            "id": [2**60, 2**60 + 1],
            "grade": pl.Series(["low", "high"], dtype=pl.Enum(["low", "mid", "high"])),
            "seen": pl.Series([dt.datetime(2024, 3, 31, 9), None]).dt.replace_time_zone(
                "Asia/Tokyo"
            ),
            "list": [[1], [2, 3]],
            "nothing": [None, None],
            "typed": ["1,5", "NA"],
        }
    )
    frame.write_parquet(tmp_path / "a[1].parquet")
    table = open_cohort(DataChoices(path=str(tmp_path / "a[1].parquet"))).table
    assert shown(table) == {
        "^x.*$": ["0.1", ""],
        "id": [str(2**60), str(2**60 + 1)],
        "grade": ["low", "high"],
        "seen": ["2024-03-31 09:00:00", ""],
        "list": ["[1]", "[2, 3]"],
        "nothing": ["", ""],
        "typed": ["1.5", ""],
    }
    assert table.column("grade").levels == ("low", "high")


ARFF = """% a comment
@RELATION 'a b'
@attribute 'the dose' REAL [0,9]
@attribute site{'a, b',"it\\"s",NA}
@attribute seen date 'yyyy-MM-dd'
@attribute class {1,0}
@data
1.5, 'a, b', 2024-03-31, 1
?,"it\\"s",?,0 % unsure
{0 2, 1 'NA', 2 ?}
{2 ?, 3 0}, {2}
"""


def test_arff_dense_and_sparse(opened, shown):
    cohort = opened(ARFF, "a.arff")
    assert shown(cohort.table) == {
        "the dose": ["1.5", "", "2", "0"],
        "site": ["a, b", 'it"s', "NA", "a, b"],
        "seen": ["2024-03-31", "", "", ""],
        "class": ["1", "0", "1", "0"],
    }
    assert any("weight" in note for note in cohort.notes)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(ARFF)), st.integers(0, 9), st.text("{}',\"\\\n%@ 9?²", max_size=3)
        ),
        max_size=4,
    )
)
def test_a_mangled_arff_opens_or_is_refused(opened, edits):
    text = ARFF
    for start, length, inserted in edits:
        text = text[:start] + inserted + text[start + length :]
    with contextlib.suppress(InputError):
        table = opened(text, "a.arff").table
        assert {len(column.values) for column in table.columns} == {len(table)}


def test_orange_roles_and_a_plain_tab_file(opened):
    cohort = opened("y\tcode\tx\nd\td\tc\nclass\tmeta\t\n0\t1\t5\n1\t2\t6\n", "a.tab")
    assert [one.role for one in cohort.roles.values()] == ["outcome", "ignored", "predictor"]
    assert np.array_equal(opened("x\ty\n5\t0\n6\t1\n", "b.tab").table.columns[0].values, [5, 6])
