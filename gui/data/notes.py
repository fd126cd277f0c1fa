"""Whatever was skipped, merged, reinterpreted or left out."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from engine.language import tr
from engine.tables.table import listed
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.panel import Panel

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort


class NotesPanel(Panel):
    needs = Need.COHORT
    follows = Change.COHORT

    def __init__(self, workspace: Workspace) -> None:
        advice = tr("Whatever was skipped, merged, reinterpreted or left out, with counts.")
        super().__init__(workspace, tr("Notes"), advice)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.text.setStyleSheet("border: none")
        self.text.document().setDocumentMargin(0)
        self.text.setMinimumHeight(self.fontMetrics().height())
        self.text.setAccessibleName(tr("Notes"))
        self.body.addWidget(self.text)

    def refresh(self, changes: Change) -> None:
        assert self.workspace.cohort is not None
        notes = [*_about_columns(self.workspace.cohort), *self.workspace.cohort.notes]
        self.title.setText(tr("Notes ({count})").format(count=len(notes)) if notes else tr("Notes"))
        nothing = tr("Every cell was read as it stands.")
        self.text.setPlainText("\n".join(f"•  {note}" for note in notes) or nothing)


def _about_columns(cohort: "Cohort") -> list[str]:
    ignored = [
        name for name, one in cohort.roles.items() if one.role == "ignored" and not one.gives_time
    ]
    found = (
        (tr("Suspect predictors, perhaps known only afterwards: {names}."), cohort.suspects),
        (tr("Ignored columns: {names}. The Columns tab says why."), ignored),
    )
    labels = {column.name: column.label for column in cohort.table.columns}
    return [
        sentence.format(names=listed([labels[name] for name in names], 6))
        for sentence, names in found
        if names
    ]
