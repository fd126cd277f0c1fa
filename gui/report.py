"""The Report command: a report of the model as it is on show."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.links import file_name
from engine.progress import Progress
from gui.state.workspace import Workspace
from gui.widgets.dialogs import FileKinds, ask_save_path


def save_report(parent: QWidget, workspace: Workspace) -> None:
    kinds: FileKinds = {
        tr("Word document"): ("docx",),
        tr("Web page"): ("html", "htm"),
        tr("PDF document"): ("pdf",),
    }
    files = workspace.files
    name = tr("{name} report").format(name=Path(files.title).stem)
    path = ask_save_path(parent, tr("Export the report"), name, kinds)
    if path is None:
        return
    project = workspace.project
    model_name = (
        file_name(files.model_path)
        if files.model_path and not (files.unsaved or files.path)
        else None
    )

    def write(progress: Progress) -> None:
        from engine.export.material import Material
        from engine.export.report import make_report
        from engine.export.writers import write_document

        result = project.result()
        assert result is not None
        write_document(
            make_report(Material(result, project, model_name, (), progress)), path, progress
        )

    workspace.export(path, write)
