"""Save writes all the work, and it comes back without its source and without training."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from engine.comparing.entries import Score
from engine.project_file import read_project
from gui.decision.controls import ControlsPanel
from tests.projects import without_training


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.stumpwise-project"


def compared(user):
    user.page("compare")
    found = user.workspace.comparisons.comparison
    return [(one.entry.name, one.metrics) for one in found.performances]


def test_runs_comparisons_and_costs_come_back_elsewhere(trained, workspace, path, tmp_path):
    trained.train(learning_rate=0.5)
    workspace.comparisons.rename(workspace.project.runs[0], "the first")
    workspace.comparisons.add("logistic")
    workspace.comparisons.add(Score("age"))
    workspace.set_round(5)
    workspace.set_operating(miss_cost=4, prevalence=0.1)
    before = compared(trained), workspace.result.model, workspace.point
    trained.do("save", path)
    assert "patient data" in trained.answers.asked[-1]
    assert not trained.window.isWindowModified()

    Path(workspace.study.data.path).unlink()
    (tmp_path / "another computer").mkdir()
    moved = shutil.move(path, tmp_path / "another computer")
    with without_training():
        trained.open(moved)
        assert (compared(trained), workspace.result.model, workspace.point) == before
    assert len(before[0]) == 4
    assert not (trained.window.isWindowModified() or workspace.training.stale)

    workspace.data.edit(dropped_rows=(0,))
    trained.train()
    assert (len(workspace.run.training), len(workspace.project.runs)) == (159, 3)


def test_pasted_cells_and_choices_are_saved_before_any_model(user, workspace, make_table, path):
    QGuiApplication.clipboard().setText(make_table().read_text().replace(",", "\t"))
    user.do("paste")
    assert user.window.isWindowModified()  # the cells are nowhere else
    workspace.data.edit(dropped_rows=(3, 4))
    user.do("save", path)
    user.open(path)
    assert (len(workspace.cohort.dataset), workspace.result) == (158, None)
    user.train(rounds=3)
    assert len(workspace.run.training) == 158


def test_a_cost_that_is_still_being_typed_is_saved(trained, window, path, qtbot):
    trained.page("decision")
    field = trained.panel(ControlsPanel).miss
    window.activateWindow()
    field.setFocus()
    qtbot.waitUntil(lambda: QApplication.focusWidget() is field)
    field.selectAll()
    qtbot.keyClicks(field, "4")
    trained.answers.give(path)
    qtbot.keyClick(field, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    trained.wait()
    assert read_project(path).result().cutoff == pytest.approx(0.2)


def test_another_file_and_the_cutoff_picked_on_it_come_back(trained, workspace, path):
    workspace.validate_on(workspace.run.training_at(None))
    trained.wait()
    workspace.set_operating(source="sensitivity", required=0.9)
    before = workspace.point
    trained.do("save", path)
    trained.open(path)
    assert workspace.result.external and workspace.point == before


def test_save_never_writes_patients_under_a_models_name(trained, workspace, tmp_path, path):
    model = tmp_path / "model.stumpwise"
    trained.do("export_model", model)
    before = model.read_bytes()
    trained.open(model)
    trained.do("save", model)
    assert "patient data" in trained.message()
    trained.do("save", path)
    assert model.read_bytes() == before
    assert read_project(path).result().model == workspace.result.model


def test_a_model_without_its_data_is_saved_as_a_project_too(trained, workspace, tmp_path, path):
    trained.do("export_model", tmp_path / "model.stumpwise")
    Path(workspace.study.data.path).unlink()
    trained.open(tmp_path / "model.stumpwise")
    before = workspace.result.model, workspace.result.metrics
    trained.do("save", path)
    trained.open(path)
    assert (workspace.result.model, workspace.result.metrics) == before


def test_quitting_asks_about_a_comparison(trained, window, workspace, path):
    trained.do("save", path)
    workspace.comparisons.add(Score("age"))
    assert not window.close()


def test_quitting_during_a_second_training_saves_the_first(trained, workspace, path):
    first = workspace.run.model
    workspace.edit(method=replace(workspace.study.method, rounds=100_000))
    trained.do("train", wait=False)
    trained.do("quit", "Save", path)
    assert not trained.window.isVisible()
    assert [kept.run.model for kept in read_project(path).runs] == [first]


def resort(table):
    header, *rows = table.read_text().splitlines(keepends=True)
    table.write_text("".join([header, *reversed(rows), "50,70,east,lived\n"]))


def ages(workspace):
    dataset = workspace.cohort.dataset
    return sorted(dataset.table.column("age").values[dataset.rows])


def test_rows_left_out_stay_the_same_patients_when_the_source_is_sorted(trained, workspace, path):
    workspace.data.edit(dropped_rows=(0, 1, 2))
    trained.wait()
    before = ages(workspace)
    resort(Path(workspace.study.data.path))
    workspace.data.edit(untrained_rows=(7,))
    trained.wait()
    assert ages(workspace) == before

    trained.do("save", path)
    trained.open(path)
    assert ages(workspace) == before
    assert "has changed" in trained.message("source")
    workspace.messages.shown["source"].remedy.run()
    trained.wait()
    assert ages(workspace) == sorted([*before, 50])
    assert workspace.study.data.untrained_rows == (152,)
    assert workspace.training.stale
    trained.do("undo")
    assert ages(workspace) == before and not trained.message()
