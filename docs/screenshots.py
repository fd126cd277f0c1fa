"""Make the pictures in docs/images by doing the guide's analysis: `python docs/screenshots.py`."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from engine.samples import samples
from gui.explain.card import CardPanel
from gui.shell.window import MainWindow
from gui.theme import theme
from gui.widgets.panel import Panel, bring_forward

IMAGES = Path(__file__).parent / "images"
SIZE = 1366, 740
MISS_COST = 4.0
SHOWN_ROW = 0
RATES = 1.0, 0.5, 0.1


def settle(window: MainWindow) -> None:
    """Let the window run until its jobs are done and the page is drawn."""
    loop = QEventLoop()
    while True:
        QTimer.singleShot(300, loop.quit)
        loop.exec()
        if window.workspace.worker.idle and window.pages.ready:
            return


def show(window: MainWindow, page: str, name: str = "", panel: type[Panel] | None = None) -> None:
    window.pages.turn_to(page)
    settle(window)
    shown = window.pages.currentWidget()
    if shown and panel and (wanted := shown.findChild(panel)):
        bring_forward(wanted)
    settle(window)
    path = IMAGES / f"{name or page}.png"
    if not window.grab().save(str(path)):
        sys.exit(f"{path} could not be written")


def open_sample(window: MainWindow, title: str) -> None:
    window.workspace.data.open(next(one.study for one in samples() if one.title == title))
    settle(window)


def teach(window: MainWindow) -> None:
    open_sample(window, "Horse colic, as in the book")
    window.train()
    show(window, "training", "book")
    open_sample(window, "Two moons")
    method = window.workspace.study.method
    window.workspace.training.start_each([replace(method, learning_rate=rate) for rate in RATES])
    show(window, "compare")


def analyse(window: MainWindow) -> None:
    workspace = window.workspace
    open_sample(window, "Horse colic")
    show(window, "data")
    window.train()
    show(window, "training")
    workspace.set_operating(miss_cost=MISS_COST)
    show(window, "decision")
    show(window, "explain", "card", CardPanel)
    assert workspace.cohort is not None
    workspace.open_case(workspace.cohort.table, SHOWN_ROW)
    show(window, "predict")


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication()
    application.setOrganizationName("Stumpwise")
    with TemporaryDirectory() as folder:  # so that no remembered layout shows, or is changed
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        theme.install()
        window = MainWindow()
        window.set_theme("light")
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(*SIZE)
        window.show()
        analyse(window)
        teach(window)
        window.workspace.worker.shut_down()


if __name__ == "__main__":
    main()
