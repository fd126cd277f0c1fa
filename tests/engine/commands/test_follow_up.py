"""Risk within a time, from the command line."""

import numpy as np
import polars as pl
import pytest

from tests.cohorts import simulate, write_cohort

QUICK = "--rounds", 15
RELAPSE = "--target", "status", "--positive", "relapsed"
WITHIN = *RELAPSE, "--time", "years", "--horizon", 3


@pytest.fixture
def cohort_file(tmp_path):
    def write(scenario="random", rows=300, seed=0, **changes):
        path = write_cohort(tmp_path / f"{scenario}-{seed}.csv", simulate(scenario, rows, seed))
        pl.read_csv(path).with_columns(**changes).write_csv(path)
        return path

    return write


@pytest.fixture
def heart_failure(shared):
    return shared / "files" / "heart_failure_clinical_records_dataset.csv"


def keys(found, level):
    return " ".join(check["text"] for check in found["checks"] if check["level"] == level)


def test_heart_failure_at_half_a_year(stumpwise, heart_failure):
    options = "--time", "time", "--horizon", 182, "--json"
    found = stumpwise("evaluate", heart_failure, "--score", "serum_creatinine", *options)
    assert (found["follow_up"]["events"], found["follow_up"]["lost"]) == (89, 107)
    assert found["follow_up"]["observed_risk"] == pytest.approx(0.346, abs=5e-4)
    assert found["scores"][0]["auc"] == pytest.approx(0.692, abs=5e-4)

    trained = stumpwise("train", heart_failure, *options, *QUICK)
    test = trained["test"]
    assert trained["follow_up"] == found["follow_up"]
    assert (test["tp"] + test["fn"]) / 299 == pytest.approx(0.346, abs=5e-4)
    assert "time" not in trained["predictors"]
    assert "Follow-up seems to differ" not in keys(trained, "warning")
    assert "107 of 299" in keys(trained, "note")


def test_a_horizon_beyond_follow_up_is_refused_with_one_that_is_not(stumpwise, heart_failure):
    message = stumpwise("train", heart_failure, "--time", "time", "--horizon", 365, status=2)
    assert "The longest follow-up is time 285" in message
    longest = message.split("at most time ")[1].strip(".\n")
    stumpwise("inspect", heart_failure, "--time", "time", "--horizon", longest)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--time", "years"], "both --time and --horizon"),
        (["--horizon", 3], "both --time and --horizon"),
        (["--competing", "died"], "both --time and --horizon"),
        (["--time", "years", "--horizon", 0], "cannot be 0"),
        (["--time", "years", "--horizon", "nan"], "cannot be nan"),
        (["--time", "years", "--horizon", 1e-7], "No patient has the event"),
        (["--time", "when", "--horizon", 3], 'no column "when"'),
        (["--time", "status", "--horizon", 3], "no other role"),
        (["--time", "years", "--horizon", 3, "--keep", "years"], "no other role"),
        (["--time", "years", "--horizon", 3, "--start", "age"], "two of dates"),
        (["--time", "years", "--horizon", 3, "--competing", "moved"], 'no value "moved"'),
        (["--time", "years", "--horizon", 3, "--competing", "relapsed"], "cannot both be"),
    ],
)
def test_what_cannot_be_meant_is_refused(stumpwise, cohort_file, options, cause):
    assert cause in stumpwise("train", cohort_file("competing"), *RELAPSE, *options, status=2)


def test_many_values_need_an_event(stumpwise, cohort_file):
    options = "--target", "status", "--time", "years", "--horizon", 3
    assert "needs one event" in stumpwise("train", cohort_file("competing"), *options, status=2)


def test_times_that_are_blank_or_negative(stumpwise, cohort_file):
    def where(condition, value):
        return cohort_file(years=pl.when(condition).then(value).otherwise("years"))

    only_events = where(pl.col("status") == "alive", None)
    assert "without the event" in stumpwise("train", only_events, *WITHIN, status=2)
    row = pl.int_range(pl.len())
    assert "in row 8" in stumpwise("train", where(row == 7, -1.5), *WITHIN, status=2)
    found = stumpwise("train", where(row < 6, None), *WITHIN, *QUICK, "--json")
    assert found["rows"] == 294
    assert "Rows without a follow-up time, which are left out: 6." in found["notes"]


