import contextlib
import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.progress import Stopped
from engine.study import DataChoices, Reading
from engine.tables.cohort import open_cohort
from engine.tables.source import pasted_source

BODY = "61,36.6,m,yes\n72,37.1,f,no\n58,38.2,f,yes\n49,36.9,m,no\n"
HEADER = "age,temp,sex,died\n"
CLEAN = {
    "age": ["61", "72", "58", "49"],
    "temp": ["36.6", "37.1", "38.2", "36.9"],
    "sex": ["m", "f", "f", "m"],
    "died": ["yes", "no", "yes", "no"],
}
PLAIN = HEADER + BODY
SHARED_FIXTURES = [HealthCheck.function_scoped_fixture]


def each_line(text, pattern):
    return "".join(pattern.format(line) + "\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", " ").replace(".", ","),
        PLAIN.replace(",", "   \t "),
        PLAIN.replace(",", " , "),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\r\n"),
        PLAIN.rstrip(),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-8-sig"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Ward 7, spring audit\nExported:,2024-03-31\n\n" + PLAIN,
        "# made by a script, version 2, on Monday\n" + PLAIN,
        "Patient,,Course,\n" + PLAIN,
        HEADER + "years,°C,,\n" + BODY,
        HEADER + ",(°C),,\n" + BODY,
        HEADER + "-,$,,\n" + BODY,
        "```csv\n" + PLAIN + "```\n",
        PLAIN + "\0",
        PLAIN + "\nLegend,,,\nName,Meaning,Unit,Source\nage,Age at entry,years,chart\n",
        PLAIN.replace(",", " | ") + "(4 rows)\n",
        PLAIN.replace("58,", "# the ward changes\n58,"),
        PLAIN.replace("58,", "Ward B,,,\n58,"),
        PLAIN.replace("58,", "Ward A total,73.7,,\n58,"),
        HEADER + "Age at entry,Body temperature,Sex at birth,Died in hospital\n" + BODY,
        HEADER + "---,----,---,----\n" + BODY + "\n(4 rows affected)\n",
        PLAIN + "Total,148.8,,\n",
        PLAIN + "Mean,37.2,,\nSD,0.7,,\n",
        PLAIN + ",,,\n\nSource: ward book\n* estimated,,,\n",
        PLAIN + "\n60,37.2,,\n",
        HEADER + each_line(BODY, "{},"),
        each_line(PLAIN, ",{},,"),
        each_line(PLAIN.replace(",", " | "), "| {} |"),
        each_line(PLAIN, '"{}"'),
        each_line(PLAIN.replace(",", '", "'), '"{}"'),
        PLAIN.replace("58,", HEADER + "58,"),
        PLAIN.replace("m,yes", '"m,yes').replace("f,no", 'f",no'),
    ],
)
def test_an_untidy_file_gives_the_clean_table(opened, shown, text):
    assert shown(opened(text).table) == CLEAN


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, "Column 1|Column 2|Column 3|Column 4", 4),
        ("My patients\n" + BODY, "Column 1|Column 2|Column 3|Column 4", 4),
        ("?,?,m,yes\n" + BODY, "Column 1|Column 2|Column 3|Column 4", 5),
        ("y,n,dem\nn,n,rep\ny,y,dem\n", "Column 1|Column 2|Column 3", 3),
        ("a,b,party\nn,n,rep\ny,y,dem\n", "a|b|party", 2),
        ("age,Vitals,,died\n,temp,sex,\n" + BODY, "age|Vitals temp|Vitals sex|died", 4),
        (",In,,Out,,\nid,a,b,a,b,y\n1,2,3,4,5,0\n", "id|In a|In b|Out a|Out b|y", 1),
        ("#Who,Years\n#TEXT,NUMBER\n#1,1\nID,AGE\nP1,5\nP2,6\n", "ID|AGE", 2),
        ("#,age\n1,5\n2,6\n", "#|age", 2),
        ("x,y\n1,0\n2,1\n", "x|y", 2),
        ("# by A, B\n#\n# free, to use\n# as is\n1,0\n2,1\n", "Column 1|Column 2", 2),
        ("# by A, B\n# x,y\n1,0\n2,1\n", "x|y", 2),
        ("s,40,42,44,46,48\na,.3,.1,.5,.2,.9\nb,.1,.4,.2,.2,.1\n", "s|40|42|44|46|48", 2),
        ("Na,K\n140,4\n135,5\n", "Na|K", 2),
        ("x,X,x,\n1,2,3,4\n", "x|X|x (2)|Column 4", 1),
        ("0,1,2,target\n.5,.1,.3,1\n.2,.9,.4,0\n", "0|1|2|target", 2),
        ("id,2019,2020,2021,group\n7,5,3,9,a\n8,1,4,2,b\n", "id|2019|2020|2021|group", 2),
        ("1,2,3\n4,1,1\n2,2,0\n", "Column 1|Column 2|Column 3", 3),
        ("town\nNew York\nLeeds\nYork\n", "town", 3),
        ('"weight\n(kg)",b\n1,2\n', "weight (kg)|b", 1),
        ("crp,sex,died\npending,m,no\n4,m,no\n5,f,yes\n6,f,no\n", "crp|sex|died", 4),
        ("name,age\nAnn,5\nBob,6\nMax,7\n", "name|age", 3),
        ("op,age\ntotal,5\npartial,6\ntotal,7\n", "op|age", 3),
        ("id,a,b,c\nP1,1,2,3\nP2,4,5,6\nP3,,,\n", "id|a|b|c", 3),
        ("Site,Leeds\nYear,2024\n\nage,died\n5,1\n6,0\n7,1\n", "age|died", 3),
    ],
)
def test_the_header_and_the_last_row_are_found(opened, text, names, rows):
    table = opened(text).table
    assert (table.names, len(table)) == (names.split("|"), rows)


