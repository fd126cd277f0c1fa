from PySide6.QtCore import Qt

from engine.study import RowFilter
from gui.compare.curves import Curves
from gui.compare.differences import CheapestPanel, DifferencesPanel
from gui.compare.side_by_side import AllMetricsPanel, SideBySidePanel


def cells(table, title):
    at = [field.title for field in table.cells.fields].index(title)
    return [table.text(row, at) for row in range(table.cells.count)]


def more(user, title):
    return cells(user.panel(AllMetricsPanel).table, title)


def curves(user, title):
    """The entries that are drawn in the tab of this title."""
    panels = user.page("compare").findChildren(Curves)
    user.bring_forward(panel := next(one for one in panels if one.title.text() == title))
    return [
        series for series in panel.plot.chart.series if series.meaning == "entry" and series.name
    ]


def add_score(user, name, answer="A higher risk"):
    scores = user.page("compare").adding.scores
    user.answers.give(answer)
    scores.setCurrentText(name)
    scores.activated.emit(scores.currentIndex())
    user.wait()


def test_a_kept_and_named_run_stands_beside_the_next(trained, qtbot):
    trained.page("compare")
    panel = trained.panel(SideBySidePanel)
    before = cells(panel.table, "AUC")
    panel.name.selectAll()
    qtbot.keyClicks(panel.name, "<b>first</b>")
    qtbot.keyClick(panel.name, Qt.Key.Key_Return)
    trained.wait()
    assert cells(panel.table, "Entry") == ["<b>first</b>"]

    trained.train("Textbook", rounds=5)
    assert cells(panel.table, "Entry") == ["AdaBoost", "<b>first</b>"]
    assert cells(panel.table, "AUC")[1:] == before
    assert cells(trained.panel(DifferencesPanel).table, "This run against") == ["<b>first</b>"]
    assert "yours is 1" in " ".join(
        cells(trained.panel(CheapestPanel).table, "False alarms that a miss is worth")
    )


def test_methods_and_scores_are_drawn_on_the_same_rows_and_follow_the_costs(trained):
    page = trained.page("compare")
    trained.click(page.adding.baselines["logistic"])
    table, point = trained.panel(SideBySidePanel).table, trained.workspace.point
    assert cells(table, "Validation error")[0] == f"{100 * point.counts.error:.1f} %"
    add_score(trained, "pulse")
    assert len(set(more(trained, "Rows"))) == 1 and more(trained, "Rows")[0] != "160"
    assert more(trained, "Log-loss")[2] == "–"
    for title in "ROC", "Precision-recall", "Costs":
        assert len(curves(trained, title)) == 3
    for title, count in ("Net benefit", 2), ("Calibration", 2), ("Error by round", 1):
        assert len(curves(trained, title)) == count

    before = more(trained, "Sensitivity")[1]
    trained.workspace.set_operating(miss_cost=9)
    trained.wait()
    assert float(more(trained, "Sensitivity")[1][:-2]) > float(before[:-2])
    trained.click(page.adding.baselines["logistic"])
    assert cells(table, "Entry")[1:] == ["pulse"]


def test_a_run_on_other_rows_is_never_paired_and_methods_move_to_the_new_rows(trained):
    page = trained.page("compare")
    trained.click(page.adding.baselines["stump"])
    trained.workspace.data.edit(filters=(RowFilter("age", "at least", "50"),))
    trained.wait()
    trained.train()
    panel = trained.panel(SideBySidePanel)
    current, kept, stump = more(trained, "Rows")
    assert current == stump != kept == "160"
    assert cells(trained.panel(DifferencesPanel).table, "This run against") == ["Single stump"]
    assert "other rows" in panel.notes.text()


def test_a_score_between_0_and_1_can_be_taken_as_a_ranking(user, make_table):
    header, *lines = (path := make_table()).read_text().splitlines()
    shares = [f"{float(line.split(',')[0]) / 200},{line}" for line in lines]
    path.write_text("\n".join([f"frailty,{header}", *shares]))
    user.open(path)
    user.train(rounds=4)
    user.page("compare")
    panel = user.panel(SideBySidePanel)
    assert not panel.is_risk.isVisible()
    add_score(user, "frailty")
    auc, loss = cells(panel.table, "AUC"), more(user, "Log-loss")
    assert panel.is_risk.isVisible() and panel.is_risk.isChecked() and loss[1] != "–"

    user.click(panel.is_risk)
    assert cells(panel.table, "Entry")[1] == "frailty" and not panel.is_risk.isChecked()
    assert "not a risk" in panel.notes.text()
    assert cells(panel.table, "AUC") == auc and more(user, "Log-loss")[1] == "–"
    user.click(panel.is_risk)
    assert more(user, "Log-loss") == loss


def test_a_refused_score_or_a_stop_leaves_the_rest(trained):
    add_score(trained, "age")
    add_score(trained, "ward")
    assert "no order" in trained.message()
    forest = trained.page("compare").adding.baselines["forest"]
    forest.click()
    trained.workspace.worker.stop()
    trained.wait()
    assert cells(trained.panel(SideBySidePanel).table, "Entry")[1:] == ["age"]
    assert not forest.isChecked()


def test_remove_and_opening_another_table_empty_it(trained, make_table):
    add_score(trained, "age")
    add_score(trained, "pulse")
    panel = trained.panel(SideBySidePanel)
    panel.table.selectRow(1)
    trained.click(panel.remove)
    assert cells(panel.table, "Entry")[1:] == ["pulse"]
    trained.open(make_table(classes=("mild", "moderate", "severe")))
    trained.train(rounds=4)
    add_score(trained, "age")
    assert cells(panel.table, "Entry")[1:] == ["age"]
    trained.page("compare").adding.focus_choice.list.activated.emit(0)
    trained.wait()
    assert "under 0.5" in panel.notes.text()
