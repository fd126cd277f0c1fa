import json
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from engine.commands.cli import run_command
from engine.errors import InputError
from engine.study import ColumnChoice, DataChoices, RowFilter
from engine.tables.cohort import open_cohort
from engine.tables.source import pasted_source

WARD = {
    "name": [f"Zelda{letter}" for letter in "abcdefghijkl"],
    "age": [30, 41, 52, 63, 74, 85, 36, 47, 58, 69, 70, 81],
    "sex": list("mfmfmfmfmfmf"),
    "seen": [f"2024-03-{day:02} 10:00" for day in range(1, 13)],
    "grade": [0, 1, 2, 0, 1, 2, 0, 0, 0, 1, 2, ""],
}


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ("Yes|yes |YES|no|Yes", ("no", "Yes")),
        ("1|1|-1", ("-1", "1")),
        ("TRUE|TRUE|FALSE", ("FALSE", "TRUE")),
        ("sick|well|well", ("well", "sick")),
        ("ckd|ckd|notckd", ("notckd", "ckd")),
        ("Y|yes|N|no", ("N", "Y")),
        ("dead|alive|alive|unknown", ("alive", "dead")),
        ("a|b|c|a", ("a", "b", "c")),
        ("-1|0|1|1", ("-1", "0", "1")),
    ],
)
def test_the_event_is_proposed(opened, cells, classes):
    cells = cells.split("|")
    assert opened({"x": range(len(cells)), "y": cells}).dataset.outcome.classes == classes


@pytest.mark.parametrize(
    ("names", "outcome"),
    [
        ("died sex smoker", "died"),
        ("a outcome death", "outcome"),
        ("prior_event b c", "c"),
        ("a stroke site", "stroke"),
    ],
)
def test_the_outcome_is_proposed(opened, names, outcome):
    columns = {name: [0, 1, 1, 0] for name in names.split()}
    assert opened(columns | {"seen": WARD["seen"][:4]}).choices.outcome == outcome


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"smoker": [0, 1] * 6, "item": [1, 2] + [""] * 10}, "smoker"),
        ({"smoker": [0, 1] * 6, "died": [0, 1] + [""] * 10}, "died"),
        ({"smoker": [0, 1] * 6, "target": np.arange(12) * 1.5}, None),
        ({"age": WARD["age"], "bmi": np.arange(12) * 1.5}, None),
    ],
)
def test_no_measurement_or_seldom_filled_column_is_proposed(opened, columns, outcome):
    assert opened(columns).choices.outcome == outcome


def test_a_mistyped_outcome_is_pointed_out(opened):
    notes = opened({"x": range(41), "y": ["ward", "home", "died", "ward"] * 10 + ["hom"]}).notes
    assert any("row 41" in note for note in notes)


def test_values_are_merged_into_the_event(opened):
    cohort = opened(WARD, outcome="GRADE ", events=("+1", "2.0"))
    assert (cohort.choices.outcome, cohort.choices.events) == ("grade", ("1", "2"))
    assert cohort.dataset.labels.tolist() == [0, 1, 1, 0, 1, 1, 0, 0, 0, 1, 1]
    assert "Rows without an outcome, which are left out: 1." in cohort.notes


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"outcome": "nope"}, '"nope"'),
        ({"events": ("7",)}, '"7"'),
        ({"columns": {"nope": ColumnChoice(role="ignored")}}, '"nope"'),
        ({"columns": {"sex": ColumnChoice(role="weight")}}, "must be numbers"),
        ({"outcome": "sex", "columns": {"grade": ColumnChoice(role="weight")}}, "row 12"),
        ({"outcome": "sex", "columns": {"sex": ColumnChoice(role="group")}}, "both"),
        ({"filters": (RowFilter("sex", "is", "x"),)}, '"x"'),
        ({"filters": (RowFilter("age", "at least", "old"),)}, '"old"'),
        ({"filters": (RowFilter("age", "at least", ""),)}, '"age"'),
    ],
)
def test_a_choice_that_does_not_fit_is_named(opened, choices, cause):
    with pytest.raises(InputError, match=cause):
        opened(WARD, **choices)


