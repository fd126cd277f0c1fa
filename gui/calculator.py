"""The command that exports the model on show as a calculator."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.export.model import as_saved
from engine.language import tr
from engine.progress import Progress
from gui.state.workspace import Workspace
from gui.widgets.dialogs import ask_save_path


def save_calculator(parent: QWidget, workspace: Workspace) -> None:
    name = tr("{name} calculator").format(name=Path(workspace.files.title).stem)
    title = tr("Export the calculator. It holds no patient")
    if (path := ask_save_path(parent, title, name, {tr("Web page"): ("html", "htm")})) is None:
        return
    project = workspace.project

    def write(progress: Progress) -> None:
        from engine.export.calculator import write_calculator
        from engine.project_validation import shown_on_cohorts

        result = project.result()
        assert result is not None
        write_calculator(as_saved(result), path, shown_on_cohorts(project, progress))

    workspace.export(path, write)
