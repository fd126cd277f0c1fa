import csv
import json
import re
from datetime import date, timedelta

import numpy as np
import pytest

from engine.explain.case import explain_case, make_case
from engine.export.command import train_arguments
from engine.model.file import read_model

BMI = "BMI = [weight kg] / (height / 100) ^ 2"
QUICK = "--rounds", 15, "--validation", "none"


def write(path, columns):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


@pytest.fixture
def columns():
    random, rows = np.random.default_rng(0), 200
    weight, height = random.normal(78, 14, rows).round(1), random.normal(170, 9, rows).round()
    born = [date(1940, 1, 1) + timedelta(int(n)) for n in random.integers(15000, size=rows)]
    return {
        "name": [f"Person {chr(65 + n % 26)}{chr(97 + n // 26)}son" for n in range(rows)],
        "born": born,
        "seen": [date(2021, 1, 1) + timedelta(int(n)) for n in random.integers(900, size=rows)],
        "weight kg": weight,
        "height": height,
        "sex": random.integers(1, 3, rows),
        "BP": [f"{a}/{b}" for a, b in random.integers((100, 55), (180, 100), (rows, 2))],
        "glucose": (weight / height**2 * 4e4 + random.normal(10, 15, rows)).round(),
    }


@pytest.fixture
def raw(tmp_path, columns):
    return write(tmp_path / "raw.csv", columns)


@pytest.fixture
def saved(stumpwise, raw, tmp_path):
    derived = BMI, "age = years(born, seen)", "SBP = part(BP, 1)", "high = glucose >= 126"
    stumpwise(
        *("train", raw, *(word for one in derived for word in ("--derive", one)), *QUICK),
        *(
            "--target",
            "high",
            "--ignore",
            "weight kg",
            "height",
            "--save",
            tmp_path / "m.stumpwise",
        ),
        *("--label", "SEX", "Sex at birth", "--unit", "bmi", "kg/m²", "--event-name", "Diabetes"),
        *("--value-label", "sex", 1, "male", "--value-label", "sex", 2, "female"),
    )
    return tmp_path / "m.stumpwise"


def risks(stumpwise, model, path):
    return [one["risk"] for one in stumpwise("predict", model, path, "--json")["predictions"]]


def test_a_raw_file_is_scored_as_one_that_was_prepared_by_hand(
    stumpwise, saved, raw, columns, tmp_path
):
    model = read_model(saved).model
    assert [one.heading for one in model.features] == [
        *("Sex at birth", "BMI (kg/m²)", "age (years)", "SBP")
    ]
    assert model.outcome.classes == ("not Diabetes", "Diabetes")
    bare = json.loads(saved.read_text())
    del bare["model"]["transform"], bare["model"]["sources"]
    (tmp_path / "bare.stumpwise").write_text(json.dumps(bare))
    by_hand = {
        "sex": columns["sex"],
        "BMI": columns["weight kg"] / (columns["height"] / 100) ** 2,
        "age": [
            (b - a).days / 365.2425
            for a, b in zip(*map(columns.get, ("born", "seen")), strict=True)
        ],
        "SBP": [text.split("/")[0] for text in columns["BP"]],
    }
    expected = risks(stumpwise, tmp_path / "bare.stumpwise", write(tmp_path / "hand.csv", by_hand))
    assert risks(stumpwise, saved, raw) == pytest.approx(expected)
    del columns["glucose"], columns["name"]
    assert risks(stumpwise, saved, write(tmp_path / "new.csv", columns)) == pytest.approx(expected)
    del columns["height"]
    assert '"height"' in stumpwise("predict", saved, write(tmp_path / "x.csv", columns), status=2)


def test_the_form_asks_for_the_raw_values_and_gives_the_files_risk(stumpwise, saved, raw, columns):
    kept = read_model(saved)
    names = [one.name for one in kept.model.inputs]
    assert names == ["sex", "weight kg", "height", "born", "seen", "BP"]

    def explained(**changes):
        case = make_case(
            kept.model.inputs, {name: str(columns[name][0]) for name in names} | changes
        )
        return explain_case(kept.model, case, kept.study.operating, kept.cutoff, 10)

    assert explained().risks[1] == pytest.approx(risks(stumpwise, saved, raw)[0])
    assert "height" in explained(height="1.7").flags
    assert list(explained(height="").spans) == ["BMI"]


def test_the_model_holds_no_date_name_or_reading(saved):
    assert not re.search(
        r"\d{4}-\d\d-\d\d|Person|\d{3}/\d\d", saved.read_text().replace("120/80", "")
    )
    private = [one for one in read_model(saved).model.sources if one.kind in ("date", "text")]
    assert [(one.low, one.high, one.levels) for one in private] == [(None, None, ())] * 3


def test_the_study_repeats_and_validates(stumpwise, saved, raw, monkeypatch):
    again = stumpwise("train", "--study", saved, "--json")
    assert not any("different model" in note for note in again["notes"])
    validated = stumpwise("evaluate", raw, "--model", saved, "--json")
    assert validated["scores"][0]["auc"] == pytest.approx(again["train"]["auc"])
    monkeypatch.chdir(raw.parent)
    typed = stumpwise("train", *train_arguments(read_model(saved).study), "--json")
    assert (typed["rounds"], typed["classes"]) == (again["rounds"], again["classes"])


