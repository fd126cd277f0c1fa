"""Runs on an outcome with follow-up: what each fold may see, and what is made of the results."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from engine.commands.cli import run_command
from engine.comparing.baselines import baseline_risks
from engine.comparing.comparison import compare
from engine.comparing.entries import Entry
from engine.evaluation.breakdown import subgroup_parts
from engine.evaluation.cells import Cell, cell_rows
from engine.evaluation.incidence import incidence_by_risk
from engine.evaluation.risk_groups import group_outcomes
from engine.export.command import train_arguments
from engine.export.method import method_text
from engine.export.predictions import prediction_columns
from engine.model.applying.batch import read_cases
from engine.model.applying.external import validate_on
from engine.model.scoring import risks
from engine.result import result_of
from engine.study import ColumnChoice, Method, Operating, Reading, RiskGroups, Study, Validation
from engine.tables.cohort import open_cohort
from engine.tables.follow_up.outcome import weighted_for_loss
from engine.training.overlap import without_training_rows
from engine.training.trainer import rows_to_learn_from, train_to_the_end
from tests.cohorts import choices_for, simulate
from tests.tables import column_of, run_on

QUICK = Method(rounds=20)


def trained(choices, **study):
    cohort = open_cohort(choices)
    return result_of(train_to_the_end(cohort, Study(cohort.choices, **{"method": QUICK} | study)))


@pytest.fixture(scope="module")
def choices(tmp_path_factory):
    cohort = simulate("mixed", 700, 0)
    cohort.predictors["wave"] = (cohort.predictors["year"] >= 2020).astype(float)
    return choices_for(cohort, tmp_path_factory.mktemp("cohort") / "cohort.csv")


@pytest.fixture(scope="module")
def result(choices):
    return trained(choices)


def test_when_held_out_patients_were_lost_has_no_say_in_their_fold(result):
    dataset, fold = result.run.cohort.dataset, result.run.folds[0]
    follow_up, held = dataset.follow_up, ~fold.rows.training
    times = np.where(held & dataset.lost, follow_up.times / 50, follow_up.times)
    changed = weighted_for_loss(replace(dataset, follow_up=replace(follow_up, times=times)))
    assert not np.allclose(changed.weights[~held], dataset.weights[~held])

    again = run_on(changed, method=QUICK)
    assert again.folds[0].model == fold.model
    assert again.folds[1].model != result.run.folds[1].model
    first, second = (
        baseline_risks("logistic", run, run.validation_at(None)) for run in (result.run, again)
    )
    assert np.array_equal(first[0, held], second[0, held])


def test_a_part_of_the_training_rows_keeps_its_weights(result):
    training = result.run.training
    half = np.arange(len(training)) % 2 == 0
    assert not training.lost.any()
    assert np.array_equal(rows_to_learn_from(training, half).weights, training.weights[half])


def test_the_model_s_mean_risk_is_the_true_one(tmp_path):
    model = trained(
        choices_for(simulate("dependent", 8000, 0), tmp_path / "cohort.csv"),
        method=Method(),
        validation=Validation("none"),
    ).model
    population = simulate("dependent", 200_000, 1)
    columns = [column_of(name, values) for name, values in population.predictors.items()]
    assert risks(model, columns)[:, 1].mean() == pytest.approx(population.truth.mean(), abs=0.015)


def test_a_hold_out_has_its_own_weights(choices):
    result = trained(choices, validation=Validation("holdout"))
    rows = result.predictions
    assert result.point.counts.prevalence == pytest.approx(rows.follow_up.observed_risk)
    assert rows.follow_up.lost.mean() == pytest.approx(rows.dataset.lost.mean(), abs=0.01)


def test_a_subgroup_that_no_one_follows_to_the_horizon_has_no_metrics(result):
    early, late = subgroup_parts(result.assessment, result.point, "wave")
    assert early.metrics["auc"].low > 0.6
    assert late.events > 0
    assert {one.value for one in late.metrics.values()} == {None}


def test_the_lost_are_in_no_cell_and_are_named_in_the_export(result):
    cells = [Cell(actual, called) for actual in (0, 1) for called in (0, 1)]
    rows = np.concatenate([cell_rows(result.assessment, result.point, one).rows for one in cells])
    lost = result.predictions.dataset.lost
    assert sorted(rows) == np.flatnonzero(~lost).tolist()
    columns = dict(prediction_columns(result.assessment, result.point))
    assert np.array_equal(columns["status"] == "lost before the horizon", lost)
    assert np.array_equal(columns["weight"] == 0, lost)


def test_each_incidence_curve_ends_at_its_group_s_observed_risk(result):
    operating = Operating(risk_groups=RiskGroups((0.25, 0.5)))
    curves = incidence_by_risk(result.assessment, operating, np.array([0.0, 3.0]))
    groups = group_outcomes(result.assessment, operating)
    assert [one.risks[-1] for one in curves] == pytest.approx([g.observed.value for g in groups])
    assert [one.at_risk[0] for one in curves] == [group.rows for group in groups]
    assert sum(one.at_risk[1] for one in curves) == result.predictions.follow_up.reached.sum()


def test_runs_whose_weights_differ_are_compared_on_the_first_one_s(choices, result):
    other = trained(structs.replace(choices, columns={"age": ColumnChoice(role="ignored")}))
    assert not np.allclose(other.predictions.weights, result.predictions.weights)
    found = compare([Entry("a", result.predictions), Entry("b", other.predictions)], Operating())
    first, second = (one.metrics["auc"].value for one in found.performances)
    assert first == result.assessment.auc.value
    assert found.pairs[0].test.difference == pytest.approx(first - second)


def test_the_training_file_is_known_again_with_its_lost_patients(choices, result):
    cases = read_cases(result.run.cohort.sources[0].path, Reading(), result.model)
    rows = without_training_rows(validate_on(cases, result.model), cases.source, result.run)
    assert (rows.held_out, len(rows.rows)) == (False, 700)


def test_the_method_names_the_horizon_and_what_loss_depends_on(result):
    text = method_text(result)
    assert "“relapsed within 3 years”" in text
    assert "censoring depended on age" in text
    assert "sampling weights" not in text


def test_the_command_repeats_the_study(choices, result, capsys):
    arguments = train_arguments(result.study)
    assert run_command(["train", choices.path, *arguments[1:]]) == 0
    assert f"AUC {result.assessment.auc.value:.3f}" in capsys.readouterr().out
