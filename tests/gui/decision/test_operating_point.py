"""Move the operating point anywhere on the Decision page, and everything else follows."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.present.formats import count_text
from gui.decision.base import PENDING
from gui.decision.benefit import BenefitPanel
from gui.decision.calibration import CalibrationPanel
from gui.decision.controls import ControlsPanel
from gui.decision.cost_curve import CostCurvePanel
from gui.decision.cutoffs import CutoffsPanel
from gui.decision.matrix import MatrixPanel
from gui.decision.meaning import MeaningPanel
from gui.decision.metrics import MetricsPanel
from gui.decision.precision import PrecisionPanel
from gui.decision.roc import RocPanel
from gui.decision.spread import SpreadPanel
from gui.training.rounds import RoundsPanel
from gui.widgets import layer

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def deciding(trained):
    trained.page("decision")
    return trained


def pixel(plot, x, y):
    return plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))


def drag(plot, end):
    """From the plot's marker, or else from its upright line."""
    x, y = next(iter(plot.handles()))
    start = x, 0.01 if y is None else y
    QTest.mousePress(plot.viewport(), LEFT, pos=pixel(plot, *start))
    QTest.mouseMove(plot.viewport(), pixel(plot, *end))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=pixel(plot, *end))


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def matrix(user):
    """Found, missed, false alarms and cleared, as they are written in the window."""
    table = user.panel(MatrixPanel).table
    return [int(table.text(row, column)) for row in (0, 1) for column in (1, 2)]


def metrics(panel):
    table = panel.table
    return {
        table.text(at, 0): (table.text(at, 1), table.text(at, 2)) for at in range(table.cells.count)
    }


def check_all_agree(user):
    found, missed, alarms, cleared = matrix(user)
    fpr, tpr = alarms / (alarms + cleared), found / (found + missed)
    point, controls = user.workspace.point, user.panel(ControlsPanel)
    on_roc, cost = user.panel(RocPanel).plot.mark("point"), user.panel(CostCurvePanel).plot
    weight = controls.miss.value() / controls.false_alarm.value() * point.prevalence
    assert (*on_roc.x, *on_roc.y) == pytest.approx((fpr, tpr))
    assert cost.mark("own").y == pytest.approx([fpr, 1 - tpr])
    x = weight / (weight + 1 - point.prevalence)
    assert cost.mark("line").x[0] == pytest.approx(x, abs=0.003)
    assert controls.cutoff.value() == pytest.approx(100 * point.cutoff, rel=1e-3)
    assert metrics(user.panel(MetricsPanel))["Sensitivity"][0].startswith(f"{100 * tpr:.1f}")


def test_horse_colic_from_the_files_to_a_cutoff_by_cost(user, shared):
    book = shared / "book"
    user.open(book / "horseColicTraining2.txt", test=book / "horseColicTest2.txt")
    user.train("Textbook", rounds=50)
    user.page("training")
    rounds = user.panel(RoundsPanel).table
    last = {field.title: field.text(49) for field in rounds.cells.fields}
    assert (last["Training error"], last["Test error"]) == ("18.7 % (56)", "20.9 % (14)")
    user.page("decision")
    assert user.panel(MatrixPanel).errors.text() == "Errors: 14 of 67"

    roc, cost = user.panel(RocPanel).plot, user.panel(CostCurvePanel).plot
    before, point, line = matrix(user), roc.mark("point"), cost.mark("line")
    controls = user.panel(ControlsPanel)
    while controls.miss.value() < 4:
        QTest.keyClick(controls.slider, Qt.Key.Key_Right)
    assert user.workspace.point.cutoff == 0.2
    assert matrix(user)[1] < before[1] and matrix(user)[2] > before[2]
    assert roc.mark("point").x > point.x and roc.mark("point").y > point.y
    assert cost.mark("line").x[0] > line.x[0]
    check_all_agree(user)


def test_a_miss_at_four_false_alarms_is_a_fifth_in_every_panel(deciding):
    controls = deciding.panel(ControlsPanel)
    type_into(controls.false_alarm, "0,3")
    type_into(controls.miss, "1.2")
    type_into(controls.prevalence, "10")
    assert controls.cutoff.text() == "20 %"
    for kind in BenefitPanel, SpreadPanel:
        assert deciding.panel(kind).plot.mark("line").x[0] == 0.2
    assert deciding.panel(MeaningPanel).sentence.text().startswith("Of 100 like these, 10 are")
    check_all_agree(deciding)
    deciding.click(controls.as_in_data)
    assert deciding.workspace.study.operating.prevalence is None
    check_all_agree(deciding)


def test_dragging_the_roc_point_sets_the_cutoff_and_the_cost_line_takes_it_back(deciding):
    roc, workspace = deciding.panel(RocPanel).plot, deciding.workspace
    drag(roc, (0.6, 0.95))
    assert (workspace.study.operating.source, workspace.point.exploratory) == ("hand", True)
    assert roc.mark("point").x[0] == pytest.approx(0.6, abs=0.05)
    deciding.wait()
    assert "exploratory_cutoff" in {each.key for each in deciding.window.strip.checks.shown}
    check_all_agree(deciding)

    cost = deciding.panel(CostCurvePanel).plot
    drag(cost, (0.25, 0.2))
    assert (workspace.study.operating.source, workspace.point.exploratory) == ("costs", False)
    assert cost.mark("line").x[0] == pytest.approx(0.25, abs=0.01)
    check_all_agree(deciding)


