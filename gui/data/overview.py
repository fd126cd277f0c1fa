"""The head of the page: the file, the outcome, and the next step."""

from pathlib import Path

from engine.language import tr
from engine.study import Reading
from gui.data.edits import with_reading
from gui.data.names import NameChoice
from gui.data.outcome import OutcomePicker
from gui.data.preparing.combine import CombineDialog
from gui.data.preparing.new_column import NewColumnDialog
from gui.data.profiles import Profiles
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.deliberate import on_deliberate_choice
from gui.widgets.layout import holder, row
from gui.widgets.panel import Panel
from gui.widgets.reading import ReadingDialog, reread
from gui.widgets.text import ElidedLabel, button, describe, label, set_look

_LOSABLE = ("columns", "filters", "derived", "combining", "dropped_rows", "untrained_rows")


class OverviewPanel(Panel):
    needs = Need.COHORT
    follows = Change.COHORT | Change.STUDY

    def __init__(self, workspace: Workspace, profiles: Profiles) -> None:
        super().__init__(workspace, tr("File"), tr("The open table, and what is to be predicted."))
        self._profiles = profiles
        self.name, self.shape = ElidedLabel(look="title"), label(look="muted")
        self.sheet = NameChoice(tr("Sheet"), tr("The workbook's sheet that is read."))
        self._sheets = holder(row(label(tr("Sheet")), self.sheet))
        self._sheets.setContentsMargins(MARGIN, 0, 0, 0)
        self.reading = button(tr("Import options…"), self._ask_reading, "link")
        describe(
            self.reading,
            tr("Import options"),
            tr("If the table looks wrong, see its raw cells and point at the header and the data."),
        )
        self.new_column = button(tr("New column…"), self._ask_new_column, "link")
        advice = tr("A threshold, bands, the time between two dates, or any formula.")
        describe(self.new_column, tr("New column"), advice)
        self.combine = button(tr("Combine rows…"), self._ask_combining, "link")
        describe(self.combine, tr("Combine rows"), tr("Make one row of each patient's visits."))
        self.undo = button(tr("Undo"), workspace.undo, "link")
        self.redo = button(tr("Redo"), workspace.redo, "link")
        self.outcome = OutcomePicker(workspace)
        self.confirm = button("", workspace.confirmation_wanted.emit)
        self.title.hide()
        self.header.insertLayout(0, row(self.name, self.shape, self._sheets, self.reading))
        self.header.addLayout(row(self.new_column, self.combine, self.undo, self.redo, gap=0))
        line = row(self.outcome, self.confirm)
        line.setStretch(0, 1)
        self.body.addLayout(line)
        on_deliberate_choice(self.sheet, self._set_sheet)

    def refresh(self, changes: Change) -> None:
        cohort, data = self.workspace.cohort, self.workspace.data
        assert cohort is not None
        table = cohort.table
        self.name.setText(Path(cohort.choices.path).name)
        shape = tr("{rows:,} rows, {columns:,} columns")
        if cohort.test_table is not None:
            shape = tr("{rows:,} rows, {columns:,} columns, and a test file")
        shape = shape.format(rows=table.visit_rows or len(table), columns=len(table.columns))
        if table.visit_rows:
            shape = tr("{count:,} patients from {rows}").format(count=len(table), rows=shape)
        self.shape.setText(shape)
        self._sheets.setVisible(len(table.sheets) > 1)
        self.sheet.show_names(list(table.sheets), table.reading.sheet if table.sheets else None)
        self.undo.setEnabled(self.workspace.can_undo)
        self.redo.setEnabled(self.workspace.can_redo)
        self.confirm.setText(
            tr("Choose the predictors…") if data.confirmed else tr("Confirm the outcome…")
        )
        self.confirm.setEnabled(cohort.choices.outcome is not None)
        set_look(self.confirm, "" if data.confirmed else "primary")

    def _set_sheet(self) -> None:
        cohort = self.workspace.cohort
        if cohort and self.sheet.currentText() != cohort.table.reading.sheet:
            self._read(Reading(sheet=self.sheet.currentText()))

    def _ask_new_column(self) -> None:
        NewColumnDialog(self, self.workspace, first=self._profiles.selected[0]).open()

    def _ask_combining(self) -> None:
        CombineDialog(self, self.workspace).open()

    def _ask_reading(self) -> None:
        if cohort := self.workspace.cohort:
            source, reading = cohort.sources[0], cohort.choices.reading
            ReadingDialog(self, self.workspace, source, reading, self._read).open()

    def _read(self, reading: Reading) -> None:
        data = self.workspace.data
        remedy = reread(self, self.workspace, data.choices.path, reading, self._read)
        before, after = data.choices, with_reading(data.choices, reading)
        lost = any(getattr(before, one) != getattr(after, one) for one in _LOSABLE)
        data.change(after, self._tell_of_loss if lost else None, remedy)

    def _tell_of_loss(self) -> None:
        text = tr("Some choices start afresh with these import options. Undo restores them.")
        self.workspace.messages.show("afresh", text)
