"""Exporting the report of the model on show, by itself or in a folder with everything else."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QWidget

from engine.evaluation.breakdown import reportable_columns
from engine.evaluation.predictions import Predictions
from engine.language import tr
from engine.links import file_name
from engine.progress import Progress
from gui.state.workspace import Workspace
from gui.theme import MARGIN, TIGHT
from gui.widgets.dialogs import FileKinds, ask_new_folder, ask_save_path
from gui.widgets.fields import Choice
from gui.widgets.layout import card, column, row
from gui.widgets.text import button, describe, label, literal


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, everything: bool) -> None:
        from engine.export.report import ALWAYS, section_titles  # not at launch

        super().__init__(parent)
        self._workspace, self._everything = workspace, everything
        self.setWindowTitle(tr("Export everything") if everything else tr("Export the report"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sections = {key: QCheckBox(literal(title)) for key, title in section_titles().items()}
        for box in self.sections.values():
            box.setChecked(True)
        self.sections[ALWAYS].setEnabled(False)
        self.subgroups = QListWidget()
        describe(self.subgroups, tr("Subgroups"), tr("Each ticked column gets a table."))
        self.sections["subgroups"].toggled.connect(self.subgroups.setEnabled)
        self._kinds: FileKinds = {
            tr("Word document"): ("docx",),
            tr("PDF document"): ("pdf",),
            tr("Web page"): ("html", "htm"),
        }
        self.kind = Choice({title: title for title in self._kinds})
        describe(self.kind, tr("Format"))
        self.save = button(tr("Save…"), self._save, "primary")
        self.save.setDefault(True)
        about = tr("A section with nothing to say is left out. The report holds no patient's row.")
        if everything:
            about = tr(
                "One new folder gets the report as Word, PDF and web page, each figure, the tables "
                "as a workbook, the points card and the model. None holds a patient's row."
            )
        cards = row(
            card(label(tr("Sections"), "title"), column(*self.sections.values(), gap=TIGHT)),
            card(label(tr("Subgroups by"), "title"), self.subgroups),
        )
        buttons = row(self.kind, None, button(tr("Cancel"), self.reject), self.save)
        self.setLayout(column(cards, label(about, "muted", wrap=True), buttons, margin=MARGIN))
        self.kind.setVisible(not everything)
        self.kind.setMinimumContentsLength(14)
        self._offered = False
        if workspace.result and (rows := workspace.result.predictions):
            workspace.worker.submit(ReportDialog, lambda _progress: _columns(rows), self._offer)
        self.finished.connect(lambda: workspace.worker.cancel(ReportDialog))

    def _offer(self, labels: dict[str, str]) -> None:
        self._offered, states = True, Qt.CheckState
        for name, title in labels.items():
            item = QListWidgetItem(title, self.subgroups)
            item.setData(Qt.ItemDataRole.UserRole, name)
            chosen = name in self._workspace.project.subgroups
            item.setCheckState(states.Checked if chosen else states.Unchecked)

    def _save(self) -> None:
        workspace, files = self._workspace, self._workspace.files
        name = Path(files.title).stem
        if self._everything:
            path = ask_new_folder(self, self.windowTitle(), tr("{name} paper").format(name=name))
        else:
            kinds = {self.kind.value(): self._kinds[self.kind.value()]} | self._kinds
            name = tr("{name} report").format(name=name)
            path = ask_save_path(self, self.windowTitle(), name, kinds)
        if path is None:
            return
        if self._offered:
            items = map(self.subgroups.item, range(self.subgroups.count()))
            ticked = (one for one in items if one.checkState() == Qt.CheckState.Checked)
            columns = tuple(one.data(Qt.ItemDataRole.UserRole) for one in ticked)
            workspace.apply(workspace.project.with_subgroups(columns))
        wanted = [key for key, box in self.sections.items() if box.isChecked()]
        project, everything = workspace.project, self._everything
        unchanged = files.model_path and not (files.unsaved or files.path)
        model_name = file_name(files.model_path) if files.model_path and unchanged else None

        def write(progress: Progress) -> None:
            from engine.export.everything import export_everything
            from engine.export.material import Material, subgroups_of
            from engine.export.report import make_report
            from engine.export.writers import write_document

            result = project.result()
            assert result is not None
            material = Material(
                result, project, model_name, subgroups_of(project, result), progress
            )
            if everything:
                export_everything(material, path, wanted)
            else:
                write_document(make_report(material, wanted), path, progress)

        workspace.export(path, write)
        self.accept()


def _columns(rows: Predictions) -> dict[str, str]:
    return {name: rows.dataset.table.column(name).label for name in reportable_columns(rows)}


def export_report(parent: QWidget, workspace: Workspace, everything: bool = False) -> None:
    ReportDialog(parent, workspace, everything).open()
