"""Too little memory or disk gets a refusal that names the cause, never an abort."""

import gzip
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest
import xlsxwriter

from engine.errors import InputError
from engine.study import ColumnChoice, DataChoices
from engine.tables import memory
from engine.tables.cohort import open_cohort

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the limits set here are Linux's")


def read(path, **choices):
    return open_cohort(DataChoices(str(path), **choices))


def changed_workbook(path, old, new):
    with xlsxwriter.Workbook(plain := path.with_stem("plain")) as workbook:
        sheet = workbook.add_worksheet()
        for row, cells in enumerate([("age", "died"), (60, 0), (70, 1)]):
            sheet.write_row(row, 0, cells)
    with ZipFile(plain) as before, ZipFile(path, "w") as after:
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return path


def with_cell(path, column, row):
    """The sheet goes on stating its old extent."""
    cell = f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row></sheetData>'
    return changed_workbook(path, b"</sheetData>", cell.encode())


def run_python(script, *arguments):
    command = [sys.executable, "-B", "-c", script, *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)


def test_each_reader_refuses_what_the_memory_cannot_hold(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 2**25)
    text = b"a,b,c,d\n" + b"1,0,1,0\n" * 10**6
    (tmp_path / "a.csv").write_bytes(text)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text, 1))
    pl.read_csv(text).write_parquet(tmp_path / "a.parquet")
    with_cell(tmp_path / "a.xlsx", "Z", 10**5)
    for name in "a.csv", "a.csv.gz", "a.parquet", "a.xlsx":
        with pytest.raises(InputError, match="GB of memory"):
            read(tmp_path / name)
    (tmp_path / "counts.csv").write_text("dose,died,n\n1,0,2000000\n2,1,5\n")
    with pytest.raises(InputError, match="GB of memory"):
        read(tmp_path / "counts.csv", columns={"n": ColumnChoice(role="count")})


@on_linux
def test_a_cap_on_the_process_counts():
    script = """if True:
        import psutil, resource
        from engine.tables.memory import free_memory
        cap = psutil.Process().memory_info().vms + 2**28
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        print(free_memory())"""
    assert 0 < int(run_python(script).stdout) < 2**28


def test_a_workbook_is_not_trusted_about_its_size(tmp_path):
    with pytest.raises(InputError, match="reaches to cell XFD1000000"):
        read(with_cell(tmp_path / "far.xlsx", "XFD", 10**6))
    claims = b'uniqueCount="2"', b'uniqueCount="2000000000"'
    with pytest.raises(InputError, match="claims more texts"):
        read(changed_workbook(tmp_path / "texts.xlsx", *claims))


@pytest.mark.parametrize("width", [b"\x20", b"\x40"])
def test_a_decimal_of_over_38_digits_is_named(tmp_path, width):
    path = tmp_path / "long.parquet"
    pl.DataFrame({"dose": pl.Series([Decimal("1.5")] * 3, dtype=pl.Decimal(38, 2))}).write_parquet(
        path
    )
    # Polars writes none, so the footer is changed: a precision of 50, in 16 or 32 bytes.
    content = path.read_bytes().replace(b"\x15\x4c", b"\x15\x64").replace(b"ARROW:", b"OTHER:")
    path.write_bytes(content.replace(b"\x15\x0e\x15\x20", b"\x15\x0e\x15" + width))
    with pytest.raises(InputError, match="more than 38 digits"):
        read(path)


@on_linux
def test_a_full_disk_leaves_the_earlier_table_and_says_nothing_else(tmp_path):
    script = """if True:
        import gc, pathlib, resource, sys
        import polars as pl
        from engine.errors import InputError
        from engine.tables.export import write_table
        for name in "scored.csv", "scored.xlsx":
            (path := pathlib.Path(sys.argv[1], name)).write_text("earlier")
            for rows, room in (3, 10), (3, 3_000), (4_000, 3_000), (4_000, 10_000):
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, -1))
                try:
                    write_table(pl.DataFrame({"risk": [0.123456] * rows}), path)
                    path.write_text("earlier")
                except InputError:
                    print(path.read_text())
                gc.collect()"""
    ended = run_python(script, tmp_path)
    assert (ended.stderr, ended.stdout.split()) == ("", ["earlier"] * 7)
    assert {one.name for one in tmp_path.iterdir()} == {"scored.csv", "scored.xlsx"}
