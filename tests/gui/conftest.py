"""Fixtures that drive the window as a user does, and check that it leaves nothing behind.

pytest-qt fails any test in which a slot raises, and the worker re-raises a job's exception in one.
"""

import gc
from collections import deque

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QTabWidget

from engine.language import tr
from gui.data.confirm import ConfirmDialog
from gui.report import ReportDialog
from gui.shell.window import MainWindow
from gui.theme import theme
from tests.gui.jobs import running_jobs

PATIENCE_MS = 120_000


class Answers:
    """What the user will say to the next dialogs: a path, a button's text, or None for Cancel.

    With nothing queued, a dialog is cancelled. `asked` holds the titles and questions.
    """

    def __init__(self):
        self.queued = deque()
        self.asked = []

    def give(self, *answers):
        self.queued.extend(answers)

    def to_file_dialog(self, dialog):
        self.asked.append(dialog.windowTitle())
        path = self._next()
        dialog.selectedFiles = lambda: [str(path)]
        return path is not None

    def to_question(self, box):
        self.asked.append(box.text())
        text = self._next() or "Cancel"
        next(button for button in box.buttons() if button.text() == tr(text)).click()

    def to_confirmation(self, dialog):
        """Vouch for every predictor, suspects too, so that the study stays as it was."""
        dialog.answers.tick(dialog.answers.new_roles(), True)
        dialog.train.click()

    def to_report_dialog(self, dialog):
        """A function that is queued may tick its boxes first."""
        if self.queued and callable(self.queued[0]):
            self._next()(dialog)
        dialog.save.click()
        dialog.close()

    def _next(self):
        return self.queued.popleft() if self.queued else None


class User:
    def __init__(self, window, qtbot, answers):
        self.window, self.workspace = window, window.workspace
        self._qtbot, self.answers = qtbot, answers

    def wait(self):
        """Until no job is running, and none has been started by the end of another."""
        pages, worker = self.window.pages, self.workspace.worker

        def settled():
            was_idle = worker.idle
            QApplication.processEvents()  # a result can start a timer, and that the next job
            return was_idle and worker.idle and pages.ready

        self._qtbot.waitUntil(settled, timeout=PATIENCE_MS)

    def click(self, widget):
        self._qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.wait()

    def do(self, command, *answers, wait=True):
        """Choose a command of gui/shell/actions.py from its menu, and answer its dialogs."""
        assert self.window.commands[command].isEnabled(), f"{command} is disabled"
        self.answers.give(*answers)
        self.window.commands[command].trigger()
        if wait:
            self.wait()

    def open(self, path, test=None):
        """Open a table or a model, discarding any unsaved work."""
        self.do("open", path, "Discard")
        self.answers.queued.clear()
        if test:
            self.do("open_test", test)

    def train(self, preset=None, **method):
        """Press Train, after choosing a method by a part of its title and changing its fields."""
        if preset:
            presets = self.window.toolbar.method.method
            presets.setCurrentIndex(presets.findText(preset, Qt.MatchFlag.MatchContains))
            presets.activated.emit(presets.currentIndex())
        if method:
            self.workspace.edit(method=replace(self.workspace.study.method, **method))
        self.do("train")

    def page(self, name):
        """Turn to a page, and return it once it has caught up."""
        self.do(name)
        return self.window.pages.currentWidget()

    def panel(self, kind):
        """The panel of this class on the current page, brought to the front if it is in a tab."""
        panel = self.window.pages.currentWidget().findChild(kind)
        self.bring_forward(panel)
        return panel

    def bring_forward(self, widget):
        while parent := widget.parentWidget():
            if isinstance(parent.parentWidget(), QTabWidget):
                parent.parentWidget().setCurrentWidget(widget)
            widget = parent
        self.wait()

    def message(self, name="refusal"):
        message = self.workspace.messages.shown.get(name)
        return message and message.text


@pytest.fixture(scope="session", autouse=True)
def dressed(qapp):
    qapp.setOrganizationName("Stumpwise tests")
    theme.install()
    yield
    # Offscreen, Qt would free what was copied only after Python has ended, and crash.
    qapp.clipboard().clear()


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("settings"))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)


@pytest.fixture
def answers(monkeypatch):
    given = Answers()
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: given.to_file_dialog(dialog))
    monkeypatch.setattr(QMessageBox, "exec", lambda box: given.to_question(box))
    monkeypatch.setattr(ConfirmDialog, "open", lambda dialog: given.to_confirmation(dialog))
    monkeypatch.setattr(ReportDialog, "open", lambda dialog: given.to_report_dialog(dialog))
    return given


@pytest.fixture
def launch(qtbot, answers):
    """Opens a window each time that it is called."""
    windows, before = [], set(QApplication.topLevelWidgets())

    def new_window():
        windows.append(MainWindow())
        windows[-1].setWindowState(Qt.WindowState.WindowNoState)
        windows[-1].resize(1366, 740)
        windows[-1].show()
        return windows[-1]

    yield new_window
    while windows:
        answers.queued = deque(["Discard", "Discard"])
        assert windows[-1].close()
        windows.pop().deleteLater()
    _delete_what_is_due()
    assert not running_jobs()
    leaked = set(QApplication.topLevelWidgets()) - before
    assert not [(widget, widget.children()) for widget in leaked]


def _delete_what_is_due():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


@pytest.fixture
def window(launch):
    return launch()


@pytest.fixture
def workspace(window):
    return window.workspace


@pytest.fixture
def user(window, qtbot, answers):
    return User(window, qtbot, answers)


@pytest.fixture
def make_table(tmp_path):
    """Writes an invented table: two numbers, one with blanks, a category, and the outcome."""

    def write(
        rows=160, classes=("lived", "died"), names=("age", "pulse", "ward", "outcome"), seed=0
    ):
        random = np.random.default_rng(seed)
        age, pulse = random.normal(60, 12, rows), random.normal(80, 15, rows)
        ward = random.choice(["east", "west", "<b>x</b>"], rows)
        sickness = (age - 60) / 12 + (pulse - 80) / 20 + (ward == "east") + random.normal(size=rows)
        edges = np.quantile(sickness, np.linspace(0.25, 1, len(classes) + 1)[1:-1])
        outcome = np.array(classes)[np.searchsorted(edges, sickness)]
        pulse_cells = np.where(random.random(rows) < 0.1, "", pulse.round().astype(str))
        lines = map(
            ",".join, zip(age.round(1).astype(str), pulse_cells, ward, outcome, strict=True)
        )
        path = tmp_path / f"cases-{rows}-{len(classes)}.csv"
        path.write_text("\n".join([",".join(names), *lines]) + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def trained(user, make_table):
    """A user who has opened an invented table, and trained 12 rounds on it."""
    user.open(make_table())
    user.train(rounds=12)
    return user