def test_every_plot_is_steered_by_keys_survives_its_corners_and_reads_out(deciding):
    workspace = deciding.workspace
    rising = {RocPanel: -1, PrecisionPanel: -1, CostCurvePanel: -1, BenefitPanel: 1, SpreadPanel: 1}
    for kind, direction in rising.items():
        plot, before = deciding.panel(kind).plot, workspace.point.cutoff
        for _ in range(2):
            QTest.keyClick(plot, Qt.Key.Key_Right)
        assert (workspace.point.cutoff - before) * direction > 0
        for corner in (-1, -1), (2, 2):
            workspace.set_operating(source="costs", miss_cost=1)
            drag(plot, corner)
            assert workspace.point.cutoff != 0.5
            assert not deciding.message()
            assert not plot.grab().isNull()
        workspace.set_operating(source="costs", miss_cost=1)
    for kind in *rising, CalibrationPanel:
        plot = deciding.panel(kind).plot
        # Two moves: Qt drops one that ends where the pointer already is, over the tab before.
        for shift in QPointF(-9, 0), QPointF(9, 0):
            middle = plot.plotItem.vb.sceneBoundingRect().center()
            QTest.mouseMove(plot.viewport(), (middle + shift).toPoint())
        assert plot.bubble.isVisible() and any(map(str.isdigit, plot.bubble.text()))


def test_a_required_sensitivity_and_a_line_of_the_cutoff_table(deciding):
    controls = deciding.panel(ControlsPanel)
    for _ in range(2):
        QTest.keyClick(controls.source, Qt.Key.Key_Down)
    type_into(controls.required, "95")
    found, missed, *_ = matrix(deciding)
    assert found / (found + missed) >= 0.95 > (found - 2) / (found + missed)

    table = deciding.panel(CutoffsPanel).table
    entry = table.currentIndex().row()
    assert table.text(entry, 3) == count_text(found)
    QTest.keyClick(table, Qt.Key.Key_Up)
    assert deciding.workspace.point.entry == entry
    QTest.keyClick(table, Qt.Key.Key_Return)
    assert deciding.workspace.point.entry == entry - 1
    check_all_agree(deciding)


def test_passing_through_the_fields_changes_nothing(deciding):
    deciding.workspace.set_operating(miss_cost=2)
    controls, before = deciding.panel(ControlsPanel), deciding.workspace.study
    for field in controls.cutoff, controls.false_alarm, controls.prevalence, controls.miss:
        QTest.keyClick(field, Qt.Key.Key_Return)
    assert deciding.workspace.study == before


def test_clicks_and_the_wheel_only_look_and_undo_takes_a_drag_back(deciding, monkeypatch):
    monkeypatch.setattr("gui.state.workspace.DRAG_SECONDS", 0)  # a test is quicker than a hand
    workspace, controls = deciding.workspace, deciding.panel(ControlsPanel)
    type_into(controls.miss, "3.7")
    typed = workspace.study
    for kind in RocPanel, CostCurvePanel, PrecisionPanel, BenefitPanel, SpreadPanel:
        plot = deciding.panel(kind).plot
        x, y = next(iter(plot.handles()))
        for place in (0.95, 0.02), (x, y or 0.01):
            QTest.mouseClick(plot.viewport(), LEFT, pos=pixel(plot, *place))
    for control in controls.slider, controls.miss, controls.source:
        centre, notch = QPointF(control.rect().center()), QPoint(0, -120)
        no = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(control, QWheelEvent(centre, centre, QPoint(), notch, *no, False))
    assert workspace.study == typed
    drag(deciding.panel(CostCurvePanel).plot, (0.2, 0.2))
    assert workspace.study != typed
    deciding.do("undo")
    assert (workspace.study, controls.miss.text()) == (typed, "3.7")


def test_a_step_repaints_only_the_marks(deciding, monkeypatch):
    slider, painted = deciding.panel(ControlsPanel).slider, set()
    deciding.wait()
    monkeypatch.setattr(layer, "_paint_series", lambda _, series, *__: painted.add(series.key))
    QTest.keyClick(slider, Qt.Key.Key_Right)
    deciding.wait()
    assert painted == {"point", "line", "own", "hindsight"}


def test_no_old_interval_is_shown_while_the_new_one_is_worked_out(deciding):
    assert len(deciding.panel(RocPanel).plot.chart["band"].x)
    panel = deciding.panel(MetricsPanel)
    before = metrics(panel)
    type_into(deciding.panel(ControlsPanel).miss, "9")
    during = metrics(panel)
    assert during["AUC"] == before["AUC"]
    assert during["Specificity"][1] == PENDING
    assert during["Specificity"][0] != before["Specificity"][0]
    deciding.wait()
    assert metrics(panel)["Specificity"][1] not in (PENDING, before["Specificity"][1])
    type_into(panel.beta, "2")
    deciding.wait()
    assert "F-beta (2)" in metrics(panel)
