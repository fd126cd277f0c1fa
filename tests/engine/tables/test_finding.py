"""Finding the table among rows that are no patients, and pointing at it."""

from pathlib import Path

import numpy as np
import pytest

from engine.errors import InputError
from engine.study import Reading
from engine.tables.cells import Request
from engine.tables.preview import preview
from engine.tables.source import Source

HEADER = "age,crp,sex,died"
CELLS = [(30 + n * 7 % 53, n * 13 % 47 + 0.5, "mf"[n % 2], n % 3 // 2) for n in range(40)]
BODY = [",".join(map(str, row)) for row in CELLS]
AGES, CRPS, _, DEATHS = zip(*CELLS, strict=True)


@pytest.mark.parametrize(
    "lines",
    [
        ["#Age,Protein,Sex,Died", "#NUMBER,NUMBER,STRING,STRING", "#1,1,1,1", HEADER, *BODY],
        [HEADER, "How old are you?,Your CRP?,What is your sex?,Did they die?", *BODY],
        [HEADER, *BODY[:20], HEADER, *BODY[20:]],
        [HEADER, *BODY[:20], "# second ward", *BODY[20:]],
        [HEADER, *BODY, f"{sum(AGES)},{sum(CRPS)},,{sum(DEATHS)}"],
        [HEADER, *BODY, f"{np.mean(AGES):.2f},{np.mean(CRPS):.2f},,{np.mean(DEATHS):.3f}"],
    ],
)
def test_rows_that_are_no_patients_are_skipped(opened, shown, lines):
    table = opened("\n".join([*lines, ""])).table
    assert shown(table) == shown(opened("\n".join([HEADER, *BODY, ""])).table)
    assert table.notes


@pytest.mark.parametrize("header", ["age,crp, mg/L,sex,died", "age,crp,sex,died,smoker"])
def test_a_header_that_does_not_fit_is_refused(opened, header):
    with pytest.raises(InputError, match="No name can be trusted"):
        opened("\n".join([header, *BODY, ""]))


def test_a_transposed_table_is_named_as_such(opened):
    columns = zip(
        ["id", *HEADER.split(",")], [range(101, 141), *zip(*CELLS, strict=True)], strict=True
    )
    text = "".join(f"{name},{','.join(map(str, cells))}\n" for name, cells in columns)
    assert any("transposed" in note for note in opened(text).notes)


@pytest.mark.parametrize("last", [7, 30, 250, 402])
def test_the_rows_that_are_shown_are_those_that_pointing_counts(small_blocks, monkeypatch, last):
    monkeypatch.setattr("engine.tables.readers.delimited.RAW_ROWS", 20)
    rows = [
        f'{n},"two\nlines",{n % 2}' if n % 9 == 0 else f"{n},one,{n % 2}" for n in range(3, 403)
    ]
    source = Source(
        Path("a.csv"), "\n".join(["Audit", "row,note,y", *rows, "", "Total: 400", ""]).encode()
    )
    found = preview(Request(source))
    assert (found.table.reading.first_row, found.table.reading.last_row) == (3, 402)
    shown = dict(zip(found.raw.numbers, found.raw.cells, strict=True))
    assert all(cells[0] == str(number) for number, cells in shown.items() if 3 <= number <= 402)
    assert shown[404] == ["Total: 400"]
    column = preview(Request(source, Reading(first_row=5, last_row=last))).table.column("row")
    assert column.values.tolist() == list(range(5, last + 1))


@pytest.mark.parametrize(
    "reading", [Reading(last_row=99), Reading(header_row=3, first_row=2), Reading(skip_hidden=True)]
)
def test_pointing_that_cannot_be_followed_is_refused(opened, reading):
    with pytest.raises(InputError):
        opened("\n".join([HEADER, *BODY, ""]), reading=reading)


def test_a_column_may_be_named_by_the_lowest_header_row_alone(opened, saved, matched):
    text = "\n".join(
        [
            "Patient,Discharge,Discharge,End",
            "age,HR,SBP,died",
            *(f"{age},{age + 9},{crp},{died}" for age, crp, _, died in CELLS),
            "",
        ]
    )
    table = opened(text, outcome="died").table
    assert table.names == ["Patient age", "Discharge HR", "Discharge SBP", "died"]
    assert matched(saved(text), table.columns)[0].names == table.names
