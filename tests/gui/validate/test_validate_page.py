from pathlib import Path

import numpy as np
import pytest

from engine.model.applying.batch import predict_cases, read_cases
from engine.model.file import read_model
from engine.study import Reading
from gui.validate.cohorts import CohortsPanel
from gui.validate.patients import PatientsPanel
from gui.validate.verdict import VerdictPanel
from tests.drift import write_drifted


@pytest.fixture
def developed(user, tmp_path):
    write_drifted(tmp_path / "2023.csv", 8000, seed=1)
    user.open(tmp_path / "2023.csv")
    user.workspace.data.edit(outcome="outcome", events=("died",))
    user.train(rounds=60, learning_rate=0.2)
    user.workspace.set_operating(miss_cost=9)
    return user


def add(user, path, **drift):
    truth = write_drifted(path, 2000, int(path.stem), first_id=10 * int(path.stem) ** 2, **drift)
    page = user.page("validate")
    user.answers.give(path)
    user.click(page.add if page.add.isVisible() else user.panel(CohortsPanel).add)
    return truth


def cells(user, title):
    table = user.panel(CohortsPanel).table
    field = next(one for one in table.cells.fields if one.title == title)
    return [field.text(row) for row in range(table.cells.count)]


def test_one_click_mends_the_level_and_the_update_is_what_is_exported(developed, tmp_path):
    user, workspace, frozen = developed, developed.workspace, developed.workspace.result.model
    add(user, tmp_path / "2024.csv", shift=1.1)
    panel = user.panel(VerdictPanel)
    assert panel.verdict.text() == "Miscalibrated"
    assert [one.property("look") for one in panel.remedies.values()] == ["primary", "", ""]
    user.click(panel.remedies["level"])
    truth = add(user, tmp_path / "2025.csv", shift=1.1)
    assert cells(user, "Verdict") == ["", "Miscalibrated", "Holds", "Miscalibrated", "Holds"]

    user.do("export_model", tmp_path / "new.stumpwise")
    saved = read_model(tmp_path / "new.stumpwise")
    cases = read_cases(tmp_path / "2025.csv", Reading(), saved.model)
    risks = predict_cases(cases, saved.model, saved.study.operating, saved.cutoff).risks[:, 1]
    assert np.mean(risks) == pytest.approx(truth.mean(), abs=0.02)
    assert cells(user, "Mean risk")[-1] == f"{100 * np.mean(risks):.1f} %"
    assert saved.cutoff == workspace.result.cutoff == 0.1

    user.do("export_calculator", tmp_path / "ward.html")
    page = (tmp_path / "ward.html").read_text(encoding="utf-8")
    assert "2025.csv, 2,000 rows: Holds" in page and '"cutoff":0.1' in page

    runs = user.window.toolbar.runs
    assert runs.currentText() == "Level corrected on 2024.csv"
    before = cells(user, "Mean risk")
    user.do("save_as", tmp_path / "p.stumpwise-project")
    user.open(tmp_path / "p.stumpwise-project")
    user.page("validate")
    assert cells(user, "Mean risk") == before and workspace.result.model == saved.model
    user.panel(CohortsPanel).table.selectRow(0)
    user.click(panel.use)
    assert workspace.result.model == frozen and workspace.files.unsaved


def test_a_bare_model_takes_a_test_file_as_a_cohort(developed, tmp_path):
    user, workspace = developed, developed.workspace
    workspace.set_operating(source="youden")
    cutoff = workspace.result.cutoff
    user.do("export_model", tmp_path / "model.stumpwise")
    Path(workspace.study.data.path).unlink()
    user.open(tmp_path / "model.stumpwise")
    write_drifted(tmp_path / "older.csv", 1500, seed=2, older=8)
    user.do("open_test", tmp_path / "older.csv")
    assert user.window.pages.current == "validate"
    assert "Shifted since training: age." in user.panel(PatientsPanel).summary.text()
    panel = user.panel(VerdictPanel)
    assert [one.isEnabled() for one in panel.remedies.values()] == [True, True, False]

    sensitivity = cells(user, "Sensitivity")[1]
    user.click(panel.examine)
    assert user.window.pages.current == "decision" and workspace.point.cutoff == cutoff
    assert f"{100 * workspace.point.counts.sensitivity:.1f} %" == sensitivity
    user.page("compare")
    assert workspace.comparisons.comparison.performances[0].point.counts == workspace.point.counts


def test_files_that_cannot_validate_are_refused_or_named(trained, make_table, tmp_path):
    user, page = trained, trained.page("validate")
    user.answers.give(make_table(rows=50, names=("age", "pulse", "ward", "result")))
    user.click(page.add)
    assert '"outcome"' in user.message() and not user.workspace.project.cohort_files

    user.answers.give(user.workspace.study.data.path)
    user.click(page.add)
    assert cells(user, "Verdict") == ["", "Not validated"] and cells(user, "AUC (95% CI)")[1] == ""
    assert not user.panel(VerdictPanel).remedies["level"].isVisible()
    user.answers.give("Remove the cohort")
    user.click(user.panel(CohortsPanel).remove)
    assert page.add.isVisible()
