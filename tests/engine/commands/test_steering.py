"""The steering options, from the table to the model file and back."""

import numpy as np
import polars as pl
import pytest

from engine.export.command import train_arguments
from engine.model.file import read_model
from tests.tables import crossed_dataset

QUICK = "--target", "outcome", "--positive", "died", "--validation", "holdout"


@pytest.fixture
def table(tmp_path):
    dataset = crossed_dataset(0, 400)
    columns = {one.name: list(map(one.text, range(400))) for one in dataset.predictors}
    outcome = np.array(["lived", "died"])[dataset.labels]
    pl.DataFrame(columns | {"outcome": outcome}).write_csv(tmp_path / "crossed.csv")
    return tmp_path / "crossed.csv"


def test_interactions_are_found_unless_they_are_off(stumpwise, table):
    on = stumpwise("train", table, *QUICK, "--interactions", "auto", "--json")
    off = stumpwise("train", table, *QUICK, "--interactions", "off", "--json")
    assert ["dose", "ward"] in on["pairs"] and off["pairs"] == []
    assert on["test"]["auc"] > off["test"]["auc"] + 0.1


def test_a_steered_study_is_saved_scored_reported_and_repeated(stumpwise, table, monkeypatch):
    monkeypatch.chdir(table.parent)
    steering = "--max-predictors", 3, "--force", "AGE", "--increasing", "age"
    found = stumpwise("train", table, *QUICK, *steering, "--save", "m.stumpwise", "--json")
    assert found["predictors"] == ["dose", "age", "ward"]

    ages = np.linspace(-3, 3, 30)
    pl.DataFrame({"dose": 1.0, "age": ages, "ward": "B"}).write_csv("new.csv")
    scored = stumpwise("predict", "m.stumpwise", "new.csv", "--json")["predictions"]
    rises = np.diff([one["risk"] for one in scored])
    assert rises.min() >= 0 < rises.max()

    assert stumpwise("train", "--study", "m.stumpwise", "--json")["test"] == found["test"]
    arguments = train_arguments(read_model(table.parent / "m.stumpwise").study)
    assert stumpwise("train", *arguments, "--json")["test"] == found["test"]
    stumpwise("report", "m.stumpwise", "--out", "report.html")
    report = (table.parent / "report.html").read_text(encoding="utf-8")
    for words in "dose × ward", "never to fall as these rise: age", "At most 3 predictors":
        assert words in report


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--force age", "--max-predictors"),
        ("--max-predictors 0", "cannot be 0"),
        ("--increasing height", 'no column "height"'),
        ("--increasing outcome", "no predictor"),
        ("--decreasing age --ignore age", "no predictor"),
        ("--increasing dose --decreasing dose", "cannot both"),
        ("--interactions auto --rounds 9", "cannot go with"),
        ("--interactions auto --preset textbook", "cannot go with"),
        ("--interactions off --depth 2", "stumps only"),
    ],
)
def test_an_option_with_no_use_is_refused(stumpwise, table, options, cause):
    assert cause in stumpwise("train", table, *QUICK, *options.split(), status=2)


def test_a_category_takes_a_direction_once_it_is_ordered(stumpwise, table, tmp_path):
    order = "--ordered", "ward", "D", "B", "C", "A", "--decreasing", "ward"
    stumpwise("train", table, *QUICK, *order, "--rounds", 5, "--save", tmp_path / "m.stumpwise")
    ward = read_model(tmp_path / "m.stumpwise").model.features[2]
    assert (ward.levels, ward.direction) == (("D", "B", "C", "A"), -1)
