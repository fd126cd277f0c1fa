"""A file is believed where it declares dates, durations and types, and archives are unpacked."""

import gzip
import lzma
import zipfile
from base64 import b64decode, b64encode
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pyreadstat
import pytest
import rdata

from engine.errors import InputError
from engine.study import DataChoices, Reading
from engine.tables.cohort import open_cohort

PLAIN = "age,died\n50,0\n61,1\n47,0\n"


def table_at(path, **reading):
    return open_cohort(DataChoices(path=str(path), reading=Reading(**reading))).table


@pytest.mark.parametrize(
    ("suffix", "display", "stored", "read"),
    [
        ("dta", "%tdDD/NN/CCYY", 21_915, "2020-01-01"),
        ("dta", "%-td", 21_915, "2020-01-01"),
        ("dta", "%tcCCYY-NN-DD_HH:MM", 21_915 * 86_400_000 + 60_000, "2020-01-01 00:01:00"),
        ("dta", "%tw", 3121, "2020-01-08"),
        ("dta", "%tm", 721, "2020-02-01"),
        ("dta", "%tq", 241, "2020-04-01"),
        ("dta", "%tcHH:MM", 8.5 * 3_600_000, "8.5h"),
        ("sav", "EDATE10", 13_797_216_000, "2020-01-01"),
        ("sav", "QYR6", 13_797_216_000, "2020-01-01"),
        ("sav", "TIME8", 40 * 3600, "40h"),
        ("sav", "DTIME10", 40 * 3600, "40h"),
        ("xpt", "DDMMYY10.", 21_915, "2020-01-01"),
        ("xpt", "DATETIME20.", 21_915 * 86_400 + 60, "2020-01-01 00:01:00"),
        ("xpt", "TIME8.", 40 * 3600, "40h"),
        ("xpt", "BEST12.", 21_915, "21915"),
    ],
)
def test_a_number_follows_its_declared_format(tmp_path, suffix, display, stored, read):
    write = {
        "dta": pyreadstat.write_dta,
        "sav": pyreadstat.write_sav,
        "xpt": pyreadstat.write_xport,
    }
    frame = pl.DataFrame({"x": [float(stored), None], "y": [0.0, 1.0]})
    write[suffix](frame, tmp_path / f"a.{suffix}", variable_format={"x": display})
    column = table_at(tmp_path / f"a.{suffix}").column("x")
    assert (column.text(0) + column.rules.unit, column.text(1)) == (read, "")


def test_a_declared_missing_code_is_no_date(tmp_path):
    frame = pl.DataFrame({"x": [13_797_216_000.0, -9.0], "y": [0.0, 1.0]})
    declared = {"variable_format": {"x": "DATE11"}, "missing_ranges": {"x": [-9]}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", **declared)
    assert table_at(tmp_path / "a.sav").column("x").text(1) == ""


def test_a_duration_is_scored_in_the_unit_of_training(opened, saved, matched, tmp_path):
    trained = [opened("wait,titre,y\n40:30:00,1:20,0\n02:00:00,1:40,1\n").table.column("wait")]
    assert (trained[0].values.tolist(), trained[0].rules.unit) == ([40.5, 2], "h")
    days = pl.DataFrame({"wait": [36 * 3_600_000]}).cast(pl.Duration("ms"))
    days.write_parquet(tmp_path / "new.parquet")
    for path in tmp_path / "new.parquet", saved("wait\n36:00\n", "new.csv"):
        assert matched(path, trained)[0].column("wait").values.tolist() == [36]


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [("yy-MM-dd", "13-01-02"), ("MM/dd/yyyy", "01/02/2013"), ("ddMMyy", "020113")],
)
def test_an_arff_date_follows_its_pattern(opened, pattern, cell):
    head = f'@relation r\n@attribute w date "{pattern}"\n@attribute y {{0,1}}\n@data\n'
    column = opened(f"{head}{cell},0\n?,1\n", "a.arff").table.column("w")
    assert (column.settled().text(0), column.text(1)) == ("2013-01-02", "")


