import threading

import pytest
from PySide6.QtCore import Qt

from engine.present.runs import stop_text
from engine.training.fit import Fit
from gui.decision.roc import RocPanel
from gui.training.alphas import AlphasPanel
from gui.training.errors import ErrorsPanel, ErrorTablePanel
from gui.training.rounds import RoundsPanel
from gui.training.stopping import StoppingPanel
from gui.widgets.panel import Panel


def cells(table, row):
    return [table.text(row, column) for column in range(table.model().columnCount())]


def test_five_clicks_give_the_books_table_and_its_training_roc(user, window, click_at):
    user.click(window.pages.currentWidget().sample_tiles[0])
    user.do("train")
    table = user.panel(ErrorTablePanel).table
    assert [cells(table, row) for row in range(table.cells.count)] == [
        ["1", "28.4 % (85)", "26.9 % (18)"],
        ["10", "23.1 % (69)", "23.9 % (16)"],
        ["50", "18.7 % (56)", "20.9 % (14)"],
        ["100", "19.1 % (57)", "22.4 % (15)"],
        ["500", "15.7 % (47)", "25.4 % (17)"],
        ["1,000", "14.0 % (42)", "31.3 % (21)"],
    ]
    assert not user.panel(ErrorTablePanel).gap.isVisible()
    rounds = user.panel(RoundsPanel).table
    assert cells(rounds, 0)[1:6] == ["Pain", "up to 3", "lived", "0.2843", "0.4617"]
    assert rounds.rowAt(0) == 0 and not rounds.horizontalScrollBar().isVisible()
    chart = user.panel(ErrorsPanel).plot.chart
    assert chart.x_range == (0, 3) and chart.y_range[1] < chart["bound"].y.min()
    assert chart["training"].y[:10] * 2.99 == pytest.approx(
        [85, 85, 74, 74, 76, 72, 72, 66, 74, 69]
    )

    click_at(table, 1, 0)
    user.click(user.page("decision").rows_choice.training)
    assert user.panel(RocPanel).auc.text() == "Training AUC 0.859"


def test_the_page_says_why_decision_counts_other_errors(trained):
    trained.workspace.set_operating(miss_cost=4)
    trained.wait()
    counts, gap = trained.workspace.point.counts, trained.panel(ErrorTablePanel).gap
    assert f"({counts.fp + counts.fn:.0f})" in gap.text() and "cut-off is 20 %" in gap.text()


def test_a_round_picked_anywhere_is_picked_everywhere(trained, click_at, qtbot):
    table = trained.panel(RoundsPanel).table
    errors, alphas = trained.panel(ErrorsPanel), trained.panel(AlphasPanel)

    def shown():
        markers = errors.marker.value(), alphas.marker.value()
        return {trained.workspace.result.round, table.currentIndex().row() + 1, *markers}

    click_at(table, 2, 1)
    click_at(table, 5, 1, button=Qt.MouseButton.RightButton)
    click_at(errors.plot, 9, 10)
    assert shown() == {3}
    click_at(errors.plot, 7.2, 10, twice=True)
    assert shown() == {7}
    click_at(alphas.plot, 4.8, 0.001, twice=True)
    assert shown() == {5}
    assert not trained.panel(ErrorTablePanel).table.selectedIndexes()
    qtbot.keyClick(alphas.plot, Qt.Key.Key_Right)
    qtbot.keyClick(table, Qt.Key.Key_Down)
    trained.wait()
    assert shown() == {7}


def test_pressing_train_gives_a_calm_page_that_says_where_it_stopped(user, train_sample):
    page = train_sample("Horse colic")
    run = user.workspace.run
    shown = {type(panel) for panel in page.findChildren(Panel) if panel.isVisible()}
    assert shown == {RoundsPanel, ErrorsPanel, ErrorTablePanel, AlphasPanel}
    assert not page.focus_choice.list.isVisible()
    assert user.panel(RoundsPanel).method.text().endswith(stop_text(run))
    errors, stopping = user.panel(ErrorsPanel), user.panel(StoppingPanel)
    assert errors.axis.round_at(errors.plot.chart["best"].x[0]) == run.auto_round
    losses = stopping.plot.chart["losses"]
    assert stopping.axis.round_at(losses.x[losses.y.argmin()]) == run.auto_round


def test_the_page_fills_in_while_training_runs(user, make_table, qtbot, monkeypatch):
    seen, share_done = threading.Event(), Fit.share_done
    monkeypatch.setattr(Fit, "share_done", lambda *given: seen.wait(60) and share_done(*given))
    user.open(make_table())
    page = user.page("training")
    user.do("train", wait=False)
    rounds, errors = page.findChild(RoundsPanel), page.findChild(ErrorsPanel)
    try:
        qtbot.waitUntil(lambda: errors.plot.chart.series != (), timeout=30_000)
        assert user.workspace.training.running and rounds.table.model().rowCount() == 1
    finally:
        seen.set()
    user.wait()
    last = len(user.workspace.run.model.rounds)
    assert rounds.table.model().rowCount() == errors.axis.last == last
    assert errors.axis.round_at(errors.plot.chart["validation"].x[-1]) == last


def test_the_class_chooser_shows_each_classs_rules(user, train_sample):
    page = train_sample("Iris", rounds=5)
    table = user.panel(RoundsPanel).table
    for position in 0, 2:
        page.focus_choice.list.activated.emit(position)
        user.wait()
        step = user.workspace.run.model.rounds[0].steps[position]
        assert table.text(0, 3).endswith(page.focus_choice.list.itemText(position))
        assert user.panel(AlphasPanel).plot.chart["alphas"].y[0] == step.alpha
