"""Adding a cohort of new patients, from the page, the menu or a drop."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.study import Reading
from gui.state.workspace import Workspace
from gui.widgets.dialogs import ask_open_path, table_kinds
from gui.widgets.reading import reread


def choose_cohort(parent: QWidget, workspace: Workspace) -> None:
    if path := ask_open_path(parent, tr("Add a cohort of new patients"), table_kinds()):
        add_cohort(parent, workspace, path, Reading())


def add_cohort(parent: QWidget, workspace: Workspace, path: Path, reading: Reading) -> None:
    if workspace.result is not None:
        again = partial(add_cohort, parent, workspace, path)
        workspace.checkups.add(path, reading, reread(parent, workspace, str(path), reading, again))
