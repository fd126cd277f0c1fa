from pathlib import Path

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLabel, QPushButton

from engine.model.scoring import risks
from engine.present.formats import percent_text
from gui.predict.case import CasePanel
from gui.predict.file import FilePanel
from gui.predict.form import FIELDS_AT_ONCE
from gui.widgets.reading import ReadingDialog


def open_panel(user, kind):
    user.page("predict")
    return user.panel(kind)


@pytest.fixture
def enter(user, qtbot):
    def run(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)
        user.wait()

    return run


@pytest.fixture
def older(make_table, tmp_path):
    """Other patients, 20 years older, one of them in a new ward."""
    frame = pl.read_csv(make_table(rows=120)).with_columns(pl.col("age") + 20)
    frame[0, "ward"] = "north"
    frame.write_csv(tmp_path / "older.csv")
    return tmp_path / "older.csv"


def score(user, answers, path):
    panel = open_panel(user, FilePanel)
    answers.give(path)
    user.click(panel.choose)
    return panel


def test_the_risk_call_and_flags_follow_the_typing(trained, enter, qtbot):
    panel = open_panel(trained, CasePanel)
    assert "round 12" in panel.basis.text() and "%" not in panel.risk.text()
    enter(panel.form.fields["age"], "30,5")
    young = panel.risk.text()
    assert "age: 30.5" in panel.waterfall.names and "Predicted “lived”" in panel.call.text()
    enter(panel.form.fields["age"], "150")
    qtbot.keyClick(panel.form.fields["ward"], Qt.Key.Key_End)
    trained.workspace.set_operating(miss_cost=99)
    trained.wait()
    assert panel.risk.text() != young and "Predicted “died”" in panel.call.text()
    assert "age: outside" in panel.flags.text() and "ward: a new category" in panel.flags.text()
    *steps, total = panel.waterfall.amounts
    assert sum(map(float, steps)) == pytest.approx(float(total.removeprefix("= ")))

    enter(panel.form.fields["age"], "old")
    assert "%" not in panel.risk.text() and "needs a number" in panel.flags.text()


def test_not_entered_and_not_measured_differ(trained, enter, qtbot):
    panel = open_panel(trained, CasePanel)
    age, pulse, ward = (panel.form.fields[name] for name in ("age", "pulse", "ward"))
    assert (pulse.placeholderText(), ward.currentText()) == ("Not entered", "Not entered")
    enter(age, "60")
    untouched = panel.risk.text()
    assert "pulse" in panel.span.text() and panel.span.isVisible()
    assert not any(name.startswith("pulse") for name in panel.waterfall.names)
    qtbot.keyClick(pulse.not_measured, Qt.Key.Key_Space)
    trained.wait()
    assert panel.risk.text() != untouched and "pulse: not measured" in panel.waterfall.names
    enter(pulse, "80")
    assert not pulse.not_measured.isChecked() and "pulse" not in panel.span.text()


@pytest.mark.parametrize(("locale", "unclear"), [("en_GB", "1,000"), ("de_DE", "1.000")])
def test_a_thousands_mark_is_never_taken_for_a_decimal_mark(trained, enter, locale, unclear):
    panel = open_panel(trained, CasePanel)
    panel.setLocale(QLocale(locale))
    enter(panel.form.fields["age"], unclear)
    assert "%" not in panel.risk.text() and "two ways" in panel.flags.text()


def test_a_row_opens_here_at_the_round_on_show(trained, make_table):
    workspace = trained.workspace
    workspace.set_round(3)
    workspace.open_case(workspace.cohort.table, 5)
    trained.wait()
    panel = trained.panel(CasePanel)
    risk = risks(workspace.run.model_at(3), workspace.cohort.table.columns)[5, 1]
    assert panel.risk.text().startswith(percent_text(risk)) and "round 3" in panel.basis.text()
    assert panel.form.fields["age"].text() == workspace.cohort.table.column("age").text(5)
    trained.open(make_table(rows=90))
    trained.train(rounds=3)
    assert open_panel(trained, CasePanel).form.fields["age"].text() == ""