@pytest.mark.parametrize(
    ("columns", "choices", "problem"),
    [
        ({"x": [1, 0, 1], "y": [1, 1, 1]}, {}, "one class"),
        (WARD, {"events": ("0", "1", "2")}, "one class"),
        (WARD, {"outcome": "age"}, "continuous"),
        ({"sex": WARD["sex"], "cost": np.arange(12) * 1.5}, {}, "continuous"),
        ({"name": ["a", "b"], "y": [0, 1]}, {}, "No predictor"),
        (WARD, {"filters": (RowFilter("age", "at least", "200"),)}, "no rows"),
        ({"x": range(180), "y": [f"c{n % 60}" for n in range(180)]}, {"outcome": "y"}, "limit"),
    ],
)
def test_a_table_without_a_dataset_still_opens(opened, columns, choices, problem):
    cohort = opened(columns, **choices)
    assert cohort.dataset is None
    assert problem in cohort.problem


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (("sex", "is", "F"), [1, 3, 5, 7, 9]),
        (("age", "at least", "69,5"), [4, 5, 10]),
        (("seen", "at most", "4 March 2024"), [0, 1, 2, 3]),
    ],
)
def test_filters(opened, condition, rows):
    assert opened(WARD, filters=(RowFilter(*condition),)).dataset.rows.tolist() == rows


def test_shareable_choices_name_no_patient_and_give_the_same_rows(opened, saved):
    filters = (RowFilter("name", "is not", "Zeldac"), RowFilter("sex", "is", "m"))
    cohort = opened(WARD, filters=filters, test_path=saved(WARD, "test.csv"))
    shareable = cohort.shareable_choices()
    told = msgspec.json.encode([shareable, cohort.notes, cohort.roles]).decode()
    assert "Zelda" not in told
    assert shareable.filters == filters[1:]
    again = open_cohort(shareable)
    assert again.dataset.rows.tolist() == again.test.rows.tolist() == [0, 4, 6, 8, 10]


def test_a_change_reuses_what_was_read_and_copies_nothing(opened):
    first = opened(WARD, outcome="sex")
    assert first.dataset.predictors[0].values is first.table.column("age").values
    Path(first.choices.path).unlink()
    choices = replace(first.choices, columns={"grade": ColumnChoice(kind="category")})
    second = open_cohort(choices, previous=first)
    assert second.table.column("age") is first.table.column("age")
    assert second.table.column("grade").levels == ("0", "1", "2")


def test_an_open_table_keeps_its_rows_when_its_file_changes(opened, saved):
    first = opened("x,y\n1,0\n2,1\n")
    saved("x,y\n1,0\n2,1\n3,1\n")
    assert len(open_cohort(first.choices, previous=first).table) == 2
    assert len(open_cohort(first.choices).table) == 3


def test_pasted_cells_stay_in_memory():
    first = open_cohort(
        DataChoices(path="Pasted"), sources=[pasted_source("Pasted", "x\ty\r\n1,5\ta\r\n2\tb")]
    )
    second = open_cohort(replace(first.choices, events=("a",)), previous=first)
    assert second.dataset.predictors[0].values.tolist() == [1.5, 2]


def test_importing_loads_no_reader():
    code = "import sys, engine.tables.cohort; print({'polars', 'chardet'} & set(sys.modules))"
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"


def test_inspect(saved, capsys):
    path = saved(WARD | {"spare": [""] * 12})
    assert run_command(["inspect", path, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["rows"], found["target"]) == (12, "grade")
    age, sex = found["columns"][1:3]
    assert age == {"name": "age", "kind": "number", "role": "predictor", "missing": 0} | (
        {"min": 30, "max": 85}
    )
    assert sex["levels"] == ["f", "m"]
    assert run_command(["inspect", path]) == 0
    assert "30 to 85" in capsys.readouterr().out
