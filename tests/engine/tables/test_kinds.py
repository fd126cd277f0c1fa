import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.study import ColumnChoice, Reading
from engine.tables.cells import Cells, RawColumn
from engine.tables.table import CellRules, Column
from engine.tables.typed.kinds import TypeInference, typed_value

TEN = " ".join(map(str, range(11, 23)))


@pytest.fixture
def typed(opened, shown):
    def type_(cells, **choices):
        cells = cells.split("|") if "|" in cells else cells.split()
        cohort = opened({"x": cells, "n": range(len(cells))}, **choices)
        return cohort.table.columns[0], shown(cohort.table)["x"], " ".join(cohort.table.notes)

    return type_


@pytest.mark.parametrize(
    ("cells", "expected", "note"),
    [
        ("36,6 37 38,25", "36.6|37|38.25", "decimal mark"),
        ("36.6 37,1 38.2", "36.6|37.1|38.2", "decimal mark"),
        ("1.234,5 987 12.000", "1234.5|987|12000", "Thousands"),
        ("1,234.5 987 12,000", "1234.5|987|12000", "Thousands"),
        ("1,234 987 2,345,678", "1234|987|2345678", "Thousands"),
        ("1,234 987 2,500", "1234|987|2500", "Thousands"),
        ("1,234 2 2,500", "1.234|2|2.5", "decimal mark"),
        ("1,234 0,500", "1.234|0.5", "decimal mark"),
        ("1.234 2.500", "1.234|2.5", ""),
        ("1\u00a0234,5|2\u202f000|7", "1234.5|2000|7", "Thousands"),
        ("1'234.5 12’000 1,23,456", "1234.5|12000|123456", "Thousands"),
        ("−1.5 –2 +3 (4.5) １２", "-1.5|-2|3|-4.5|12", ""),
        ("1,5E-03 2,5e2", "0.0015|250", ""),
        ("45%|7.5 %|100%", "45|7.5|100", "45%"),
        ("$1,200.50 -$3 $-4", "1200.5|-3|-4", "currency"),
        ("70 kg|81.5kg|66 KG|90 kg|55 kg|60", "70|81.5|66|90|55|60", "Units"),
        ("1 NA ? n/a . - NULL NaN 2", "1||||||||2", "7 cells, from row 2"),
        ("1 #DIV/0! 3", "1||3", "Spreadsheet errors"),
        ("1 #WERT! #N/A #NAME? 3", "1||||3", "3 cells"),
        ("1.5 inf -Inf 2", "1.5|||2", "Infinite"),
        ("1.5 -1.7976931348623157e308 8.98846567431158e307 2", "1.5|||2", "impossibly large"),
        ("0.7|<0.5|3|> 1000|≤2|8.1|90+|4", "0.7|0.5|3|1000|2|8.1|90|4", "Limits"),
        ("1.2 <0.5 <0.5 <0.5 >9 3", "1.2|0.5|0.5|0.5|9|3", "Limits"),
        (f"{TEN} hemolysed", f"{TEN.replace(' ', '|')}|", "Text among numbers"),
        ('\'12|"13"|="014"| 15 ', "12|13|14|15", ""),
    ],
)
def test_numbers_as_people_write_them(typed, cells, expected, note):
    column, values, notes = typed(cells)
    assert (column.kind, values) == ("number", expected.split("|"))
    assert note in notes


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("EU NA AS EU", "AS EU NA"),
        ("M F NA M", "F M"),
        ("A B AB O NA", "A AB B O"),
        ("Yes|yes |YES|no|Yes", "no Yes"),
        ("TRUE FALSE True TRUE", "FALSE TRUE"),
        ("male male male. ｍａｌｅ café café cafe\u0301", "café male"),
        ("Yes Y no N Yes no unknown", "no unknown Yes"),
        ("F Female M male F M", "F M"),
        ("no negative positive pos", "negative no pos positive"),
        ("+ - ++ -", "+ ++ -"),
        ("none mild none unknown", "mild none unknown"),
        ("Ant Inf Lat Inf", "Ant Inf Lat"),
        ("<50 >=50 <50", "<50 >=50"),
        ("1 2 2.0 10 4a 1 2 1", "1 2 4a 10"),
        ("1 2 3 more 1 2 3 more", "1 2 3 more"),
        ("1 1,000 low high 1 low", "1 1,000 high low"),
        ("0 1+ 2+ 3+ 0 0 1+", "0 1+ 2+ 3+"),
        ("10-19 20-29 10-19", "10-19 20-29"),
    ],
)
def test_categories(typed, cells, levels):
    column, _, _ = typed(cells)
    assert (column.kind, column.levels) == ("category", tuple(levels.split()))


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, "31") for cell in ("31 H", "31H", "31 (HH)", "31*", "31↑")],
        *[("9 L", "9"), ("15 kg", "15"), ("0.2 L", ""), ("176 lb", ""), ("15 months", "")],
    ],
)
def test_a_flag_or_a_unit_on_one_of_many_numbers(typed, cell, value):
    assert typed("|".join([cell, *TEN.split()]))[1] == [value, *TEN.split()]