def test_row_names_of_r_and_pandas_are_set_aside(opened, shown):
    rows = "".join(f"{n},{line}\n" for n, line in enumerate(BODY.splitlines()))
    for header in (HEADER, "," + HEADER, "Unnamed: 0," + HEADER):
        cohort = opened(header + rows)
        first, *rest = cohort.table.names
        assert {name: shown(cohort.table)[name] for name in rest} == CLEAN
        assert cohort.roles[first].role == "ignored"


def test_the_user_overrules_the_reading(opened):
    assert len(opened(PLAIN, reading=Reading(header_row=0)).table) == 5
    assert opened(PLAIN, reading=Reading(header_row=2)).table.names[0] == "61"
    assert opened("a:b\n1:2\n", reading=Reading(separator=":")).table.names == ["a", "b"]
    text = "é,b\n1,2\n".encode("mac-roman")
    assert opened(text, reading=Reading(encoding="mac-roman")).table.names == ["é", "b"]


def long_table(changes=()):
    lines = [f"{n},{n % 7}.5,{'mf'[n % 2]},{n % 2}" for n in range(1, 401)]
    for row, line in dict(changes).items():
        lines[row - 1] = line
    return HEADER + "\n".join(lines) + "\n"


@pytest.mark.usefixtures("small_blocks")
class TestDeepInALongFile:
    def test_odd_cells_are_found(self, opened, shown):
        text = long_table({200: "200,<0.5,m,0", 300: '300,"4,5",5" tall,0', 310: "x^,NA,m,0"})
        cells = shown(opened(text + "Total,9,,\n").table)
        assert (len(cells["age"]), cells["temp"][199], cells["temp"][299]) == (400, "0.5", "4.5")
        assert cells["sex"][299] == '5" tall'

    @pytest.mark.parametrize("line", ["200,4,5,m,0", "200,m,0"])
    def test_a_broken_row_is_named_and_never_shifted(self, opened, line):
        cohort = opened(long_table({200: line}))
        assert (len(cohort.table), cohort.table.column("sex").levels) == (399, ("f", "m"))
        assert any("Row 200 of the data (line 201)" in note for note in cohort.notes)

    def test_a_short_row_is_padded_and_named(self, opened):
        cohort = opened(long_table({200: "200,4.5"}))
        assert (len(cohort.table), len(cohort.dataset)) == (400, 399)
        assert any("line 201" in note for note in cohort.notes)

    def test_reading_can_be_stopped(self, saved):
        def stop(_doing, share):
            if 0.3 < share < 0.6:
                raise Stopped

        with pytest.raises(Stopped):
            open_cohort(DataChoices(path=saved(long_table())), stop)


