import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from engine.export.figures import USUAL, figure_bytes
from gui.training.boundary import BoundaryPanel
from gui.training.stump import StumpPanel
from gui.training.suspects import TICK_COLUMN, SuspectsPanel
from gui.training.terrain import Camera
from gui.training.weights import HeaviestPanel, ReweightingPanel
from gui.training.worked import WorkedPanel


def go_to(user, number):
    user.window.round_bar.slider.setValue(number)
    user.wait()


def test_stepping_through_the_ten_points(user, train_sample, click_at):
    train_sample("Ten points")
    worked = user.panel(WorkedPanel)
    for number, alpha in enumerate(["0.4236", "0.6496", "0.752"], start=1):
        go_to(user, number)
        assert f") = {alpha}\n" in worked.sheet.toPlainText()
    go_to(user, 1)
    table = user.panel(ReweightingPanel).table
    assert [table.text(6, column) for column in range(2, 6)] == [
        "0.1000",
        "−0.4236",
        "wrong",
        "0.1667",
    ]
    assert "x up to 2.5 → plus" in user.panel(StumpPanel).rule.text()
    assert "F1 0.667" in user.panel(BoundaryPanel).headline.text()

    click_at(user.panel(HeaviestPanel).table, 0, 0, twice=True)
    assert (user.window.pages.current, user.workspace.case.row) == ("predict", 6)


def test_the_last_round_of_a_quick_drag_is_the_one_drawn(user, train_sample):
    train_sample("Two moons")
    panel = user.panel(BoundaryPanel)
    assert "F1 0.960" in panel.headline.text()
    for number in range(1, 51):
        user.window.round_bar.slider.setValue(number)
        user.window.repaint()
    user.wait()
    assert panel.headline.text().startswith("Round 50:")
    assert panel.flat.boundary.wrong.sum() == 12
    assert b"<image" in figure_bytes(panel.flat.drawing(USUAL), "svg")


def test_the_surface_turns_by_mouse_and_by_keys(user, train_sample, qtbot):
    train_sample("Two moons", rounds=10)
    panel = user.panel(BoundaryPanel)
    panel.solid.click()
    user.wait()
    surface, left = panel.surface, Qt.MouseButton.LeftButton
    first = surface.grab().toImage()
    qtbot.mousePress(surface.viewport(), left, pos=QPoint(300, 200))
    qtbot.mouseMove(surface.viewport(), QPoint(400, 200))
    qtbot.mouseRelease(surface.viewport(), left, pos=QPoint(400, 200))
    assert surface.camera.turn == pytest.approx(Camera().turn + 40)
    assert surface.grab().toImage() != first
    for key in [Qt.Key.Key_Right, Qt.Key.Key_Down] * 12:
        qtbot.keyClick(surface, key)
        surface.grab()
    assert surface.camera.tilt == 90
    qtbot.keyClick(surface, Qt.Key.Key_Home)
    assert surface.camera == Camera()


def test_the_boundary_follows_the_predictors_and_the_costs(trained):
    panel = trained.panel(BoundaryPanel)
    panel.across.setCurrentText("pulse")
    panel.up.setCurrentText("(none)")
    panel.up.activated.emit(0)
    trained.workspace.set_operating(miss_cost=4.0)
    trained.wait()
    assert [axis.feature.name for axis in panel.flat.boundary.plane.axes] == ["pulse"]
    assert not panel.solid.isEnabled()
    assert "held at typical values: age" in panel.held.text()
    assert panel.flat.boundary.limits[1] == 0.2


def test_views_say_in_place_what_they_cannot_show(user, make_table):
    user.open(make_table())
    user.train(rounds=4, depth=2, rebalance="over")
    panel = user.panel(StumpPanel)
    assert panel.instead.isVisible() and not panel.plot.isVisible()
    assert " and " in panel.tree.text(0, 0)
    for kind in StumpPanel, HeaviestPanel, BoundaryPanel, WorkedPanel, ReweightingPanel:
        caveat = user.panel(kind).caveat
        assert caveat.isVisible() and "rebalanced" in caveat.text()


def test_suspects_are_left_out_of_training_and_put_back(trained, click_at, qtbot):
    workspace, panel = trained.workspace, trained.panel(SuspectsPanel)
    model, predictions = workspace.run.model, workspace.result.predictions
    assert not panel.leave_out.isEnabled()
    click_at(panel.table, 0, TICK_COLUMN)
    qtbot.keyClick(panel.table, Qt.Key.Key_Down)
    qtbot.keyClick(panel.table, Qt.Key.Key_Space)
    rows = sorted(int(panel.table.text(row, 0)) - 1 for row in (0, 1))
    assert trained.window.pages.current == "training"

    trained.click(panel.leave_out)
    assert workspace.study.data.untrained_rows == tuple(rows)
    assert np.setdiff1d(np.arange(160), workspace.run.training.rows).tolist() == rows
    assert (workspace.result.predictions.rows == predictions.rows).all()
    assert (workspace.result.predictions.folds == predictions.folds).all()
    assert (workspace.result.predictions.risks == predictions.risks).all()
    assert "the folds still learn from them" in panel.left_out.text()
    assert "the metrics are those without this step" in panel.left_out.text()

    trained.click(panel.put_back)
    assert workspace.run.model == model and not panel.put_back.isVisible()
