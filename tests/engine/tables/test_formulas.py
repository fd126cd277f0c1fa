import calendar
import math
import random
from datetime import date, timedelta

import msgspec
import numpy as np
import pytest

from engine.errors import InputError
from engine.study import NewColumn
from engine.tables.formulas.compiler import compile_formula
from engine.tables.formulas.elapsed import months_between
from engine.tables.formulas.evaluation import evaluate
from engine.tables.formulas.functions import FUNCTIONS
from engine.tables.formulas.syntax import split_definition, written_name
from engine.tables.formulas.tree import MAX_DEPTH, MAX_LENGTH, MAX_NEW_COLUMNS, Derived
from engine.tables.new_columns import with_new_columns
from engine.tables.table import Column, Table

NAN = math.nan


def days(*texts):
    return np.array([(date.fromisoformat(t) - date(1970, 1, 1)).days if t else NAN for t in texts])


COLUMNS = (
    Column("weight kg", "number", np.array([81.0, 50, NAN])),
    Column("height", "number", np.array([180.0, 0, 170])),
    Column("a", "number", np.array([1.2, -2.5, NAN])),
    Column("b", "number", np.array([0.9, 4, 1])),
    Column("flag", "number", np.array([1, 0, NAN])),
    Column("ward", "category", np.array([0, 2, NAN]), ("ICU", "HDU", "day case")),
    Column("smoker", "category", np.array([1.0, 0, 2]), ("No", "Yes", "Unknown")),
    Column("BP", "text", np.array([0.0, 1, 2]), ("120/80", "95 / 60 mmHg", "refused")),
    Column("born", "date", days("1960-02-29", "1955-07-01", "")),
    Column("seen", "date", days("2025-02-28", "2020-06-30", "2021-01-01")),
    Column("体重", "number", np.array([1.0, 2, 3])),
)
BY_NAME = {column.name: column for column in COLUMNS}


def values(formula):
    column = evaluate(compile_formula("new", formula, COLUMNS), BY_NAME)
    return [column.text(row) for row in range(3)]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("[weight kg] / (height / 100) ^ 2", ["25", "", ""]),
        ("[WEIGHT KG] ÷ (Height/100)²", ["25", "", ""]),
        ("-b ^ 2", ["-0.81", "-16", "-1"]),
        ("b - 1 - 1", ["-1.1", "2", "-1"]),
        ("体重 * 2", ["2", "4", "6"]),
        ("a - b >= 0.3", ["yes", "no", ""]),  # 1.2 - 0.9 is 0.29999999999999993
        ("a - b - 0.3 = 0", ["yes", "no", ""]),
        ("0 < b <= 1", ["yes", "no", "yes"]),
        ("b >= 1 OR a > 0", ["yes", "yes", ""]),
        ("flag and not smoker", ["no", "no", ""]),
        ("smoker + flag + (b > 1)", ["2", "1", ""]),
        ("a ^ 0", ["1", "1", ""]),
        ("min(a, b)", ["0.9", "-2.5", ""]),
        ("mean(a; b)", ["1.05", "0.75", ""]),
        ("log(a)", ["0.182321556794", "", ""]),
        ("log10(b * 1000) = 3", ["no", "no", "yes"]),
        ("round(a)", ["1", "-3", ""]),
        ("round(b + 0.105, 2)", ["1.01", "4.11", "1.11"]),
        ("floor((a - b) * 10)", ["3", "-65", ""]),
        ("isblank(a)", ["no", "no", "yes"]),
        ("firstknown(a, b)", ["1.2", "-2.5", "1"]),
        ('firstknown(ward, "none")', ["ICU", "day case", "none"]),
        ("if(b >= 1, b, a)", ["1.2", "4", "1"]),
        ("if(a > 0, 1, 0)", ["1", "0", ""]),
        ("if(b > 1, blank, b)", ["0.9", "", "1"]),
        ("ward <> 'icu'", ["no", "yes", ""]),
        ('if(ward in ("ICU", "HDU"), "critical", ward)', ["critical", "day case", ""]),
        ("bands(b, 1, 4)", ["< 1", "≥ 4", "1 – < 4"]),
        ("part(BP, 1)", ["120", "95", ""]),
        ("part(BP, 2)", ["80", "60", ""]),
        ("years(born, seen) >= 65", ["yes", "no", ""]),
        ('days("2020-06-01", seen)', ["1733", "29", "214"]),
        ("seen - born = days(born, seen)", ["yes", "yes", ""]),
        ('seen >= "2021-01-01"', ["yes", "no", "yes"]),
        ("firstknown(born, seen + 1)", ["1960-02-29", "1955-07-01", "2021-01-02"]),
        (" + ".join(["b"] * 300), ["270", "1200", "300"]),
    ],
)
def test_a_formula_gives(formula, expected):
    assert values(formula) == expected


