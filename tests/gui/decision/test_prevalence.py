import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from gui.decision.benefit import BenefitPanel
from gui.decision.calibration import CalibrationPanel
from gui.decision.controls import ControlsPanel
from gui.decision.cost_curve import CostCurvePanel
from gui.decision.precision import PrecisionPanel
from gui.decision.roc import RocPanel
from gui.decision.spread import SpreadPanel

PLOTS = RocPanel, CostCurvePanel, PrecisionPanel, BenefitPanel, CalibrationPanel, SpreadPanel


@pytest.fixture
def typed(user, make_table, tmp_path, qtbot):
    """Types into the prevalence box of a study whose test file has more events than training."""
    rows = pl.read_csv(make_table(rows=500))
    rare = rows.head(300).filter((pl.col("outcome") == "lived") | (pl.int_range(300) % 4 == 0))
    rare.write_csv(tmp_path / "rare.csv")
    rows.tail(200).write_csv(tmp_path / "test.csv")
    user.open(tmp_path / "rare.csv", test=tmp_path / "test.csv")
    user.train(rounds=12)
    user.page("decision")
    field = user.panel(ControlsPanel).prevalence

    def enter(text=None):
        text = text or field.cleanText()
        field.selectAll()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        user.wait()
        return field.value()

    return enter


def test_the_value_on_show_changes_nothing_and_another_moves_every_plot(user, typed):
    def pictures():
        return [user.panel(kind).plot.grab().toImage() for kind in PLOTS]

    result, before = user.workspace.result, pictures()
    assert typed() == pytest.approx(100 * result.model.base_rates[1], abs=0.06)
    assert user.workspace.point == result.point and pictures() == before
    typed("3")
    assert [kind for kind, a, b in zip(PLOTS, before, pictures(), strict=True) if a == b] == []


def test_the_check_offers_the_prevalence_that_mends_it(user, typed):
    checks = user.window.strip.checks
    user.click(checks.toggle)
    assert "miscalibrated" in [check.key for check in checks.shown]
    buttons = checks.findChildren(QPushButton)
    user.click(next(one for one in buttons if one.isVisible() and "prevalence" in one.text()))
    assert "miscalibrated" not in [check.key for check in checks.shown]
