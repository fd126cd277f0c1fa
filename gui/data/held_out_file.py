"""Adding a test file, from the page, the menu or a drop."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.study import Reading
from gui.state.workspace import Workspace
from gui.widgets.dialogs import ask_open_path, table_kinds
from gui.widgets.reading import reread


def choose_test_file(parent: QWidget, workspace: Workspace) -> None:
    if path := ask_open_path(parent, tr("Open a test file"), table_kinds()):
        open_test_file(parent, workspace, str(path), Reading())


def open_test_file(parent: QWidget, workspace: Workspace, path: str, reading: Reading) -> None:
    again = partial(open_test_file, parent, workspace, path)
    choices = replace(workspace.data.choices, test_path=path, test_reading=reading)
    workspace.data.change(choices, remedy=reread(parent, workspace, path, reading, again))