def test_a_late_accent_sets_the_encoding(opened):
    text = HEADER + BODY * 5000 + "50,37,männlich,no\n"
    for encoding in ("utf-8", "cp1252"):
        assert "männlich" in opened(text.encode(encoding)).table.column("sex").levels


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n \n", "no rows"),
        (HEADER, "no rows"),
        (bytes(range(256)) * 9, "binary"),
        ("<html><table><tr><td>1</td></tr></table>", "web page"),
        (PLAIN + "55,3", "cut short"),
        (PLAIN + '55,36,m,"ye', "cut short"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "damaged"),
        (b"7z\xbc\xaf" + bytes(99), "Unpack"),
        (PLAIN + "55,36,6,m,no\n56,37,2,f,no\n", "line 6"),
        (b"PK\x03\x04" + bytes(99), "damaged"),
        (b"PAR1\x15" + bytes(99), "damaged"),
        (b"$FL2" + bytes(99), "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a," * 100_001, "100,000 columns"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_refusals_name_the_cause(opened, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content)


def test_a_vanished_file_a_folder_and_too_many_rows(opened, tmp_path, monkeypatch):
    for path, cause in ((tmp_path / "gone.csv", "gone.csv"), (tmp_path, "folder")):
        with pytest.raises(InputError, match=cause):
            open_cohort(DataChoices(path=str(path)))
    monkeypatch.setattr("engine.tables.limits.MAX_ROWS", 3)
    with pytest.raises(InputError, match="more than 3 rows"):
        opened(PLAIN)


WORDS = ["mild", "très sévère", "a, b", "c;d", 'the "big" one', "two\nlines", "e|f", "größer"]


@settings(max_examples=80, suppress_health_check=SHARED_FIXTURES)
@given(
    seed=st.integers(0, 2**16),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    mark=st.sampled_from(["", "NA", "?"]),
    title=st.sampled_from(["", "Audit of ward 7\n\n"]),
)
def test_random_tables_in_random_dialects_come_back(
    opened, shown, small_blocks, seed, separator, decimal, quoting, ending, encoding, mark, title
):
    random = np.random.default_rng(seed)
    rows = random.choice([12, 150])
    expected, written = {}, {}
    for position in range(random.integers(2, 6)):
        kind = random.integers(3) if position else 0
        cells = [
            random.integers(-500, 5000, rows).astype(str).tolist(),
            [f"{value:.15g}" for value in random.normal(0, 50, rows).round(2) + 0.0],
            random.choice(WORDS, rows).tolist(),
        ][kind]
        gaps = (random.random(rows) < 0.1) & (position > 0)
        pairs = list(zip(cells, gaps, strict=True))
        expected[f"c{position}"] = ["" if gap else cell.replace("\n", " ") for cell, gap in pairs]
        written[f"c{position}"] = [
            mark if gap else cell.replace(".", decimal) for cell, gap in pairs
        ]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows([written, *zip(*written.values(), strict=True)])
    # A known limit: where this is the only accented word, its bytes are good Chinese too.
    assume(encoding != "cp1252" or "größer" not in text.getvalue() or "très" in text.getvalue())
    content = (title + text.getvalue()).replace("\n", ending).encode(encoding)
    assert shown(opened(content).table) == expected


@settings(max_examples=300, suppress_health_check=SHARED_FIXTURES)
@given(st.lists(st.sampled_from([*'12a,,;\t "\n\n\n#.-', "NA", "Total", "id"]), max_size=30))
def test_any_text_opens_or_is_refused(pieces):
    with contextlib.suppress(InputError):
        table = open_cohort(DataChoices(), sources=[pasted_source("", "".join(pieces))]).table
        assert len(set(table.names)) == len(table.columns)
        assert {len(column.values) for column in table.columns} == {len(table)}