def test_of_many_predictors_the_weightiest_come_first_and_any_can_be_found(user, enter, tmp_path):
    values = np.random.default_rng(0).normal(size=(120, 300)).round(2)
    frame = pl.DataFrame(values, schema=[f"gene{n}" for n in range(300)])
    frame.with_columns(ill=pl.col("gene250") + pl.col("gene7") / 2 > 0).write_csv(
        tmp_path / "wide.csv"
    )
    user.open(tmp_path / "wide.csv")
    user.train(rounds=5, thresholds="exact")
    panel = open_panel(user, CasePanel)
    form = panel.form
    assert (len(form.fields), next(iter(form.fields))) == (FIELDS_AT_ONCE, "gene250")
    enter(form.fields["gene250"], "2")
    user.click(form.more)
    assert len(form.fields) == 2 * FIELDS_AT_ONCE
    enter(form.search, "GENE299")
    assert list(form.fields) == ["gene299"]
    enter(form.search, "gene250")
    assert form.fields["gene250"].text() == "2" and "gene250: 2" in panel.waterfall.names


def test_a_file_is_scored_saved_and_never_overwritten(trained, answers, older, tmp_path):
    panel, workspace = score(trained, answers, older), trained.workspace
    assert "Shifted since training: age." in panel.shifted.text()
    workspace.set_operating(miss_cost=4)
    trained.wait()
    before = older.read_bytes()
    answers.give(older, tmp_path / "out.csv")
    trained.click(panel.save)
    assert older.read_bytes() == before and "another name" in trained.message()
    trained.click(panel.save)
    out = pl.read_csv(tmp_path / "out.csv")
    assert out.height == 120 and ((out["risk"] >= 0.2) == (out["prediction"] == "died")).all()

    panel.only_flagged.setChecked(True)
    assert panel.rows.cells.count == out["flags"].count()
    panel.rows.row_chosen.emit(0)
    trained.wait()
    case = trained.window.findChild(CasePanel)
    assert case.isVisible() and case.form.fields["ward"].currentText() == "north"
    assert case.risk.text().startswith(percent_text(out["risk"][0]))


def test_a_file_that_lacks_a_predictor_leaves_the_earlier_one(trained, answers, older, tmp_path):
    score(trained, answers, older)
    pl.read_csv(older).drop("pulse").write_csv(tmp_path / "short.csv")
    panel = score(trained, answers, tmp_path / "short.csv")
    assert '"pulse"' in trained.message() and panel.name.text() == "older.csv"


def test_an_unclear_decimal_mark_can_be_chosen(trained, answers, older, tmp_path):
    frame = pl.read_csv(older).head(1).with_columns(age=pl.lit("1,500"), pulse=70)
    frame.write_csv(tmp_path / "unclear.txt", separator="\t")
    panel = score(trained, answers, tmp_path / "unclear.txt")
    assert '"age", 1,500' in trained.message()
    buttons = trained.window.banner.findChildren(QPushButton)
    trained.click(next(one for one in buttons if one.isVisible() and "Import" in one.text()))
    dialog = trained.window.findChild(ReadingDialog)
    dialog.form.decimal.set_value(",")
    trained.click(dialog.apply)
    assert (panel.name.text(), trained.message()) == ("unclear.txt", None)


def test_a_saved_model_without_its_data_scores_a_file(trained, answers, older, tmp_path):
    workspace = trained.workspace
    trained.do("export_model", tmp_path / "model.stumpwise")
    Path(workspace.study.data.path).unlink()
    trained.open(tmp_path / "model.stumpwise")
    panel = score(trained, answers, older)
    assert "age" in panel.shifted.text() and "what the model holds" in panel.shifted.text()


def test_the_form_shows_what_tells_the_unit(user, shared):
    user.open(shared / "files" / "electric.sav")
    user.train(rounds=5)
    panel = open_panel(user, CasePanel)
    shown = [each.text() for each in panel.findChildren(QLabel) if each.isVisible()]
    assert {"BODY WEIGHT, 1958 -- LBS", "100 to 300"} <= set(shown)
    assert "CORONARY HEART DISEASE" in panel.outcome.text()


def test_scored_csv_keeps_the_semicolons_and_commas_of_its_source(trained, answers, tmp_path):
    (tmp_path / "new.csv").write_text("age;pulse;ward\n61,5;70;east\n")
    panel = score(trained, answers, tmp_path / "new.csv")
    answers.give(tmp_path / "scored.csv")
    trained.click(panel.save)
    assert (tmp_path / "scored.csv").read_text().splitlines()[1].startswith("61,5;70;east;0,")
