from dataclasses import replace

import numpy as np
import pytest

from engine.export.method import method_text
from engine.export.validation import validation_text
from engine.result import result_of
from engine.study import PRESETS, ColumnChoice, Method, Validation
from engine.training.fit import Fit
from tests.explained import run_of, write_patients


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write_patients(tmp_path_factory.mktemp("method") / "cases.csv")


@pytest.mark.parametrize(
    ("rows", "expected", "untrue"),
    [
        (150, ("in each of 1 of the 3 predictors", "inner 5-fold", "Newton step"), "Gini"),
        (6_000, ("all cuts", "inner 5-fold"), "intervals"),
        (21_000, ("among all cuts", "at intervals", "random 20 %", "both parts"), "random draw"),
        (210_000, ("among all cuts", "random 5 %", "not refitted"), "5-fold"),
    ],
)
def test_the_default_is_described_as_it_runs_on_a_table_of_this_size(table, rows, expected, untrue):
    result = result_of(run_of(table, Method(), validation=Validation("none")))
    training = result.run.training.take(np.arange(rows) % 150)
    fit = Fit(training, result.study)
    grown = replace(result.run, training=training, recipe=fit.recipe, inner_folds=fit.inner_folds)
    text = method_text(replace(result, run=grown))
    assert all(words in text for words in expected) and untrue not in text


def test_the_textbook_holds_nothing_back_and_shrinks_nothing(table):
    text = method_text(result_of(run_of(table, PRESETS["textbook"])))
    assert "grid" in text and "weighted error" in text
    assert "held-back" not in text and "shrunk" not in text


def test_a_run_that_reaches_its_target_did_not_choose_its_rounds_by_log_loss(table):
    text = method_text(result_of(run_of(table, Method(target_error=0.4))))
    assert "reached its target" in text and "log-loss" not in text and "held-back" not in text


def test_patients_and_not_rows_are_said_to_be_split(table):
    grouped = run_of(table, data={"columns": {"followup_days": ColumnChoice(role="group")}})
    assert "Patients were split" in validation_text(result_of(grouped))
    text = validation_text(result_of(run_of(table)))
    assert "Rows were split" in text and "screened once, on all rows" in text


def test_suspect_rows_are_said_to_stay_in_the_folds(table):
    text = validation_text(result_of(run_of(table, data={"untrained_rows": (1, 2)})))
    assert "without 2 rows" in text and "the metrics are those without that step" in text
