import re
import xml.etree.ElementTree as ET
from dataclasses import replace
from html import escape

import numpy as np
import pytest

from engine.evaluation.metrics import headline
from engine.export.document import Grid
from engine.export.html import html_bytes
from engine.export.material import Material
from engine.export.model import as_saved
from engine.export.report import make_report
from engine.result import result_of
from engine.study import PRESETS, ColumnChoice, Method, Operating, RowFilter, Validation
from engine.training.bootstrap import refit
from tests.explained import run_of, write_patients
from tests.reports import words_of


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write_patients(tmp_path_factory.mktemp("Dr Secret") / "cases.csv")


@pytest.fixture(scope="module")
def run(table):
    return run_of(table)


def result_at(run, number=None, **operating):
    return result_of(run, number, operating=Operating(**operating))


def shared(result, with_run=False):
    """As someone has it who was given the model file, with or without the data."""
    return result if with_run else result_of(as_saved(result))


def text_of(result):
    return words_of(make_report(Material(result)))


def test_the_report_holds_all_that_a_reviewer_looks_for(run):
    result = result_at(run, miss_cost=4)
    text = text_of(result)
    auc = result.assessment.auc
    for expected in (
        f"AUC {auc.value:.3f} (95% CI {auc.interval[0]:.3f} to {auc.interval[1]:.3f})",
        *("LogitBoost, 30 rounds", "20 %", "5-fold cross-validation", "Rows analysed 150"),
        *("The patients, by outcome", "LogitBoost", "missing values", "AUC of the card"),
        *("ROC curve", "Calibration", "Decision curve", "Cost curve", "From total to risk"),
        "differ between patients (followup_days)",
        "research tool, not a certified medical device",
        "stumpwise train cases.csv",
    ):
        assert expected in text
    assert "Exploratory" not in text and "ncalibrated" not in text


def test_the_page_is_self_contained_and_users_text_stays_text(run):
    html = html_bytes(make_report(Material(result_at(run)))).decode()
    assert "<b>x</b>" not in html and escape("<b>x</b>") in html and "脉搏" in html
    assert not re.search(r"<script|<link|src=|url\([^#]|@import|href=\"[^#]", html)
    drawings = re.findall("<svg.*?</svg>", html, re.DOTALL)
    assert len(drawings) >= 9
    assert any("a&b</svg>" in "".join(ET.fromstring(each).itertext()) for each in drawings)


@pytest.mark.parametrize("with_run", [True, False])
def test_no_patient_rare_level_or_folder_gets_in(table, with_run):
    chosen = {
        "filters": (RowFilter("patient_name", "is not", "Quillon7"),),
        "columns": {"patient_name": ColumnChoice(role="predictor")},
    }
    run = run_of(table, data=chosen)
    text = text_of(shared(result_of(run), with_run))
    for secret in "Quillon", "Lonely", "Secret", str(table.parent.parent):
        assert secret not in text


@pytest.mark.parametrize("with_run", [True, False])
def test_an_identifier_that_is_forced_in_and_repeats_is_withheld(tmp_path, with_run):
    lines = [f"Quillon{row % 20},{row % 7},{row % 20 < 8}" for row in range(160)]
    (path := tmp_path / "visits.csv").write_text("\n".join(["patient_name,dose,died", *lines]))
    run = run_of(path, data={"columns": {"patient_name": ColumnChoice(role="predictor")}})
    text = text_of(shared(result_of(run), with_run))
    assert "Quillon" not in text and "The values of patient_name are withheld" in text


@pytest.mark.parametrize("with_run", [True, False])
@pytest.mark.parametrize(
    ("name", "cell", "secret"),
    [("MRN", "77319{:02}", "7,?731,?9"), ("date_of_birth", "19{:02}-03-17", r"19\d\d-\d\d")],
)
def test_a_number_or_a_birthday_that_is_forced_in_is_withheld(
    tmp_path, with_run, name, cell, secret
):
    lines = [f"{cell.format(30 + row // 4)},{row % 7},{row < 70}" for row in range(160)]
    (path := tmp_path / "visits.csv").write_text("\n".join([f"{name},dose,died", *lines]))
    run = run_of(path, data={"columns": {name: ColumnChoice(role="predictor")}})
    text = text_of(shared(result_of(run), with_run))
    assert not re.search(secret, text) and f"The values of {name} are withheld" in text