@pytest.mark.parametrize(
    "unit", ["x10^9/L", "×10*3/µL", "mL/min/1.73m2", "kg/m²", "mm Hg", "/min", "g/L", "y.o."]
)
def test_compound_units_with_and_without_a_flag(typed, unit):
    cells = [f"{number} {unit}" for number in TEN.split()]
    _, values, notes = typed("|".join([*cells, f"31 {unit} H"]))
    assert values == [*TEN.split(), "31"]
    assert "Flags" in notes


def test_litres_and_codes_are_not_flags(typed):
    assert typed("|".join(f"{n}0 mL" for n in range(10, 40)) + "|9 L")[1][-1] == ""
    assert typed("1L 2L 1R 2R 1L 2R")[0].kind == "category"


def test_plain_numbers_read_the_same_by_the_short_way_and_the_long(typed):
    short, long = (typed(f"1.5 -2 1e3 0 {last}")[0] for last in ("7", "NA"))
    assert (short.values[:4].tolist(), short.rules) == (long.values[:4].tolist(), long.rules)


def test_diagnosis_codes_and_long_ids_are_not_numbers(typed):
    assert typed(f"{TEN} {TEN} {TEN} V45 E888 V10")[0].kind == "category"
    ids = "110101199003074518 110101199003074519"
    assert typed(ids)[1] == ids.split()


def test_mixed_units_are_not_one_scale(typed):
    assert typed("70kg 150lb 80kg 160lb 75kg 65kg 66kg")[0].kind != "number"


@pytest.mark.parametrize(
    "spelling",
    [
        *["2024-03-31", "2024/3/31", "31/03/2024", "3/31/24", "31.03.2024", "31-Mar-24"],
        *["March 31, 2024", "31MAR2024", "31st March 2024", "2024年3月31日", "31. März 2024"],
        *["2024-03-31T00:00:00Z", "3/31/2024 12:00 AM", "Sunday, March 31, 2024"],
    ],
)
def test_dates(typed, spelling):
    column, values, _ = typed(f"{spelling}|NA")
    assert (column.kind, values) == ("date", ["2024-03-31", ""])


def test_one_late_date_settles_the_order_of_the_column(typed):
    assert typed("01/02/2024 " * 300 + "01/13/2024")[1][0] == "2024-01-02"
    assert typed("01/02/2024 " * 300 + "13/01/2024")[1][0] == "2024-02-01"
    assert "two ways" in typed("01/02/2024 03/04/2024")[2]


def test_other_columns_settle_what_one_cannot(opened, shown):
    table = opened("a;b;c;d\n1.234;36,6;01/02/2024;12/31/2024\n2.500;37;03/04/2024;\n").table
    assert shown(table)["a"] == ["1234", "2500"]
    assert shown(table)["c"] == ["2024-01-02", "2024-03-04"]


def test_the_user_overrules_kind_codes_and_decimal_mark(typed):
    def chosen(cells, **choice):
        return typed(cells, columns={"X": ColumnChoice(**choice)})[1]

    assert chosen("1 -99 0.0 2", missing_codes=("-99", "0")) == ["1", "", "", "2"]
    assert chosen("a b Refused", missing_codes=("refused",)) == ["a", "b", ""]
    assert chosen("45382 20240331", kind="date") == ["2024-03-31"] * 2
    assert chosen("true false x", kind="number") == ["1", "0", ""]
    assert typed("2.0 10 1", columns={"x": ColumnChoice("category")})[0].levels == ("1", "2", "10")
    assert typed("1.234 2.500", reading=Reading(decimal=","))[1] == ["1234", "2500"]


def test_a_value_typed_into_a_form():
    number = Column("pulse", "number", np.zeros(0), rules=CellRules(missing_codes=("0",)))
    assert [typed_value(number, text).text(0) for text in ("36,6", "", "0", "<5", "1.250")] == (
        ["36.6", "", "", "5", "1.25"]
    )
    potassium = Column("potassium", "number", np.array([2.5, 6.5]))
    assert [typed_value(potassium, text).text(0) for text in ("5.9 H", "6*")] == ["5.9", "6"]
    region = Column("region", "category", np.zeros(0), rules=CellRules(literal_marks=("na",)))
    assert typed_value(region, "NA").text(0) == "NA"
    for text in ("high", "1,250", "150 lb", "inf"):
        with pytest.raises(InputError, match="pulse"):
            typed_value(number, text)


PIECES = [*"0123456789.,-+/:<>%eE '\"(", "NA", "inf", "e999", "2024", "Mar", "٣", "²", "\0", "ß"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=5)


@settings(max_examples=400)
@given(
    st.lists(CELLS, min_size=1, max_size=6, unique=True),
    st.sampled_from([None, "number", "category", "date", "text"]),
    st.lists(CELLS, max_size=2),
)
def test_any_cells_can_be_typed_and_shown(texts, kind, codes):
    raw = RawColumn("x", codes=np.arange(len(texts)), texts=tuple(texts))
    table, _ = TypeInference(Cells((raw,))).table({0: ColumnChoice(kind, None, tuple(codes))}, {})
    column = table.columns[0]
    assert not np.isinf(column.values).any()
    assert [bool(column.text(row)) for row in range(len(texts))] == list(~np.isnan(column.values))
    with contextlib.suppress(InputError):
        assert len(typed_value(column, texts[0]).values) == 1