def test_two_dates_give_what_their_difference_gives(stumpwise, cohort_file):
    days = (pl.col("years") * 365).ceil()
    began = pl.date(2015, 1, 1) + pl.duration(days=pl.int_range(pl.len()) * 7 % 900)
    path = cohort_file(days=days, began=began, ended=began + pl.duration(days=days))
    pl.read_csv(path).drop("years").write_csv(path)
    common = "train", path, *RELAPSE, "--horizon", 730, *QUICK, "--json"
    by_number = stumpwise(*common, "--time", "days")
    by_dates = stumpwise(*common, "--time", "ended", "--start", "began")
    assert by_dates["classes"] == ["no event within 730 days", "relapsed within 730 days"]
    assert (by_dates["test"], by_dates["predictors"]) == (
        by_number["test"],
        by_number["predictors"],
    )
    assert "--start" in stumpwise(*common[:-1], "--time", "ended", status=2)


def test_a_competing_event_counts_as_free_of_the_event(stumpwise, cohort_file):
    path, truth = cohort_file("competing", 4000), simulate("competing", 4000, 0).truth.mean()
    options = "evaluate", path, "--score", "age", *WITHIN, "--json"
    competing = stumpwise(*options, "--competing", "DIED")["follow_up"]
    censored = stumpwise(*options)["follow_up"]
    assert competing["observed_risk"] == pytest.approx(truth, abs=0.01)
    assert censored["observed_risk"] > truth + 0.03
    assert censored["lost"] == competing["lost"] + competing["competing"]


def test_the_year_of_enrolment_starts_left_out(stumpwise, cohort_file):
    options = "train", cohort_file("staggered"), *WITHIN, *QUICK, "--json"
    found = stumpwise(*options)
    assert found["predictors"] == ["age", "marker", "noise"]
    assert any(note.startswith("Left out year. Follow-up stops short") for note in found["notes"])
    kept = stumpwise(*options, "--keep", "year")
    assert "some values of year" in keys(kept, "warning")
    assert "only after the outcome" not in keys(kept, "warning")
    assert kept["follow_up"] == found["follow_up"]
    by_date = "--validation", "date", "--split-by", "year"
    assert "In the latest rows: Too few" in stumpwise(*options[:-1], *by_date, status=2)


def test_a_column_that_tells_the_outcome_at_the_horizon_is_left_out(stumpwise, cohort_file):
    early = (pl.col("status") == "relapsed") & (pl.col("years") <= 3)
    path = cohort_file(r3=early.cast(int), q=pl.col("years") * 4)
    found = stumpwise("train", path, *WITHIN, *QUICK, "--json")
    assert found["predictors"] == ["age", "marker", "noise"]


def test_a_saved_model_scores_without_a_time_and_validates_with_one(
    stumpwise, cohort_file, tmp_path
):
    model, options = tmp_path / "m.stumpwise", (*WITHIN, "--competing", "died", *QUICK)
    training, other = cohort_file("competing"), cohort_file("competing", seed=1)
    trained = stumpwise("train", training, *options, "--test", other, "--save", model, "--json")
    assert stumpwise("train", "--study", model, "--json")["test"] == trained["test"]
    validated = stumpwise("evaluate", other, "--model", model, "--json")
    assert validated["scores"][0]["auc"] == pytest.approx(trained["test"]["auc"])
    assert validated["scores"][0]["tp"] == pytest.approx(trained["test"]["tp"])
    assert "horizon of 3" in stumpwise(
        "evaluate", other, "--model", model, "--horizon", 2, status=2
    )

    frame, changed = pl.read_csv(other), tmp_path / "changed.csv"
    frame.drop("years").write_csv(changed)
    assert 'no column "years"' in stumpwise("evaluate", changed, "--model", model, status=2)
    frame.drop("years", "status").write_csv(changed)
    risks = [one["risk"] for one in stumpwise("predict", model, changed, "--json")["predictions"]]
    assert np.mean(risks) == pytest.approx(0.3, abs=0.07)

    codes = pl.col("status").replace_strict({"alive": 0, "relapsed": 1, "died": 2})
    frame.with_columns(codes).rename({"years": "t"}).write_csv(changed)
    respelt = "evaluate", changed, "--model", model, "--positive", 1, "--time", "t"
    assert 'no value "died"' in stumpwise(*respelt, status=2)
    assert stumpwise(*respelt, "--competing", 2, "--json")["scores"] == validated["scores"]

    without_deaths = cohort_file("random", seed=2)
    found = stumpwise("evaluate", without_deaths, "--model", model, *RELAPSE, "--json")
    assert (found["classes"], found["follow_up"]["competing"]) == (trained["classes"], 0)
    flipped = "evaluate", without_deaths, "--model", model, "--positive", "alive"
    assert "no other value can be the event" in stumpwise(*flipped, status=2)
