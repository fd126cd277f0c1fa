import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QPushButton

from engine.study import PRESETS, Method, Validation
from gui.data.page import DataPage
from gui.pages import PAGES
from gui.shell.actions import MENUS, Command
from gui.shell.faults import report_faults
from gui.shell.help import TOPICS, HelpWindow
from gui.shell.navigation import IDLE_STEP_MS
from gui.shell.settings import SettingsDialog
from gui.theme import theme


def test_a_sample_and_train_give_a_full_window(user, window, workspace):
    assert not window.commands["train"].isEnabled()
    user.click(window.pages.currentWidget().sample_tiles[0])
    user.do("train")
    assert window.pages.current == "training"
    assert workspace.result.run.finished
    assert "Stumpwise" in window.windowTitle()


def test_pages_are_built_in_idle_time_once_work_is_open(user, window, make_table, qtbot):
    qtbot.wait(3 * IDLE_STEP_MS)
    assert window.pages.count() == 1
    user.open(make_table())
    qtbot.waitUntil(lambda: window.pages.count() == 1 + len(PAGES), timeout=60_000)
    assert isinstance(window.pages.currentWidget(), DataPage)


def test_an_empty_page_keeps_the_focus_from_the_round(user, window, workspace, make_table, qtbot):
    user.open(make_table())
    workspace.edit(validation=Validation("none"))
    user.train(rounds=3)
    page = user.page("predict")
    qtbot.keyClick(window.pages.list, Qt.Key.Key_Tab)
    assert page.isAncestorOf(window.focusWidget())
    assert user.page("compare").is_empty
    assert not window.round_bar.isAncestorOf(window.focusWidget())


def test_one_tab_leads_into_a_page_that_was_turned_to(trained, window, qtbot):
    for entry in PAGES:
        window.round_bar.slider.setFocus()
        page = trained.page(entry.name)
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        assert page.isAncestorOf(window.focusWidget())


def test_the_round_bar_steps_plays_and_returns_to_auto(trained, window, workspace, qtbot):
    bar = window.round_bar

    def marked():
        return "exploratory_round" in {check.key for check in window.strip.checks.shown}

    trained.page("decision")
    assert not bar.isVisible()
    assert "cross-validation" in window.strip.source.text()
    assert (bar.slider.value(), marked()) == (12, False)
    trained.do("previous")
    qtbot.keyClick(bar.slider, Qt.Key.Key_Left)
    trained.wait()
    assert (workspace.result.round, bar.number.value()) == (10, 10)
    assert marked() and bar.isVisible()
    trained.do("play")
    qtbot.waitUntil(lambda: workspace.result.round == 11, timeout=60_000)
    trained.do("auto")
    assert (workspace.round, bar.playing, workspace.point.exploratory) == (None, False, False)


def test_settings_show_and_return_every_field(user, window, workspace, make_table):
    user.open(make_table())
    method = Method("textbook", "logit", 3, 77, 0.025, "exact", "error", 0.07, True, "smote")
    for wanted in *PRESETS.values(), method:
        workspace.edit(method=wanted, validation=Validation("site", 7, 2, 0.3, "ward"), seed=2**31)
        before = workspace.study
        user.do("settings")
        user.click(window.findChildren(SettingsDialog)[-1].apply)
        assert workspace.study == before
    assert window.toolbar.method.method.currentText().startswith("LogitBoost: textbook settings")


def test_settings_are_typed_and_trained(user, window, workspace, make_table, qtbot):
    user.open(make_table())
    user.do("settings")
    dialog = window.findChild(SettingsDialog)
    assert not dialog.method.tree_depth.isVisible()
    for field, text in (dialog.method.rounds, "5"), (dialog.method.rate, "0,5"):
        field.selectAll()
        qtbot.keyClicks(field, text)
    dialog.validation.scheme.set_value("site")
    user.click(dialog.train)
    assert dialog.problem.isVisible()
    dialog.validation.site.set_value("ward")
    user.click(dialog.train)
    assert (workspace.result.round, workspace.result.model.learning_rate) == (5, 0.5)


def test_enter_presses_the_button_that_has_the_focus(user, window, workspace, make_table, qtbot):
    user.open(make_table())
    user.do("settings")
    dialog = window.findChild(SettingsDialog)
    qtbot.keyClick(dialog.unfold, Qt.Key.Key_Return)
    assert dialog.method.tree_depth.isVisible()
    assert not workspace.training.running
    dialog.reject()

    user.page("home")
    window.pages.list.setFocus()
    for _ in ("open", "paste", "the first recent file"):
        window.focusNextChild()
    cohort = workspace.cohort
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    user.wait()
    assert workspace.cohort is not cohort
    assert workspace.cohort.choices == cohort.choices


def test_no_two_commands_share_a_shortcut(window):
    commands = [each for menu in MENUS.values() for each in menu if isinstance(each, Command)]
    keys = [window.commands[each.name].shortcut().toString() for each in commands if each.shortcut]
    assert len(keys) == len(set(keys))


def test_help_opens_at_the_current_page_and_has_every_topic(user, window):
    user.page("decision")
    user.do("help")
    manual = window.findChild(HelpWindow)
    assert manual.topics.currentItem().text() == "Decision"
    for position, title in enumerate(TOPICS.values()):
        manual.topics.setCurrentRow(position)
        assert manual.text.toPlainText().startswith(title)


def test_the_look_is_remembered(user, window, launch):
    user.do("dark")
    window.close()
    theme.set_mode("light")
    assert launch().commands["dark"].isChecked()
    assert theme.dark


def test_an_unexpected_error_is_a_message_without_data(trained, window, workspace, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_faults(workspace.messages)
    cell = "Ada Patient"
    workspace.worker.submit("job", lambda _: float(cell), print)
    trained.wait()
    assert "still open" in window.banner.findChild(QLabel).text()
    trained.click(window.banner.findChild(QPushButton))
    details = QGuiApplication.clipboard().text()
    assert "ValueError" in details
    assert cell not in details
    assert workspace.result