@pytest.mark.parametrize(("name", "separator"), [("a.tab", "\t"), ("a.csv", ",")])
def test_the_one_line_header_of_orange(opened, shown, name, separator):
    text = "mS#who,cD#ill,C#age,D#stage\nx,0,50,~\nq,1,~,1\nz,1,61,2\n".replace(",", separator)
    cohort = opened(text, name)
    assert [one.role for one in cohort.roles.values()][:2] == ["ignored", "outcome"]
    assert (shown(cohort.table)["age"], shown(cohort.table)["stage"]) == (
        ["50", "", "61"],
        ["", "1", "2"],
    )


def test_parquet_with_an_offset_zone_and_the_types_of_pandas(tmp_path, shown):
    midnight = int(datetime(2024, 1, 1, tzinfo=UTC).timestamp() * 1000)
    period = pl.Extension("pandas.period", pl.Int64, '{"freq": "M"}')
    columns = [
        pl.Series("seen", [midnight]).cast(pl.Datetime("ms", "Israel")),
        pl.Series("month", [649]).ext.to(period),
    ]
    pl.DataFrame(columns).write_parquet(path := tmp_path / "a.parquet")
    # polars writes no offset, so one takes the place of a zone with a name of the same length.
    schema = pl.read_parquet_metadata(path)["ARROW:schema"].encode()
    offset = b64encode(b64decode(schema).replace(b"Israel", b"+05:30"))
    path.write_bytes(path.read_bytes().replace(schema, offset))
    assert shown(table_at(tmp_path / "a.parquet")) == {
        "seen": ["2024-01-01 05:30:00"],
        "month": ["2024-02-01"],
    }


FRAME = pd.DataFrame(
    {
        "crp": [1.5, None, 3],
        "beds": pd.array([1, 2, None], "Int32"),
        "grade": pd.Categorical(["mild", "bad", None], ["mild", "bad"]),
        "town": pd.Series([None, "Liège", "Gent"], dtype=object),
    }
)


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
def test_r_files(tmp_path, shown, compression):
    rdata.write_rds(tmp_path / "a.rds", FRAME, compression=compression)
    rdata.write_rda(tmp_path / "a.RData", {"few": FRAME[:2], "all": FRAME}, compression=compression)
    for name in "a.rds", "a.RData":
        assert shown(table_at(tmp_path / name)) == {
            "crp": ["1.5", "", "3"],
            "beds": ["1", "2", ""],
            "grade": ["mild", "bad", ""],
            "town": ["", "Liège", "Gent"],
        }
    assert len(table_at(tmp_path / "a.RData", sheet="few")) == 2


def test_an_r_file_that_is_cut_short_or_holds_no_table(tmp_path, opened):
    rdata.write_rds(tmp_path / "whole.rds", FRAME, compression=None)
    whole = (tmp_path / "whole.rds").read_bytes()
    for length in range(20, len(whole), 37):
        with pytest.raises(InputError, match="damaged"):
            opened(whole[:length], "cut.rds")
    rdata.write_rds(tmp_path / "a.rds", "words")
    with pytest.raises(InputError, match="no data frame"):
        table_at(tmp_path / "a.rds")


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text)
    return path


def test_a_table_inside_an_archive(opened, shown, tmp_path):
    expected = shown(opened(PLAIN).table)
    for name, pack in ("a.csv.gz", gzip.compress), ("a.xz", lzma.compress):
        assert shown(opened(pack(PLAIN.encode()), name).table) == expected
    path = zipped(tmp_path / "a.zip", a_csv=PLAIN, b_csv="x,y\n1,0\n", readme_txt="Read me. " * 99)
    assert shown(table_at(path)) == expected
    assert table_at(path, sheet="b.csv").names == ["x", "y"]
    with pytest.raises(InputError, match="no table"):
        table_at(zipped(path, scan_png="x"))


def test_an_archive_past_the_limit_is_refused(opened, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.tables.readers.archive.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        opened(gzip.compress(PLAIN.encode() * 99), "a.csv.gz")
    with pytest.raises(InputError, match="limit"):
        table_at(zipped(tmp_path / "a.zip", a_csv=PLAIN * 99))
