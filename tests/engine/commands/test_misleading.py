"""What would mislead is mended or refused, on the command line as in the window."""

import numpy as np
import polars as pl
import pytest


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    age, other = rng.normal(60, 10, (2, 300)).round()
    risk = 1 / (1 + np.exp((60 - age) / 6))
    columns = {"age": age, "other": other, "site": rng.choice(list("abc"), 300)}
    columns |= {"survives": (1 - risk).round(3), "died": (rng.random(300) < risk) * 1}
    pl.DataFrame(columns).write_csv(tmp_path / "t.csv")
    return tmp_path / "t.csv"


def test_a_score_that_runs_backwards_gets_no_verdict_until_it_is_reversed(stumpwise, table):
    start = "evaluate", table, "--target", "died", "--json", "--score", "other"
    plain, turned = stumpwise(*start, "survives"), stumpwise(*start, "--reverse", "survives")
    assert plain["scores"][1]["auc"] == pytest.approx(1 - turned["scores"][1]["auc"])
    assert plain["comparisons"][0]["p"] is None and "--reverse" in str(plain["checks"])
    assert turned["comparisons"][0]["p"] < 0.001 and turned["comparisons"][0]["z"] < 0


@pytest.mark.parametrize(
    ("command", "options", "named"),
    [
        ("train", "--split-by site", "--split-by"),
        ("train", "--validation holdout --folds 3", "--folds"),
        ("train", "--validation none --repeats 2", "--repeats"),
        ("train", "--folds 3 --share 0.3", "--share"),
        ("train", "--test-sheet x", "--test-sheet"),
        ("train", "--ignore died", "outcome"),
        ("train", "--keep Died", "outcome"),
        ("evaluate", "--score age --cost-ratio 3", "--cost-ratio"),
    ],
)
def test_an_option_with_no_use_is_refused(stumpwise, table, command, options, named):
    assert named in stumpwise(command, table, "--target", "died", *options.split(), status=2)


@pytest.mark.parametrize(
    ("options", "scheme"), [("--share 0.4", "120 rows"), ("--folds 3", "3-fold")]
)
def test_an_option_of_one_validation_chooses_it(stumpwise, table, options, scheme):
    found = stumpwise("train", table, "--rounds", 2, "--json", *options.split())
    assert scheme in found["validation"]


@pytest.fixture
def fault(stumpwise, shared):
    def train(name, *options, **status):
        return stumpwise("train", shared / "faults" / name, *options, **status)

    return train


@pytest.mark.parametrize(
    "name",
    [
        "copied_visits.csv",
        "visits_without_id.csv",
        "visits_by_case.csv",
        "merged_id.xlsx",
        "oversampled.csv",
    ],
)
def test_noise_scores_as_chance_does(fault, name):
    found = fault(name, "--json", "--rounds", 100)
    low, high = found["test"]["auc_ci"]
    assert low < 0.5 < high and found["test"]["auc"] < 0.62 and "Case" not in found["predictors"]
    assert any("chance" in one["text"] and one["level"] == "warning" for one in found["checks"])


@pytest.mark.parametrize(
    ("name", "suspect"),
    [("followup_time_leak.csv", "d.time"), ("two_row_header.xlsx", "Discharge HR")],
)
def test_a_suspect_is_left_out_until_it_is_kept(fault, name, suspect):
    assert suspect not in fault(name, "--json", "--rounds", 2)["predictors"]
    summary = fault(name, "--rounds", 2, "--keep", suspect)
    assert summary.startswith("Warning") and suspect in summary.splitlines()[0]


def test_a_long_export_is_told_what_it_lacks(fault):
    assert "One row for each patient" in fault("redcap_long.csv", status=2)


def test_counts_are_no_weights_for_a_saved_model_either(stumpwise, fault, shared, tmp_path):
    fault("counts.csv", "--count", "n", "--rounds", 20, "--save", tmp_path / "m.stumpwise")
    start = "evaluate", "--model", tmp_path / "m.stumpwise"
    counts = pl.read_csv(shared / "faults" / "counts.csv").rename({"n": "k"})
    counts.write_csv(tmp_path / "k.csv")
    assert "--count" in stumpwise(*start, tmp_path / "k.csv", "--weight", "k", status=2)
    assert stumpwise(*start, tmp_path / "k.csv", "--count", "k", "--json")["rows"] == 800
