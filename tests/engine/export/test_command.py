import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.commands.train_options import add_train_options, study_of
from engine.export.command import command_line, train_arguments
from engine.export.material import Material
from engine.export.model import as_saved, export_model
from engine.export.report import make_report
from engine.model.file import read_model
from engine.result import result_of
from engine.study import (
    PRESETS,
    ColumnChoice,
    DataChoices,
    Method,
    Operating,
    Reading,
    RowFilter,
    Study,
    Validation,
)
from tests.explained import run_of, write_patients

MAIN = Path(__file__).parents[3] / "main.py"
needs_a_shell = pytest.mark.skipif(os.name == "nt", reason="the commands are run by sh")

names = st.sampled_from(["age", "-1", "a b", "it's", "$HOME", "--x=y", "脉搏", "<b>x</b>", "*"])
methods = st.builds(
    replace,
    st.sampled_from(list(PRESETS.values())),
    rule=st.sampled_from(["discrete", "gentle", "logit"]),
    depth=st.integers(1, 4),
    rounds=st.integers(1, 500),
    learning_rate=st.floats(1e-7, 2),
    criterion=st.sampled_from(["error", "gini"]),
    resample=st.booleans(),
    rebalance=st.sampled_from(["none", "smote", "cost"]),
    calibrate=st.just(True),
)
data = st.builds(
    DataChoices,
    path=st.just("my table.csv"),
    reading=st.builds(
        Reading,
        st.sampled_from([None, ";", " "]),
        header_row=st.integers(0, 3),
        skip_hidden=st.booleans(),
    ),
    outcome=names,
    events=st.lists(names, max_size=3).map(tuple),
    columns=st.dictionaries(
        names, st.builds(ColumnChoice, role=st.sampled_from(["ignored", "predictor"]))
    ),
)
studies = st.builds(
    Study,
    data,
    methods | st.sampled_from(list(PRESETS.values())),
    st.just(Validation())
    | st.builds(Validation, st.just("cv"), folds=st.integers(2, 10))
    | st.builds(Validation, st.sampled_from(["date", "site"]), column=names),
    st.builds(Operating, st.floats(0.01, 1e6), prevalence=st.none() | st.floats(1e-6, 0.9)),
    st.integers(0, 1000),
)


def read_back(study):
    parser = ArgumentParser()
    add_train_options(parser)
    return study_of(parser.parse_args(train_arguments(study)))


@given(studies)
def test_the_arguments_are_read_back_as_the_same_study(study):
    guesses = study.method.preset != "textbook"
    study = replace(study, data=replace(study.data, guess_missing_codes=guesses))
    assert read_back(study) == study


def test_settings_of_another_validation_are_left_off():
    study = Study(DataChoices("a.csv"), validation=Validation("holdout", 10, 2, 0.3, "site"))
    assert read_back(study).validation == Validation("holdout", share=0.3)


@pytest.mark.parametrize(
    "study",
    [
        Study(DataChoices("a.csv", filters=(RowFilter("age", "at least", "18"),))),
        Study(DataChoices("a.csv", untrained_rows=(3,))),
        Study(DataChoices("a.csv", columns={"age": ColumnChoice(kind="category")})),
        Study(DataChoices("a.csv", Reading(separator="\t"))),
        Study(DataChoices("one/a.csv", test_path="other/a.csv")),
        Study(DataChoices("a.csv", guess_missing_codes=False)),
        Study(validation=Validation(folds=10)),
        Study(method=Method(calibrate=False)),
        Study(method=replace(PRESETS["textbook"], rounds=None)),
        Study(method=Method(rebalance="cost", training_cost=3)),
        Study(operating=Operating(source="youden")),
        Study(operating=Operating(false_alarm_cost=2)),
    ],
)
def test_what_options_cannot_say_is_left_to_the_saved_study(study):
    assert train_arguments(study) is None


def test_the_command_prompt_gets_double_quotes():
    line = command_line(["train", "my table.csv", "--ignore", "a&b", "$x's", "age"], windows=True)
    assert line == "stumpwise train 'my table.csv' --ignore 'a&b' '$x''s' age"


def repeat(result, folder, model_name=None):
    """Run the report's own commands in a shell, and return what `train` printed."""
    blocks = make_report(Material(result, None, model_name), ["repeating"]).sections[-1].blocks
    commands = next(block.text for block in blocks if block.look == "code")
    script = f'set -e\nstumpwise() {{ "$PYTHON" "$MAIN" "$@" --json; }}\n{commands}'
    environment = os.environ | {"PYTHON": sys.executable, "MAIN": str(MAIN)}
    done = subprocess.run(["sh", "-c", script], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    trained, reported = map(json.loads, done.stdout.splitlines())
    assert reported["full"]
    return trained


@needs_a_shell
def test_the_printed_commands_give_the_same_model(tmp_path):
    path = write_patients(tmp_path / "-St Anne's $ward.csv", classes=("-1", "+1"))
    columns = {name: ColumnChoice(role="ignored") for name in ("ward's name", "<b>x</b>")}
    chosen = {"events": ("-1",), "columns": columns}
    run = run_of(path, data=chosen, operating=Operating(miss_cost=2.5), seed=7, card_size=2)
    saved = as_saved(result_of(run))
    repeat(result_of(run), tmp_path)
    again = read_model(tmp_path / "repeated.stumpwise")
    assert (again.model, again.cutoff, again.validation) == (
        saved.model,
        saved.cutoff,
        saved.validation,
    )
    assert "up to 2 predictors" in (tmp_path / "repeated.html").read_text(encoding="utf-8")


@needs_a_shell
def test_a_picked_round_is_repeated_from_the_saved_model(tmp_path):
    run = run_of(write_patients(tmp_path / "data" / "cases.csv"))
    export_model(result := result_of(run, 9), tmp_path / "my model.stumpwise")
    trained = repeat(result, tmp_path, "my model.stumpwise")
    assert len(trained["rounds"]) == 9
    assert trained["test"]["auc"] == result.metrics["auc"].value
