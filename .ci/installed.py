"""The main job on an installed Stumpwise: by its command, then in its window."""

import json
import subprocess
import sys
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from stumpwise.engine.samples import samples
from stumpwise.main import main


def command(*arguments):
    program = Path(sys.executable).with_name("stumpwise")
    return json.loads(subprocess.check_output([program, *arguments, "--json"]))


def use_the_window(application):
    from gui.pages import PAGES
    from gui.shell.window import MainWindow

    window = next(each for each in application.topLevelWidgets() if isinstance(each, MainWindow))
    for page in ("home", *(page.name for page in PAGES)):
        window.pages.turn_to(page)
        while not window.workspace.worker.idle:
            QTest.qWait(20)
    assert not window.workspace.messages.shown, window.workspace.messages.shown
    assert window.workspace.point is not None
    assert window.close()
    return 0


assert all(Path(sample.study.data.path).is_file() for sample in samples())
horses = next(sample for sample in samples() if "colic" in sample.title).study.data.path
assert command("train", horses, "--save", "horses.stumpwise")["test"]["auc"] > 0.7
assert command("predict", "horses.stumpwise", horses, "--out", "risks.csv")["rows"] > 250
assert command("report", "horses.stumpwise", "--out", "report.pdf")["full"]
QApplication.exec = use_the_window
sys.argv[1:] = ["horses.stumpwise"]
assert main() == 0
assert sys.modules["engine.errors"] is sys.modules["stumpwise.engine.errors"]

# In a process of its own, since this one has loaded Qt.
LIBRARY = """
import sys
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from stumpwise import StumpwiseClassifier

grid = {"stumpwiseclassifier__rounds": [1, 40]}
search = GridSearchCV(make_pipeline(StumpwiseClassifier()), grid, cv=3, n_jobs=2)
assert search.fit(*load_breast_cancer(return_X_y=True)).best_score_ > 0.9
assert not {"PySide6", "engine"} & sys.modules.keys()
"""
subprocess.run([sys.executable, "-c", LIBRARY], check=True)
print("The installed program did the main job.")
