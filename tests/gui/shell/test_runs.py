"""Choosing a method in the toolbar, training several, and bringing a run back."""

import pytest
from PySide6.QtCore import Qt

from engine.methods import METHODS
from engine.model.file import read_model
from gui.compare.curves import ErrorCurves
from gui.compare.side_by_side import SideBySidePanel
from gui.decision.matrix import MatrixPanel
from gui.shell.several import SeveralDialog


def column(table, title):
    at = [field.title for field in table.cells.fields].index(title)
    return [table.text(row, at) for row in range(table.cells.count)]


def run_names(window):
    return [window.toolbar.runs.itemText(at) for at in range(window.toolbar.runs.count())]


def checks(window):
    return {check.key for check in window.strip.checks.shown}


@pytest.fixture
def moons(user, window):
    tiles = window.pages.currentWidget().sample_tiles
    user.click(next(tile for tile in tiles if tile.accessibleName() == "Two moons"))
    return user


def several(user):
    user.do("train_several")
    return user.window.findChildren(SeveralDialog)[-1]


def test_three_clicks_draw_three_learning_rates_in_one_plot(moons, window, workspace):
    before = workspace.study
    moons.click(several(moons).train)
    page, names = window.pages.currentWidget(), [f"AdaBoost, rate {r}" for r in (1, 0.5, 0.1)]
    errors, table = page.findChild(ErrorCurves), page.findChild(SideBySidePanel).table
    assert errors.isVisible() and run_names(window) == names
    assert {one.name for one in errors.plot.chart.series if one.key == "validation"} == set(names)
    assert column(table, "Rate") == ["0.1", "1", "0.5"]
    assert column(table, "Train error")[1:] == ["4.0 %", "5.0 %"]  # 12 and 15 of 300
    assert not table.horizontalScrollBar().isVisible()
    assert "optimistic" in page.findChild(SideBySidePanel).notes.text()
    assert "best_of_several" in checks(window)

    moons.do("undo")
    assert workspace.study == before and len(workspace.project.runs) == 3
    error = column(table, "Validation error")[2]
    window.toolbar.runs.setCurrentIndex(1)
    window.toolbar.runs.activated.emit(1)
    moons.page("decision")
    assert window.toolbar.method.rate.text() == "0.5"
    counts = moons.panel(MatrixPanel).table.counts
    assert f"{(counts[0, 1] + counts[1, 0]) / 3:.1f} %" == error


def test_the_comparison_of_runs_outlasts_saving_and_so_does_its_check(moons, window, tmp_path):
    dialog = several(moons)
    dialog.rounds.setText("3 8")
    dialog.by_rounds.click()
    moons.click(dialog.train)
    table = moons.panel(SideBySidePanel).table
    shown = [column(table, field.title) for field in table.cells.fields]
    assert shown[0] == ["AdaBoost, 8 rounds", "AdaBoost, 3 rounds"]
    moons.do("export_model", tmp_path / "moons.stumpwise")
    assert "best_of_several" in {one.key for one in read_model(tmp_path / "moons.stumpwise").checks}
    moons.do("save", tmp_path / "moons.stumpwise-project")
    moons.open(tmp_path / "moons.stumpwise-project")
    moons.page("compare")
    assert [column(table, field.title) for field in table.cells.fields] == shown


def test_a_list_of_methods_waits_for_the_confirmation(user, window, workspace, make_table, qtbot):
    user.open(make_table())
    dialog = several(user)
    for rule in "real", "logit", "gradient":
        dialog.methods[rule].click()
    user.click(dialog.train)
    assert workspace.data.confirmed and run_names(window) == ["AdaBoost", "Gentle AdaBoost"]
    assert [kept.run.study.data.guess_missing_codes for kept in workspace.project.runs] == [0, 1]


def test_a_bad_list_is_refused_and_stop_ends_a_good_one(moons, workspace, qtbot):
    dialog = several(moons)
    qtbot.keyClicks(dialog.rounds, " x")
    moons.click(dialog.train)
    assert "“x”" in dialog.problem.text() and not workspace.project.runs
    dialog.rounds.setText("90000 5")
    dialog.train.click()
    qtbot.waitUntil(lambda: workspace.run is not None, timeout=60_000)
    moons.do("stop")
    assert [kept.run.study.method.rounds for kept in workspace.project.runs] == [90_000]


def test_the_toolbar_shows_and_sets_the_method(moons, window, workspace, qtbot):
    bar = window.toolbar.method
    assert bar.method.currentText() == "AdaBoost: exact cuts, Gini"
    assert (bar.rate.text(), bar.rounds.text()) == ("1", "100")
    bar.rounds.selectAll()
    qtbot.keyClicks(bar.rounds, "7")
    qtbot.keyClick(bar.rounds, Qt.Key.Key_Return)
    moons.do("train")
    assert workspace.result.round == 7 and "best_of_several" not in checks(window)
    for position, method in enumerate(METHODS.values()):
        bar.method.setCurrentIndex(position)
        bar.method.activated.emit(position)
        moons.wait()
        assert workspace.study.method == method and bar.method.count() == len(METHODS)
    assert (bar.rate.text(), bar.rounds.text()) == ("auto", "auto")
    bar.rate.setValue(0.2)
    bar.method.activated.emit(bar.method.currentIndex())
    assert workspace.study.method.learning_rate == 0.2
