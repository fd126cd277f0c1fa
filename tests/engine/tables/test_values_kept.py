"""No value changes on weak evidence: codes, labels, decimal marks, encodings and missing codes."""

import numpy as np
import polars as pl
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.study import ColumnChoice, DataChoices, Mapped, Reading
from engine.tables.cohort import open_cohort
from engine.tables.missing_codes import impossible_codes, likely_codes
from engine.tables.respelling import RespeltError, look_alikes
from engine.tables.table import Column

RANDOM = np.random.default_rng(0)
PRESSURES = RANDOM.normal(130, 18, 200).round()
FERRITIN = RANDOM.lognormal(5, 1.1, 200).round().clip(max=2400)


def csv(*rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def beside_an_outcome(cells, times=8, name="x"):
    cells = list(cells) * times
    return {name: cells, "died": [n // 3 % 2 for n in range(len(cells))]}


@pytest.mark.parametrize(
    "cells",
    [
        ["01882", "1882", "4280"],
        ["345.10", "345.1", "250.00"],
        ["042", "42", "V45"],
        ["428.0", "428", "E11.9"],
        ["1", "2", "1,2", "2,3", "3"],
        ["1", "1,2,4", "3"],
    ],
)
def test_codes_keep_their_spelling(opened, shown, cells):
    table = opened(beside_an_outcome(cells)).table
    assert (table.column("x").kind, shown(table)["x"][: len(cells)]) == ("category", cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["07", "12", "09"], [7, 12, 9]),
        (["1,5", "2", "2,5"], [1.5, 2, 2.5]),
        (["2.0", "2"], [2, 2]),
    ],
)
def test_numbers_that_only_look_like_codes_stay_numbers(opened, cells, values):
    column = opened(beside_an_outcome(cells)).table.column("x")
    assert (column.kind, column.values[: len(values)].tolist()) == ("number", values)


def test_a_second_file_keeps_the_spelling_too(opened, saved, shown):
    own = beside_an_outcome(["01882", "1882", "V4581"])
    cohort = opened(own, test_path=saved({"x": ["01882", "01882"], "died": [0, 1]}, "new.csv"))
    assert shown(cohort.test_table)["x"] == ["01882", "01882"]


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("odd", ['"1,2"', '"3,7"'])
def test_one_odd_cell_does_not_outrank_the_training_range(opened, saved, matched, separator, odd):
    trained = opened(beside_an_outcome([1.005, 1.02, 1.0355], name="sg")).table.column("sg")
    rows = ("sg", "beds"), ("1.010", odd), ("1.008", 2)
    table, _ = matched(saved(csv(*rows, separator=separator), "new.csv"), [trained])
    assert table.column("sg").values.tolist() == [1.01, 1.008]


def test_nor_the_separator(opened):
    rows = [(f"1.0{n + 10}", '"3,7"' if n == 4 else n % 3, n % 2) for n in range(20)]
    assert opened(csv(("sg", "beds", "died"), *rows)).table.column("sg").high == 1.029
    rows = [('"1,2"' if n == 4 else sg, beds, died) for n, (sg, beds, died) in enumerate(rows)]
    assert opened(csv(("sg", "beds", "died"), *rows)).table.column("sg").high == 1.2


def labelled(tmp_path, values, labels):
    path = tmp_path / "labelled.sav"
    frame = pl.DataFrame(beside_an_outcome(values, 3)).cast(pl.Float64)
    pyreadstat.write_sav(frame, path, variable_value_labels={"x": labels})
    return open_cohort(DataChoices(path=str(path))).table.column("x")


@pytest.mark.parametrize(
    ("names", "levels"),
    [("low|mid|mid|high", "low|mid (2)|mid (3)|high"), ("none|.|-|worst", "none|2|3|worst")],
)
def test_a_label_merges_and_blanks_nothing(tmp_path, names, levels):
    column = labelled(tmp_path, [1, 2, 3, 4], dict(enumerate(names.split("|"), 1)))
    assert "|".join(column.levels) == levels
    assert not np.isnan(column.values).any()


@pytest.mark.parametrize(
    ("labels", "ends"),
    [
        ({97: "Not asked", 98: "Weiß nicht", 99: "Refused", -1: "Inapplicable"}, (20, 59)),
        ({99: "99 or older"}, (20, 99)),
        ({19: "youngest", 60: "oldest"}, (19, 60)),
    ],
)
def test_labelled_missing_codes_are_treated_alike(tmp_path, labels, ends):
    column = labelled(tmp_path, [*range(20, 60), *labels], labels)
    assert (column.low, column.high) == ends


WORDS = [
    *(("cp1252", one) for one in ("t °C|1|2", "dose µg|1|2", "cost|£120|£340", "t|37°C|38°C")),
    *(("cp1252", one) for one in ("fuma|Sí|No", "Größe|männlich|weiblich", "óbito|Sim|Não")),
    *(("gbk", one) for one in ("性别|男|女", "年龄|1|2", "诊断|高血压|糖尿病")),
    ("big5", "診斷|高血壓|糖尿病"),
    ("cp1251", "пол|мужской|женский"),
    ("cp1250", "płeć|mężczyzna|kobieta"),
    ("cp932", "性別|男性|女性"),
    ("cp949", "성별|남자|여자"),
    ("cp1253", "φύλο|άνδρας|γυναίκα"),
]


def worded(words):
    name, *cells = words.split("|")
    return csv(
        ("age", name, "died"), *((30 + n % 47, cells[n % 2], n % 3 // 2) for n in range(200))
    )


@pytest.mark.parametrize(("encoding", "words"), WORDS)
def test_usual_encodings_are_found(opened, shown, encoding, words):
    assert shown(opened(worded(words).encode(encoding)).table) == shown(opened(worded(words)).table)


@pytest.mark.parametrize(
    ("encoding", "words"), [("cp1252", "grade|léger|sévère"), ("cp1250", "płeć|K|M")]
)
def test_a_few_accents_are_asked_about(opened, encoding, words):
    content = worded(words).encode(encoding)
    table = opened(content).table
    assert "uncertain" in table.notes[0]
    assert any(word in dict(table.encodings)[encoding] for word in words.split("|"))
    table = opened(content, reading=Reading(encoding=encoding)).table
    assert (table.notes, table.encodings) == ((), ())


@pytest.mark.parametrize(
    ("value", "known", "alike"),
    [
        ("severe", "sévère", True),
        ("sévčre", "sévère", True),
        ("sÃ©vÃ¨re", "sévère", True),
        ("s?v?re", "sévère", True),
        ("moderat", "moderate", True),
        ("acute pnuemonia", "acute pneumonia", True),
        ("non smoker", "Non-smoker", True),
        ("1882", "01882", True),
        ("pale", "male", False),
        ("hypotension", "hypertension", False),
        ("atypical", "typical", False),
        ("stage IIIb", "stage IIIa", False),
        ("ward 12", "ward 13", False),
        ("Rh-", "Rh", False),
        ("II期", "II级", False),
        ("age ≥65", "age ≤65", False),
    ],
)
def test_what_looks_like_a_respelling(value, known, alike):
    assert look_alikes([value, known], [known, "other"]) == ({value: known} if alike else {})


def test_a_respelt_category_is_refused_until_it_is_mapped(opened, saved, matched, shown):
    trained = [opened(beside_an_outcome(["léger", "sévère"])).table.column("x")]
    path = saved("x,n\nsevere,1\nunheard of,2\n", "new.csv")
    with pytest.raises(RespeltError, match=r'"x", "severe".*"sévère"') as refusal:
        matched(path, trained)
    for offers, read in (
        (refusal.value.offers, "sévère"),
        ((Mapped("X", "severe", "severe"),), "severe"),
    ):
        table, written = matched(path, trained, mapped=offers)
        assert (shown(table)["x"], written["x"][0]) == ([read, "unheard of"], "severe")
    with pytest.raises(InputError, match="no column"):
        matched(path, trained, mapped=(Mapped("grade", "mild", "léger"),))
    corrected = saved("x,n\nsévère,1\n", "new.csv")
    assert "x (0)" in matched(corrected, trained, mapped=refusal.value.offers)[0].notes[0]


@pytest.mark.parametrize(
    ("values", "codes", "impossible", "likely"),
    [
        (PRESSURES, [9999], "9999", "9999"),
        (PRESSURES, [-99, 888, 999], "-99 888 999", "-99 888 999"),
        (PRESSURES, [-1], "-1", "-1"),
        (PRESSURES, [0, 0], "", "0"),
        (PRESSURES, [], "", ""),
        ([1, 2, 3] * 30, [99], "", "99"),
        ([1, 2] * 30, [9], "", "9"),
        ([0, 1] * 30, [-1], "", ""),
        (range(18, 99), [99], "", ""),
        (range(18, 99), [99] * 20, "", "99"),
        (range(40), [], "", ""),
        (FERRITIN, [9999] * 4, "", "9999"),
        (np.append(FERRITIN * 17, [0] * 900), [99999] * 9, "", "99999"),
        (range(-60, 90), [-99], "", ""),
    ],
)
def test_which_codes_are_impossible_and_which_only_likely(values, codes, impossible, likely):
    column = Column("x", "number", np.append(values, codes).astype(float))
    assert " ".join(impossible_codes(column)) == impossible
    assert (
        " ".join(code.text for code in likely_codes(column) if code.text != "0" or 0 in codes)
        == likely
    )


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([-99, -1, 0, 0.5, 7, 9, 99, 120, 999, 9999, np.nan]), min_size=1))
def test_a_guess_never_takes_a_value_from_among_the_others(values):
    column = Column("x", "number", np.array(values, float))
    codes = [float(code) for code in impossible_codes(column)]
    rest = column.values[~np.isin(column.values, codes)]
    assert all(not np.nanmin(rest) <= code <= np.nanmax(rest) for code in codes)
    assert all(float(code.text) in values for code in likely_codes(column))


@pytest.mark.parametrize(
    ("choices", "high"),
    [
        ({}, PRESSURES.max()),
        ({"guess_missing_codes": False}, 9999),
        ({"guarded": False}, 9999),
        ({"columns": {"x": ColumnChoice(keep_codes=True)}}, 9999),
    ],
)
def test_an_impossible_value_starts_as_missing_unless_told_otherwise(opened, choices, high):
    table = opened(beside_an_outcome([*PRESSURES, 9999], 1), **choices).table
    assert table.column("x").high == high
    assert any("x (9999)" in note for note in table.notes) == (high < 9999)
