"""What the user waits for in the window. Run it on a display, so that painting counts."""

import gc
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QTabWidget

from engine.study import DataChoices, Study
from gui.app import favour_the_window
from gui.pages import PAGES
from gui.report import ReportDialog
from gui.shell.window import MainWindow
from gui.theme import theme
from tests.benchmarks.common import best_of, ebm, run_python, show, write_table

FRAME = 1 / 60
# Both leave as soon as their window has been painted.
LEAVE = (
    "import os; from PySide6.QtWidgets import QApplication as A; from PySide6.QtTest import QTest\n"
    "def leave(app):\n"
    "    shown = next(each for each in app.topLevelWidgets() if each.isVisible())\n"
    "    QTest.qWaitForWindowExposed(shown); app.processEvents(); os._exit(0)\n"
    "A.exec = leave\n"
)
BARE = "from pyqtgraph import plot; a = A([]); plot().resize(1366, 740); a.exec()"
OURS = "import main; main.main()"


class Watch:
    """Does something in a window, waits until it has settled, and notes the longest stall."""

    def __init__(self):
        self.window = MainWindow()
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.workspace = self.window.workspace
        self.longest = (0.0, "")
        self.time(lambda: None)

    def time(self, act, until=None):
        """The seconds in all, and those of the longest stall."""
        loop, ticks = QEventLoop(), [time.perf_counter()]
        until = until or (lambda: self.workspace.worker.idle)
        settled = []

        def tick():
            ticks.append(time.perf_counter())
            settled[:] = [*settled, True] if until() and self.window.pages.ready else []
            if len(settled) == 2:  # one more turn of the loop paints what has arrived
                loop.quit()

        act()
        timer = QTimer(interval=1)
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        return ticks[-1] - ticks[0], np.diff(ticks).max()

    def report(self, job, act, until=None):
        taken, stall = self.time(act, until)
        self.longest = max(self.longest, (stall, job))
        print(f"  {job:<42}{taken:9.3f} s  longest stall {stall * 1000:4.0f} ms", flush=True)
        return taken

    def open(self, path, **choices):
        study = Study(DataChoices(str(path), **choices))
        self.report("open", lambda: self.workspace.data.open(study))
        self.workspace.data.confirm()

    def tour(self):
        for page in PAGES:
            self.report(f"{page.title} page", self.window.commands[page.name].trigger)
            self.turn_tabs(self.window.pages.currentWidget())

    def turn_tabs(self, parent):
        """Every tab once, and those within it while it is open."""
        for tabs in parent.findChildren(QTabWidget):
            first = tabs.currentIndex()
            others = [at for at in range(tabs.count()) if at != first and tabs.isTabVisible(at)]
            for index in [*others, first] if others and tabs.isVisible() else ():
                self.report(f"  {tabs.tabText(index)}", partial(tabs.setCurrentIndex, index))
                if index != first:
                    self.turn_tabs(tabs.currentWidget())

    def drag(self, step):
        """The median seconds of a step, painting included."""

        def painted(position):
            step(position)
            QApplication.processEvents()

        taken = median(best_of(1, lambda at=at: painted(at)) for at in np.linspace(0.1, 0.9, 60))
        self.time(lambda: None)
        return taken


def whole_job(watch, folder, rows, columns, target):
    print(f"{rows:,} x {columns}, default settings")
    window, workspace = watch.window, watch.workspace
    frame = write_table(folder / "table.csv", rows, columns)
    watch.open(folder / "table.csv")
    taken = watch.report("Train", window.train, lambda: not workspace.training.running)
    watch.tour()
    watch.time(window.commands["compare"].trigger)
    for baseline in ("logistic", "forest"):
        watch.report(f"compare: {baseline}", lambda r=baseline: workspace.comparisons.add(r))
    watch.report("Save", lambda: workspace.files.save(folder / "p.stumpwise-project", lambda: None))
    for name in ("report.html", "report.pdf", "report.docx"):
        ReportDialog.open = lambda dialog: dialog.save.click()
        QFileDialog.exec = lambda _: True
        QFileDialog.selectedFiles = lambda _, name=name: [str(folder / name)]
        watch.report(name, window.commands["report"].trigger)
    if target:
        x, y = frame.drop("died").to_numpy(), frame["died"].to_numpy()
        show(
            "Train, validation included", taken, best_of(1, lambda: ebm().fit(x, y)), "EBM", target
        )

    window.train()
    watch.time(lambda: None, lambda: workspace.run is not None)
    watch.report("Stop", workspace.worker.stop, lambda: not workspace.training.running)
    watch.time(lambda: None)


def dragging(watch, folder, rows):
    print(f"{rows:,} validation rows")
    workspace = watch.workspace
    frame = write_table(folder / "all.parquet", rows + 20_000, 20)
    frame[:20_000].write_parquet(folder / "train.parquet")
    frame[20_000:].write_parquet(folder / "test.parquet")
    watch.open(folder / "train.parquet", test_path=str(folder / "test.parquet"))
    workspace.edit(method=replace(workspace.study.method, rounds=200))
    watch.report("Train", watch.window.train)
    for page in ("training", "decision"):
        watch.report(f"{page} page", watch.window.commands[page].trigger)

        def step(number):
            arrived = lambda: workspace.result.picked_round == number  # noqa: E731
            return watch.time(lambda: workspace.set_round(number), arrived)[0]

        taken = median(step(number) for number in range(100, 120))
        print(f"  a step of the round slider: {taken / FRAME:.2f} frames")
    watch.time(lambda: None)
    cost = watch.drag(lambda at: workspace.set_operating(source="costs", miss_cost=at / (1 - at)))
    point = watch.drag(lambda at: workspace.set_operating(source="hand", cutoff=at))
    for name, taken in (("cost slider", cost), ("ROC point", point)):
        print(f"  a step of the {name}: {taken / FRAME:.2f} frames")


def main():
    ours, bare = (min(run_python("-c", LEAVE + code) for _ in range(7)) for code in (OURS, BARE))
    show("launch", ours, bare, "bare window", round(1 / 1.5, 2))
    application = QApplication(sys.argv[:1])
    application.setOrganizationName("Stumpwise benchmark")
    with TemporaryDirectory() as name:
        folder = Path(name)
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, name)
        theme.install()
        watch = Watch()
        favour_the_window()
        for rows, columns, target in ((1_000, 30, 1), (100_000, 50, 5), (1_000_000, 50, None)):
            whole_job(watch, folder, rows, columns, target)
            gc.collect()
        for rows in (100_000, 1_000_000):
            dragging(watch, folder, rows)
        print(f"Longest stall: {watch.longest[0] * 1000:.0f} ms, in: {watch.longest[1].strip()}")
        watch.workspace.worker.shut_down()


if __name__ == "__main__":
    main()
