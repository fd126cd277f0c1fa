import csv
import json

import numpy as np
import pytest
from scipy.stats import binomtest

from engine.commands.cli import run_command
from engine.evaluation.risk_groups import group_names, group_of, group_outcomes
from engine.explain.card_validation import make_card
from engine.export.model import as_saved
from engine.model.file import read_model
from engine.present.card import risk_rows
from engine.present.risk_groups import group_table, outcomes_of
from engine.result import result_of
from engine.study import Operating, RiskGroups, Validation
from tests.explained import run_of, write_patients

GROUPS = RiskGroups((0.3, 0.6), ("", "中危", "=High"))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write_patients(tmp_path_factory.mktemp("groups") / "cases.csv", rows=300)


@pytest.fixture(scope="module")
def run(table):
    return run_of(table, validation=Validation("holdout", share=0.5))


def test_a_risk_on_a_boundary_is_in_the_higher_group():
    assert group_of(np.array([0, 0.299, 0.3, 0.6, 1]), GROUPS).tolist() == [0, 0, 1, 2, 2]
    assert group_names(GROUPS) == ["Low", "中危", "=High"]


def test_each_group_is_counted_as_by_hand(run):
    rows = result_of(run).assessment
    outcomes = group_outcomes(rows, Operating(risk_groups=GROUPS))
    for one, low, high in zip(outcomes, (0, 0.3, 0.6), (0.3, 0.6, 2), strict=True):
        among = (rows.risks[0] >= low) & (rows.risks[0] < high)
        assert (one.rows, one.events) == (among.sum(), rows.events[among].sum())
        assert one.predicted == pytest.approx(rows.risks[0, among].mean())
        peer = binomtest(int(one.events), int(one.rows)).proportion_ci(method="wilson")
        assert one.observed.interval == pytest.approx(tuple(peer))


def test_a_group_of_a_few_is_not_described(run):
    rows = result_of(run).assessment
    groups = RiskGroups((float(np.sort(rows.risks[0])[-1]),))
    outcomes = group_outcomes(rows, Operating(risk_groups=groups))
    assert outcomes[1].rows < 5 and outcomes[1].events is outcomes[1].predicted is None
    assert group_table(groups, outcomes)["Observed (95% CI)"][1] == "–"


def test_saved_outcomes_lapse_when_a_boundary_moves_and_the_metrics_stay(run):
    result = result_of(run, operating=Operating(risk_groups=GROUPS))
    saved = as_saved(result)
    assert outcomes_of(result_of(saved)) == outcomes_of(result)
    moved = result_of(saved, operating=Operating(risk_groups=RiskGroups((0.3, 0.5))))
    assert outcomes_of(moved) == () and moved.metrics == result.metrics


def test_the_card_never_rounds_a_risk_into_another_group(run):
    rows = risk_rows(make_card(run, None, 1, 3), Operating(risk_groups=GROUPS), 0.5)
    for row in (row for row in rows if row.risk[0].isdigit()):
        printed = float(row.risk.removesuffix(" %")) / 100
        assert row.group == group_names(GROUPS)[group_of(printed, GROUPS)]
    assert len({row.group for row in rows}) == 3


def test_groups_go_from_the_command_line_to_a_scored_file(table, tmp_path, capsys):
    model, out = tmp_path / "model.stumpwise", tmp_path / "scored.csv"
    options = ["--rounds", "30", "--risk-groups", "0.3", "0.6", "--save", str(model), "--json"]
    assert run_command(["train", str(table), *options]) == 0
    assert sum(one["rows"] for one in json.loads(capsys.readouterr().out)["risk_groups"]) == 300
    assert read_model(model).study.operating.risk_groups.boundaries == (0.3, 0.6)
    assert run_command(["predict", str(model), str(table), "--out", str(out)]) == 0
    for row in csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()):
        risk = float(row["risk"])
        assert row["risk_group"] == ("Low", "Intermediate", "High")[(risk >= 0.3) + (risk >= 0.6)]


@pytest.mark.parametrize(
    "options",
    [
        "--risk-groups 10 30",
        "--risk-groups 0.3 0.1",
        "--risk-groups 0.1 0.1",
        "--risk-groups nan",
        "--risk-groups .1 .2 .3 .4 .5",
        "--risk-groups 0.1 --risk-group-names low",
        "--risk-groups 0.1 --risk-group-names a a",
        "--risk-group-names low",
    ],
)
def test_groups_that_make_no_sense_are_refused(table, options, capsys):
    assert run_command(["train", str(table), *options.split()]) == 2
    assert "--risk-groups: give" in capsys.readouterr().err
