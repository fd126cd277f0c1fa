"""Make the pictures in docs/images by doing the guide's analysis: `python docs/screenshots.py`."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QTabWidget

from engine.samples import samples
from gui.shell.window import MainWindow
from gui.theme import theme

IMAGES = Path(__file__).parent / "images"
SIZE = 1366, 740
MISS_COST = 4.0
SHOWN_ROW = 0


def settle(window: MainWindow) -> None:
    """Let the window run until its jobs are done and the page is drawn."""
    loop = QEventLoop()
    while True:
        QTimer.singleShot(300, loop.quit)
        loop.exec()
        if window.workspace.worker.idle and window.pages.ready:
            return


def show(window: MainWindow, page: str, name: str = "", tab: int = 0) -> None:
    window.pages.turn_to(page)
    settle(window)
    shown = window.pages.currentWidget()
    if shown and (tabs := shown.findChild(QTabWidget)):
        tabs.setCurrentIndex(tab)
    settle(window)
    path = IMAGES / f"{name or page}.png"
    if not window.grab().save(str(path)):
        sys.exit(f"{path} could not be written")


def analyse(window: MainWindow) -> None:
    workspace = window.workspace
    window.documents.open_sample(samples()[0])
    settle(window)
    show(window, "data")
    window.train()
    show(window, "training")
    workspace.set_operating(miss_cost=MISS_COST)
    show(window, "decision")
    show(window, "explain", "card", tab=1)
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
        window.workspace.worker.shut_down()


if __name__ == "__main__":
    main()