@pytest.mark.parametrize(
    ("formula", "named"),
    [
        ("hieght * 2", 'Did you mean "height"'),
        ("weight kg / 2", "square brackets"),
        ("ward = critical", "put it in quotes"),
        ('ward = "ICUU"', 'no value "ICUU"'),
        ("ward * 2", '"ward" is a category'),
        ("seen > 2020-01-01", "date in quotes"),
        ("a and b", "a condition"),
        ("a * 1,5", "decimals with a point"),
        ("max(a; 1,5)", "decimals with a point"),
        ("(a + b", "never closed"),
        ("a + b)", "never opened"),
        ("a +", "at the end"),
        ("a * / b", 'next to "/"'),
        ("a % b", '"%"'),
        ("lg(a)", 'no function "lg"'),
        ("log(a, b)", "log(a)"),
        ("if(a > 1, 2, 3, 4)", "too many or too few"),
        ("bands(a, 2, 1)", "must rise"),
        ('a = ""', "isblank"),
        ('BP = "120/80"', "could name a patient"),
        ("1 + 1", "uses no column"),
        ("a * 1e999", "too large"),
        ("", "empty"),
        ("__import__('os')", "no function"),
        ("a.real", "no column"),
        ("a if b else 1", "sign is missing"),
        ("a" + " " * MAX_LENGTH, "characters"),
        ("(" * 300 + "a" + ")" * 300, f"{MAX_DEPTH} steps"),
        ("-" * 9000 + "a", f"{MAX_DEPTH} steps"),
        ("a" + "*a" * 4000, f"{MAX_DEPTH} steps"),
        ("(0<" * 25 + "a" + "<2)" * 25, "Split it"),  # each level doubles the tree
    ],
    ids=lambda text: text[:25],
)
def test_a_mistake_is_named(formula, named):
    with pytest.raises(InputError) as refusal:
        values(formula)
    assert named in str(refusal.value)


@pytest.mark.parametrize("name", ["a b", "Weight [kg]", "x]", "or", "2nd", "a`b]", "m²", "x = y"])
def test_any_name_can_be_written(name):
    columns = [Column(name, "number", np.ones(1))]
    assert compile_formula("new", f"{written_name(name)} + 1", columns).sources == [name]
    assert split_definition(f"{written_name(name)} = a >= 1") == (name, "a >= 1")


@pytest.mark.parametrize("text", ["a >= 1", "a == 1", "= a", "a"])
def test_a_definition_needs_a_name(text):
    with pytest.raises(InputError, match="NAME = FORMULA"):
        split_definition(text)


def test_a_table_notes_blanks_that_no_input_explains_and_limits_its_new_columns():
    table = with_new_columns(Table(COLUMNS), [NewColumn("x", "b / height"), NewColumn("y", "x*2")])
    [note] = table.notes
    assert '"x"' in note and "row 2" in note
    with pytest.raises(InputError, match="already"):
        with_new_columns(Table(COLUMNS), [NewColumn("Height", "a")])
    with pytest.raises(InputError, match=str(MAX_NEW_COLUMNS)):
        with_new_columns(Table(COLUMNS), [NewColumn("x", "a")] * (MAX_NEW_COLUMNS + 1))


def test_months_agree_with_counting_on_a_calendar():
    def later(start, months):
        year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
        return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))

    draw = random.Random(0)
    for _ in range(300):
        start = date(1999, 1, 1) + timedelta(draw.randrange(800))
        end = start + timedelta(draw.randrange(-500, 500))
        whole = max(count for count in range(-20, 20) if later(start, count) <= end)
        before, after = later(start, whole), later(start, whole + 1)
        found = months_between(days(str(start)), days(str(end)))[0]
        assert found == pytest.approx(whole + (end - before) / (after - before))


def sound_formula(draw, depth):
    """A formula, and the same in Python."""
    if depth == 0 or draw.random() < 0.2:
        leaf = draw.choice(["a", "b", "height", "2", "0.5"])
        return leaf, leaf
    (x, px), (y, py) = sound_formula(draw, depth - 1), sound_formula(draw, depth - 1)
    shape = draw.choice(["{} + {}", "({} - {})", "{} * {}", "max({}, {})", "-{} * abs({})"])
    return shape.format(x, y), shape.format(px, py)


def test_arithmetic_agrees_with_pythons():
    draw = random.Random(1)
    for _ in range(200):
        formula, python = sound_formula(draw, 4)
        column = evaluate(compile_formula("new", f"b * 0 + {formula}", COLUMNS), BY_NAME)
        for row in range(2):
            cells = {name: BY_NAME[name].values[row] for name in ("a", "b", "height")}
            assert column.values[row] == pytest.approx(eval(python, cells), rel=1e-11, abs=1e-9)


def any_formula(draw, depth):
    """Of good shape, but heedless of types."""
    if depth == 0 or draw.random() < 0.25:
        constants = ["0", "1", "2", "-1", "1e308", "1e-308", "blank", '"ICU"', '"2020-01-01"']
        return draw.choice([*map(written_name, BY_NAME), *constants])
    parts = [any_formula(draw, depth - 1) for _ in range(draw.choice([1, 2, 2, 3]))]
    if draw.random() < 0.5:
        return f"{draw.choice([*FUNCTIONS, 'not ', '-', 'b in '])}({', '.join(parts)})"
    return f"({f' {draw.choice(SIGNS)} '.join(parts)})"


SIGNS = ["+", "-", "*", "/", "^", "<", ">=", "=", "!=", "and", "or", "in", "not in"]
NOISE = [*SIGNS, *"()[],;.'\"`\\\n\0#:@{}²é\ud800", "lambda", "**", "()", "1e", "_0"]


def test_any_text_is_refused_by_name_or_computes_row_by_row():
    draw, computed = random.Random(2), 0
    for _ in range(6000):
        formula = any_formula(draw, draw.randint(1, 3))
        for _ in range(draw.choice([0, 0, 1, 3])):
            at = draw.randrange(len(formula) + 1)
            formula = formula[:at] + draw.choice(NOISE) + formula[at + draw.randrange(3) :]
        try:
            derived = compile_formula("new", formula, COLUMNS)
        except InputError:
            continue
        stored = msgspec.json.decode(msgspec.json.encode(derived), type=Derived)
        column, computed = evaluate(stored, BY_NAME), computed + 1
        assert not np.isinf(column.values).any(), formula
        row = draw.randrange(3)
        alone = evaluate(derived, {name: one.take([row]) for name, one in BY_NAME.items()})
        assert alone.text(0) == column.text(row), formula
    assert computed > 500
