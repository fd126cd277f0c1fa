from PySide6.QtCore import QPointF, Qt

from engine.study import RiskGroups
from gui.decision.risk_groups import RiskGroupsPanel
from gui.explain.card import CardPanel
from gui.predict.case import CasePanel


def with_groups(user, count):
    user.page("decision")
    panel = user.panel(RiskGroupsPanel)
    panel.count.set_value(count)
    panel.count.activated.emit(panel.count.currentIndex())
    user.wait()
    return panel


def groups(user):
    return user.workspace.study.operating.risk_groups


def type_into(user, qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    user.wait()


def test_boundaries_are_dragged_or_typed_and_undone_and_the_cut_off_stays(trained, qtbot):
    panel, cutoff = with_groups(trained, 3), trained.workspace.result.cutoff
    assert sum(int(panel.table.text(row, 2).split()[0]) for row in range(3)) == 160
    low, high = groups(trained).boundaries

    def at(risk):
        return panel.plot.mapFromScene(panel.plot.plotItem.vb.mapViewToScene(QPointF(risk, 0)))

    view, left = panel.plot.viewport(), Qt.MouseButton.LeftButton
    qtbot.mouseClick(view, left, pos=at(0.05))
    assert groups(trained).boundaries == (low, high)
    qtbot.mousePress(view, left, pos=at(low))
    qtbot.mouseMove(view, at(0.2))
    qtbot.mouseRelease(view, left, pos=at(0.2))
    type_into(trained, qtbot, panel.starts[1], "55")
    type_into(trained, qtbot, panel.names[2], "Urgent")
    assert groups(trained) == RiskGroups((0.2, 0.55), ("", "", "Urgent"))
    assert (panel.table.text(2, 0), panel.table.text(2, 1)) == ("Urgent", "55 % or more")
    for field, text in (panel.starts[1], "20"), (panel.names[2], "Low"):
        type_into(trained, qtbot, field, text)
        assert "cannot share" in trained.message() and field.text() in ("55 %", "Urgent")
    assert trained.workspace.result.cutoff == cutoff and not trained.workspace.project.stale
    trained.do("undo")
    assert groups(trained).names == ()
    assert not with_groups(trained, 0).table.isVisible() and groups(trained) == RiskGroups()


def test_groups_come_back_with_the_project_and_the_model_and_show_in_use(trained, tmp_path):
    chosen = RiskGroups((0.001,), ("calm", "<b>watch</b>"))
    trained.workspace.set_operating(risk_groups=chosen)
    trained.page("explain")
    totals = trained.panel(CardPanel).totals
    assert totals.text(totals.cells.count - 1, 3) == "<b>watch</b>"
    trained.do("save", tmp_path / "study.stumpwise-project")
    trained.do("export_model", tmp_path / "model.stumpwise")
    for name in "model.stumpwise", "study.stumpwise-project":
        trained.open(tmp_path / name)
        assert groups(trained) == chosen
    trained.workspace.open_case(trained.workspace.cohort.table, 0)
    trained.wait()
    assert "Risk group: <b>watch</b> (0.1 % or more)." in trained.panel(CasePanel).call.text()
