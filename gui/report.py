"""The Report command: a report of the model as it is on show."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.progress import Progress
from gui.state.workspace import Workspace
from gui.widgets.dialogs import FileKinds, ask_save_path


def can_report(workspace: Workspace) -> bool:
    return workspace.view is not None and not workspace.training.running


def save_report(parent: QWidget, workspace: Workspace) -> None:
    kinds: FileKinds = {tr("Web page"): ("html", "htm"), tr("PDF document"): ("pdf",)}
    file = workspace.model_file
    name = tr("{name} report").format(name=Path(file.title).stem)
    path = ask_save_path(parent, tr("Save report"), name, kinds)
    view = workspace.view
    if path is None or view is None:
        return
    run, number, study = workspace.run, workspace.round, workspace.study
    opened, cutoff = file.opened_as_it_stands(), workspace.viewer.cutoff
    external = view.judged if view.external else None
    model_name = file.path.name if file.path and not file.unsaved else None

    def write(progress: Progress) -> None:
        from engine.report.html import write_html
        from engine.report.report import make_report
        from engine.report.subject import Subject
        from engine.training.saving import as_saved
        from gui.report_pdf import write_pdf

        saved = as_saved(run, number, study) if run else opened
        assert saved is not None
        if external:
            saved = replace(saved, cutoff=cutoff)
        report = make_report(Subject(saved, run, external, model_name), progress)
        progress("", 1)
        (write_pdf if path.suffix.lower() == ".pdf" else write_html)(report, path)

    news = tr("Saved the report of round {number:,} as {name}")
    rounds = len(run.model_at(number).rounds) if run else view.round
    workspace.export(path, write, news=news.format(number=rounds, name=path))
