from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QPushButton

from engine.model.file import read_model, write_model
from engine.project_file import read_project
from gui.shell.recent import recent_files


@pytest.fixture
def model_path(tmp_path):
    return tmp_path / "model.stumpwise"


@pytest.fixture
def project_path(tmp_path):
    return tmp_path / "study.stumpwise-project"


def drop(window, path):
    carried = QMimeData()
    carried.setUrls([QUrl.fromLocalFile(path)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, carried, *buttons))


def test_a_dropped_file_opens_and_a_second_can_be_the_test_file(user, window, answers, make_table):
    drop(window, make_table())
    user.wait()
    assert window.pages.current == "data"
    answers.give("Use as the test file")
    drop(window, make_table(rows=40))
    user.wait()
    assert (len(user.workspace.cohort.dataset), len(user.workspace.cohort.test)) == (160, 40)


def test_pasted_cells_open_as_a_table(user, workspace, make_table):
    QGuiApplication.clipboard().setText(make_table().read_text().replace(",", "\t"))
    user.do("paste")
    assert len(workspace.cohort.dataset) == 160
    assert recent_files() == []
    workspace.data.edit(dropped_rows=(0,))
    user.wait()
    assert len(workspace.cohort.dataset) == 159


def test_an_exported_study_comes_back_whole(trained, window, workspace, model_path):
    workspace.set_round(7)
    workspace.set_operating(miss_cost=4)
    trained.wait()
    before = workspace.result.model, workspace.point
    trained.do("export_model", model_path)
    assert "no patient" in trained.message("saved")
    assert window.isWindowModified()  # a model file is not all of the work

    trained.open(model_path)
    assert (workspace.result.model, workspace.point) == before
    assert workspace.round == 7
    assert not (window.isWindowModified() or workspace.training.stale)
    assert recent_files()[0] == model_path


def test_a_model_whose_data_has_changed_opens_alone(trained, workspace, model_path):
    workspace.set_operating(source="youden")
    before = workspace.result.model, workspace.point.cutoff
    trained.do("export_model", model_path)
    with Path(workspace.study.data.path).open("a") as table:
        table.write("50,70,east,lived\n")
    trained.open(model_path)
    assert (workspace.result.model, workspace.result.cutoff) == before
    assert workspace.run is None and workspace.training.can_start
    assert "has changed" in trained.message("reopened")

    workspace.set_operating(source="costs", miss_cost=9)
    trained.do("export_model", model_path.with_stem("other"))
    assert read_model(model_path.with_stem("other")).cutoff == pytest.approx(0.1)
    assert read_model(model_path).validation


def test_unsaved_work_is_asked_about(trained, window, workspace, answers, project_path, make_table):
    run = workspace.run
    assert not window.close()
    trained.do("open", make_table(rows=40), "Cancel")
    assert workspace.run is run
    trained.do("open", make_table(rows=40), "Save", project_path)
    assert read_project(project_path).shown.run.model == run.model
    assert len(workspace.cohort.dataset) == 40
    assert answers.asked.count("The project has changes that are not saved.") == 3


def test_a_failed_save_on_quitting_keeps_the_window_open(trained, window, tmp_path):
    trained.do("quit", "Save", tmp_path / "no folder" / "study.stumpwise-project")
    assert "could not be written" in trained.message()
    assert window.isVisible()
    assert window.isWindowModified()


def test_quitting_asks_while_a_file_is_being_written(window, workspace, answers, tmp_path):
    workspace.export(tmp_path / "rows.csv", lambda _progress: None)
    assert not window.close()
    assert "still being written" in answers.asked[0]


def test_a_written_report_is_one_click_away(trained, window, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    trained.do("report", tmp_path / "report.html")
    trained.click(window.news.findChild(QPushButton))
    assert opened == [QUrl.fromLocalFile(tmp_path / "report.html")]
    assert "No program" in trained.message()


def test_a_model_that_training_does_not_repeat_stays_on_show(trained, workspace, model_path):
    trained.do("export_model", model_path)
    saved = read_model(model_path)
    write_model(model_path, replace(saved, study=replace(saved.study, seed=99)))
    trained.open(model_path)
    assert "different model" in trained.message("reopened")
    assert (workspace.result.model, workspace.run) == (saved.model, None)
    assert workspace.result.metrics == saved.validation.metrics
    trained.train()
    assert workspace.run.study.seed == 99 and workspace.point


def test_a_model_that_differs_in_the_last_digits_is_the_same(trained, workspace, model_path):
    trained.do("export_model", model_path)
    saved = read_model(model_path)
    model = replace(saved.model, start=tuple(one + 1e-14 for one in saved.model.start))
    elsewhere = replace(saved.validation, description="5 折交叉验证")
    write_model(model_path, replace(saved, model=model, validation=elsewhere, notes=("别的语言",)))
    trained.open(model_path)
    assert workspace.point and not trained.message("reopened")


def test_the_cutoff_picked_on_another_file_is_the_one_exported(trained, workspace, model_path):
    workspace.validate_on(workspace.run.training_at(None))
    trained.wait()
    workspace.set_operating(source="sensitivity", required=0.9)
    shown = workspace.point
    assert shown.counts.sensitivity >= 0.9
    trained.do("export_model", model_path)
    assert read_model(model_path).cutoff == shown.cutoff
    trained.open(model_path)
    assert workspace.result.cutoff == shown.cutoff


def test_a_source_that_is_moved_after_training_keeps_its_hash(trained, workspace, model_path):
    table = Path(workspace.study.data.path)
    away = table.rename(table.with_stem("away"))
    trained.do("export_model", model_path)
    away.rename(table)
    trained.open(model_path)
    assert workspace.point and not trained.message("reopened")


def test_nothing_is_saved_over_the_data(trained, workspace):
    table = Path(workspace.study.data.path)
    before = table.read_bytes()
    for command in "save", "export_model":
        trained.do(command, table)
        assert "holds the study's data" in trained.message()
        assert table.read_bytes() == before
