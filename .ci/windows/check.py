"""The installed Windows program at work: ten files in a row, training, saving and exporting."""

import ctypes
import json
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox
from stumpwise.engine.samples import samples
from stumpwise.main import main

HERE, APP = Path(__file__).parent, Path(sys.executable).parents[1]
PROJECT, MODEL = HERE / "研究 1.stumpwise-project", HERE / "model.stumpwise"
TABLES = [Path(sample.study.data.path) for sample in samples()]


def command(*arguments):
    return json.loads(subprocess.check_output([APP / "stumpwise-cli.exe", *arguments, "--json"]))


def discard(box):
    next(button for button in box.buttons() if button.text() == "Discard").click()


def use_the_window(application):
    from stumpwise.gui.pages import PAGES
    from stumpwise.gui.shell.window import MainWindow

    window = next(each for each in application.topLevelWidgets() if isinstance(each, MainWindow))
    workspace = window.workspace

    def wait():
        QTest.qWait(200)
        while not (workspace.worker.idle and window.pages.ready):
            QTest.qWait(50)
        assert not {"refusal", "fault"} & workspace.messages.shown.keys(), workspace.messages.shown

    for table in [*(TABLES * 2)[:9], HERE / "risks.xlsx"]:
        window.documents.open(table)
        wait()
        assert Path(workspace.study.data.path) == table
    window.documents.open_sample(samples()[1])
    wait()
    window.train()
    wait()
    point = workspace.point
    workspace.files.save(PROJECT, lambda: None)
    workspace.files.export_model(MODEL)
    wait()
    window.documents.open(PROJECT)
    wait()
    assert workspace.point == point is not None
    for page in PAGES:
        window.pages.turn_to(page.name)
        wait()
        assert window.grab().save(str(HERE / f"{page.name}.png"))
    assert window.close()
    return 0


def the_icon_opens_a_project():
    subprocess.run([APP / "Stumpwise.exe", PROJECT], check=True)
    deadline, windows = time.monotonic() + 120, ctypes.windll.user32
    while not (window := windows.FindWindowW(None, f"{PROJECT.name} – Stumpwise")):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    windows.PostMessageW(window, 0x10, 0, 0)  # WM_CLOSE
    while windows.IsWindow(window):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    time.sleep(3)  # the uninstaller refuses while the process is still ending


assert command("train", TABLES[1], "--save", MODEL)["test"]["auc"] > 0.7
assert command("predict", MODEL, TABLES[1], "--out", HERE / "risks.xlsx")["rows"] > 100
QApplication.exec, QMessageBox.exec = use_the_window, discard
assert main() == 0
for ending in "html", "pdf", "docx":
    assert command("report", PROJECT, "--out", HERE / f"report.{ending}")["full"]
command("export", MODEL, "--out", HERE / "calculator.html")
the_icon_opens_a_project()
