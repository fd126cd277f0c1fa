import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt

from gui.explain.effects import EffectsPanel
from gui.explain.predictors import PredictorsPanel
from gui.predict.case import CasePanel
from tests.gui.explain.test_page import cells, shown
from tests.tables import crossed_dataset


@pytest.fixture
def crossed(user, tmp_path):
    dataset = crossed_dataset(0, 240)
    columns = {one.name: list(map(one.text, range(240))) for one in dataset.predictors}
    frame = pl.DataFrame(columns | {"outcome": np.array(["lived", "died"])[dataset.labels]})
    frame.write_csv(tmp_path / "crossed.csv")
    user.open(tmp_path / "crossed.csv")
    user.train()
    return user


def pick(qtbot, table, name):
    qtbot.keyClick(table, Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    for _ in range(cells(table, 0).index(name)):
        qtbot.keyClick(table, Qt.Key.Key_Down)


def test_a_pair_is_ranked_and_drawn(crossed):
    panel = shown(crossed, EffectsPanel)
    assert panel.name.text() == cells(panel.ranking, 0)[0] == "dose × ward"
    assert {one.shape for one in panel.plot.chart.series} == {"cells"}
    assert "ward: A" in panel.plot.read_out(0.5, 0.5) and not panel.direction.isVisible()
    assert "On top of their own effects" in panel.sentence.text()


def test_a_direction_is_set_from_the_effect_and_undone(trained, qtbot):
    panel, workspace = shown(trained, EffectsPanel), trained.workspace
    pick(qtbot, panel.ranking, "ward")
    assert not panel.direction.isEnabled() and "no known order" in panel.direction.toolTip()
    pick(qtbot, panel.ranking, "pulse")
    qtbot.keyClick(panel.direction, Qt.Key.Key_Down)
    assert workspace.study.method.increasing == ("pulse",) and workspace.training.stale
    trained.train()
    panel = shown(trained, EffectsPanel)
    assert panel.name.text() == "pulse" and np.diff(panel.plot.chart["steps"].y).min() >= 0
    trained.do("undo")
    assert panel.direction.currentText() == "Any direction"


def test_the_curve_a_limit_and_a_forced_predictor(trained, qtbot):
    panel, workspace = shown(trained, PredictorsPanel), trained.workspace
    assert not panel.forced.isEnabled()
    trained.click(panel.curve_button)
    assert [text for _, text in panel.plot.chart.x_ticks] == ["1", "2", "3"]
    panel.plot.picked.emit(0.1, 0.8)
    trained.train()
    panel = shown(trained, PredictorsPanel)
    assert cells(panel.table, 1) == ["yes", "", ""]
    assert panel.plot.chart["limit"].y[0] == workspace.result.assessment.auc.value
    pick(qtbot, panel.table, "ward")
    qtbot.keyClick(panel.forced, Qt.Key.Key_Space)
    trained.train()
    assert [one.name for one in workspace.result.model.features] == ["ward"]
    for page in "training", "decision", "predict", "data", "explain":
        trained.page(page)


def test_stability_reaches_effects_and_cases_and_is_saved(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.training.bootstrap.REFITS", 8)
    trained.click(shown(trained, EffectsPanel).stability_button)
    trained.do("save", path := tmp_path / "study.stumpwise-project")
    trained.open(path)
    panel = shown(trained, EffectsPanel)
    assert not panel.stability_button.isVisible() and "8 refits" in panel.notes.text()
    assert panel.plot.chart["stability"].name and cells(panel.ranking, 2)[0] == "100 %"
    trained.workspace.open_case(trained.workspace.cohort.table, 0)
    trained.wait()
    assert "middle 95%" in trained.panel(CasePanel).interval.text()