def test_a_test_file_is_prepared_too(stumpwise, columns, tmp_path):
    first, second = (
        write(tmp_path / f"{start}.csv", {k: v[start : start + 100] for k, v in columns.items()})
        for start in (0, 100)
    )
    derived = "--derive", BMI, "--derive", "high = glucose >= 126"
    found = stumpwise("train", first, *derived, "--target", "high", "--test", second, "--json")
    assert found["test"]["rows"] == 100 and found["test"]["auc"] > 0.7


def test_what_is_made_from_the_outcome_its_sources_or_a_suspect_starts_left_out(
    stumpwise, columns, tmp_path
):
    noise = np.random.default_rng(1).normal(size=200).round(3)
    path = write(
        tmp_path / "t.csv", columns | {"followup_days": abs(noise) * 99, "noise": noise[::-1]}
    )
    formulas = {
        "mmol": "glucose / 18",
        "high": "mmol >= 7",
        "cousin": "glucose * 0 + noise",
        "child": "high * 0 + noise",
        "grandchild": "child + 1",
        "later": "followup_days + noise",
        "copy": "firstknown(name, 'x')",
        "honest": "noise * 2",
    }
    derived = [word for pair in formulas.items() for word in ("--derive", " = ".join(pair))]
    found = stumpwise("train", path, *derived, "--target", "high", *QUICK, "--json")
    assert set(found["predictors"]) == {"weight kg", "height", "sex", "noise", "honest"}
    kept = stumpwise(
        "train", path, *derived, "--target", "high", "--keep", "cousin", *QUICK, "--json"
    )
    assert "cousin" in kept["predictors"]
    assert any("cousin" in check["text"] for check in kept["checks"])


def test_a_long_file_is_scored_by_patient(stumpwise, shared, tmp_path):
    path, model = shared / "faults/redcap_long.csv", tmp_path / "m.stumpwise"
    trained = stumpwise("train", path, "--combine", "record_id", *QUICK, "--save", model, "--json")
    scored = risks(stumpwise, model, path)
    assert len(scored) == 200 and scored[::2] == scored[1::2]
    assert (
        risks(stumpwise, model, write(tmp_path / "a.csv", {"age": [81], "crp": [21.7]}))
        == scored[:1]
    )
    renamed = tmp_path / "renamed.csv"
    renamed.write_text(path.read_text().replace("death", "Died"))
    found = stumpwise("evaluate", renamed, "--model", model, "--target", "died", "--json")
    assert (found["rows"], found["scores"][0]["auc"]) == (
        100,
        pytest.approx(trained["train"]["auc"]),
    )


def test_a_reading_of_two_numbers_is_offered(stumpwise, shared):
    path = shared / "faults/blood_pressure.csv"
    assert any("part(BP, 1)" in note for note in stumpwise("inspect", path, "--json")["notes"])
    found = stumpwise("inspect", path, "--derive", "systolic = part(BP, 1)", "--json")
    assert (found["target"], found["notes"]) == ("outcome", [])
    assert found["columns"][-1]["role"] == "predictor"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--label", "wieght", "x"], "wieght"),
        (["--label", "sex", "height"], "both be called"),
        (["--value-label", "sex", 3, "x"], 'no value "3"'),
        (["--value-label", "sex", 1, "2"], "both be called"),
        (["--order-by", "seen"], "--combine"),
        (["--summary", "height", "mean"], "--combine"),
        (["--combine", "sex", "--summary", "height", "median"], "median"),
        (["--derive", "x = hieght"], 'formula of "x"'),
        (["--derive", "x = height", "--missing", "x", 0], "new column"),
        (["--derive", "x = name = 'Person Aason'"], "could name a patient"),
    ],
)
def test_an_option_that_cannot_be_used_is_refused(stumpwise, raw, options, named):
    assert named in stumpwise("train", raw, "--target", "sex", *options, status=2)


@pytest.mark.parametrize(
    ("old", "new"), [('"op":"power"', '"op":"log"'), ('"value":"height"', '"value":"other"')]
)
def test_a_damaged_formula_is_refused(stumpwise, saved, raw, old, new):
    saved.write_text(saved.read_text().replace(old, new))
    assert "damaged" in stumpwise("predict", saved, raw, status=2)


def test_a_score_can_be_made_by_a_formula(stumpwise, raw, saved):
    derived = "--derive", BMI, "--derive", "high = glucose >= 126", "--target", "high"
    [score] = stumpwise("evaluate", raw, *derived, "--score", "BMI", "--json")["scores"]
    assert score["auc"] > 0.8
    assert "--model" in stumpwise("evaluate", raw, *derived, "--model", saved, status=2)


def test_an_empty_field_is_not_yet_a_blank(stumpwise, raw, tmp_path):
    path, derived = tmp_path / "m.stumpwise", "untested = isblank(glucose)"
    stumpwise(
        *("train", raw, "--derive", derived, "--keep", "untested", "--target", "sex"),
        *QUICK,
        "--save",
        path,
    )
    kept = read_model(path)
    for typed, known in ({}, set()), ({"glucose": None}, {"untested"}):
        case = make_case(kept.model.inputs, typed)
        assert explain_case(kept.model, case, kept.study.operating, 0.5, 10).known == known
