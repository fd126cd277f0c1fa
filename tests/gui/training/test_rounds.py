import threading

from PySide6.QtCore import Qt

from engine.present.runs import stop_text
from engine.training.fit import Fit
from gui.training.alphas import AlphasPanel
from gui.training.errors import ErrorsPanel
from gui.training.rounds import RoundsPanel
from gui.training.stopping import StoppingPanel
from gui.widgets.panel import Panel


def cells(table, row):
    return [table.text(row, column) for column in range(table.model().columnCount())]


def test_the_books_horse_colic_errors_can_be_read_off_the_page(user, shared):
    book = shared / "book"
    user.open(book / "horseColicTraining2.txt", test=book / "horseColicTest2.txt")
    user.train("Textbook", rounds=50)
    table = user.panel(RoundsPanel).table
    assert cells(table, 0)[1].startswith("Column 10 up to 3 →")
    assert cells(table, 0)[3:] == ["0.4617", "85", "18"]
    assert cells(table, 49)[4:] == ["56", "14"]
    summary = user.panel(ErrorsPanel).summary.text()
    assert "56 of 299" in summary and "14 of 67" in summary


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
    qtbot.keyClick(alphas.plot, Qt.Key.Key_Right)
    qtbot.keyClick(table, Qt.Key.Key_Down)
    trained.wait()
    assert shown() == {7}


def test_pressing_train_gives_a_calm_page_that_says_where_it_stopped(user, train_sample):
    page = train_sample("Horse colic")
    run = user.workspace.run
    shown = {type(panel) for panel in page.findChildren(Panel) if panel.isVisible()}
    assert shown == {RoundsPanel, ErrorsPanel, AlphasPanel, StoppingPanel}
    assert not page.focus_choice.list.isVisible()
    assert user.panel(RoundsPanel).stop.text() == stop_text(run)
    table = user.panel(RoundsPanel).table
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()).center())
    assert user.panel(ErrorsPanel).kept.value() == run.auto_round
    rounds, losses = user.panel(StoppingPanel).losses.getData()
    assert rounds[losses.argmin()] == run.auto_round


def test_the_page_fills_in_while_training_runs(user, make_table, qtbot, monkeypatch):
    seen, share_done = threading.Event(), Fit.share_done
    monkeypatch.setattr(Fit, "share_done", lambda *given: seen.wait(60) and share_done(*given))
    user.open(make_table())
    page = user.page("training")
    user.do("train", wait=False)
    rounds, errors = page.findChild(RoundsPanel), page.findChild(ErrorsPanel)
    try:
        qtbot.waitUntil(lambda: len(errors.training.getData()[0]) == 1, timeout=30_000)
        assert user.workspace.training.running and rounds.table.model().rowCount() == 1
    finally:
        seen.set()
    user.wait()
    last = len(user.workspace.run.model.rounds)
    assert rounds.table.model().rowCount() == errors.held_out.getData()[0][-1] == last


def test_the_class_chooser_shows_each_classs_rules(user, train_sample):
    page = train_sample("Iris", rounds=5)
    table = user.panel(RoundsPanel).table
    for position in 0, 2:
        page.focus_choice.list.activated.emit(position)
        user.wait()
        step = user.workspace.run.model.rounds[0].steps[position]
        assert table.text(0, 1).endswith(page.focus_choice.list.itemText(position))
        assert user.panel(AlphasPanel).bars.opts["height"][0] == step.alpha