def test_the_table_of_predictors_agrees_with_the_data(run):
    section = make_report(Material(result_at(run))).sections[3]
    grid = next(block for block in section.blocks if isinstance(block, Grid))
    dataset = run.cohort.dataset
    pulse, events = dataset.predictors[1].values, dataset.labels == 1
    at = [row[0] for row in grid.rows].index("脉搏")
    assert grid.rows[at][3].startswith(f"{np.nanmedian(pulse[events]):.1f} (")
    assert grid.rows[at + 1][0].strip() == "missing"
    assert grid.rows[at + 1][2].startswith(f"{np.isnan(pulse[~events]).sum()} (")


@pytest.mark.parametrize("with_run", [True, False])
def test_the_marks_follow_the_model(table, run, with_run):
    def text(result):
        return text_of(shared(result, with_run))

    assert "round 7 (picked by hand)" in text(result_at(run, 7))
    assert "Exploratory" in text(result_at(run, 7))
    assert "Exploratory" in text(result_at(run, source="youden"))
    assert "Youden" in text(result_at(run, source="youden"))
    assert "marked “at 10 %” are reweighted" in text(result_at(run, prevalence=0.1))
    assert "uncalibrated" in text(result_at(run_of(table, PRESETS["textbook"])))
    assert "differ between patients (followup_days)" in text(result_at(run))


@pytest.mark.parametrize("classes", [("no", "yes"), ("a", "b", "c")])
def test_stored_metrics_read_as_fresh_ones(tmp_path, classes):
    run = run_of(write_patients(tmp_path / "cases.csv", classes=classes))
    result = result_at(run, beta=2, prevalence=0.1)
    assert shared(result).metrics == headline(result.assessment, result.point)


@pytest.mark.parametrize(
    ("method", "validation", "classes", "expected"),
    [
        (Method("recommended", "real", 3, 8), Validation(), "ab", "depth up to 3"),
        (Method(rule="logit", rounds=8), Validation("holdout"), "abcdef", "Actual classes"),
        (Method(rule="gradient", rounds=8, depth=2), Validation(repeats=2), "abc", "repeated 2"),
        (Method(rounds=8, rebalance="under"), Validation("none"), "ab", "has not been validated"),
        (Method(rule="discrete", resample=True), Validation(folds=2), "ab", "drew rows"),
        (Method(rounds=8), Validation("date", column="followup_days"), "ab", "latest rows"),
    ],
)
def test_every_kind_of_run_is_reported(tmp_path, method, validation, classes, expected):
    path = write_patients(tmp_path / "cases.csv", classes=tuple(classes))
    result = result_at(run_of(path, method, validation=validation))
    text = text_of(result)
    assert expected in text and "From total to risk" in text
    assert not re.search(r"\b(nan|None(?! of the)|False(?! alarm| positive))\b|[{}]", text)
    assert "only what the model file holds" in text_of(shared(result))


def test_another_file_is_judged_at_the_models_own_cut_off(run):
    result = result_at(run, source="youden")
    other = replace(run.training_at(None), held_out=True, description="later.csv, 150 rows")
    saved = as_saved(result)
    result = result_of(saved, external=other)
    assert result.point.cutoff == saved.cutoff
    assert "Validated on later.csv" in text_of(result) and "frozen" in text_of(result)
    assert "flatter" in text_of(result_of(saved, external=run.training_at(None)))


def test_the_card_says_that_its_cut_off_is_exploratory(run):
    sections = make_report(Material(result_at(run, source="youden"))).sections
    card = next(section for section in sections if section.title == "Points card")
    assert any("cut-off was picked on the validation rows" in str(one) for one in card.blocks)


def test_stability_is_reported_where_it_was_worked_out(run):
    assert "refits" not in text_of(result_at(run))
    assert "4 refits" in text_of(result_at(replace(run, refits=refit(run, 4))))
