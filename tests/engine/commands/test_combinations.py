"""Features that are used together give the same numbers in every command."""

import shlex

import pytest

from tests.marked import write_ward

BMI = '--derive "bmi = kg / (cm / 100) ^ 2"'
DIED = "--target died --positive yes --ignore grade doctor --rounds 10 --risk-groups 0.2 0.5"
DATES = "--time last_seen --start admitted --horizon 180 --ignore days"
VISITS = "--combine mrn --order-by visit --summary bmi mean"


@pytest.mark.parametrize(
    "options",
    [
        f"{DIED} {DATES} {BMI} --count share --increasing pulse",
        f"{DIED} {DATES} {BMI} {VISITS} --weight share --max-predictors 2 --force kg",
        f"{DIED} --ignore days last_seen share --prevalence 0.1 --cost-ratio 3",
        f"--target grade --ignore died days last_seen doctor {BMI} {VISITS} --preset textbook",
    ],
)
def test_train_evaluate_update_and_report_agree(stumpwise, tmp_path, options):
    visits = 2 if "--combine" in options else 1
    first, later = (write_ward(tmp_path / f"{n}.csv", visits=visits, seed=n) for n in (0, 1))
    model, updated = tmp_path / "model.stumpwise", tmp_path / "updated.stumpwise"
    options = shlex.split(options)
    trained = stumpwise("train", first, *options, "--test", later, "--save", model, "--json")
    judged = stumpwise("evaluate", later, "--model", model, "--json")
    update = stumpwise("update", model, later, "--save", updated, "--json")
    assert trained["test"]["rows"] == judged["rows"] == update["rows"]
    assert judged["scores"][0]["log_loss"] == pytest.approx(trained["test"]["log_loss"])
    assert not [note for note in judged["notes"] if "without an outcome" in note]
    if "--risk-groups" in options:
        assert judged["risk_groups"] == trained["risk_groups"]
        assert update["before"]["auc"] == pytest.approx(trained["test"]["auc"])
    assert stumpwise("predict", updated, later).count("\n") == 1 + 140 * visits
    report = "--out", tmp_path / "report.html", "--sections", "summary", "--json"
    assert stumpwise("report", model, *report)["full"]
    stumpwise("export", updated, "--out", tmp_path / "calculator.html")


def test_an_entered_prevalence_is_not_said_to_be_observed(stumpwise, tmp_path):
    first, later = (write_ward(tmp_path / f"{n}.csv", seed=n) for n in (0, 1))
    options = shlex.split(f"{DIED} --ignore days last_seen share --prevalence 0.1")
    stumpwise("train", first, *options, "--save", model := tmp_path / "model.stumpwise")
    heavier = [line.split(",") for line in later.read_text().splitlines()]
    for cells in heavier[1:]:
        cells[-3:-1] = "140", "160"
    later.write_text("\n".join(map(",".join, heavier)))
    checks = stumpwise("evaluate", later, "--model", model, "--json")["checks"]
    [text] = [check["text"] for check in checks if check["key"] == "miscalibrated"]
    assert "prevalence that was entered, 10.0 %" in text and "had the event" not in text
