"""The test file: a second table, on which the model is validated."""

from functools import partial
from pathlib import Path

from engine.language import tr
from engine.study import Reading
from gui.data.held_out_file import choose_test_file, open_test_file
from gui.data.rows import CellsTable, table_fields
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.layout import column, holder, row
from gui.widgets.panel import Panel
from gui.widgets.reading import ReadingDialog
from gui.widgets.table import Field
from gui.widgets.text import ElidedLabel, button, label


class HeldOutPanel(Panel):
    needs = Need.COHORT
    follows = Change.COHORT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Test file"), tr("A second table that validates the model."))
        self.add = button(tr("Add a test file…"), lambda: choose_test_file(self, workspace))
        self.reading = button(tr("Import options…"), self._ask_reading, "link")
        self.remove = button(tr("Remove"), self._remove, "link")
        self.name, self.size_text = ElidedLabel(look="title"), label(look="muted")
        self.table = CellsTable(workspace, tr("Test file"))
        advice = (
            tr("A test file is optional: rows held back from this table can validate the model."),
            tr("To validate it on other cases, add a file with the same column names."),
        )
        lines = [row(None, label(line, "muted"), None) for line in advice]
        self._absent = holder(column(None, *lines, row(None, self.add, None), None))
        heading = row(self.name, self.size_text, None, self.reading, self.remove)
        self._present = holder(column(heading, self.table))
        self.body.addWidget(self._absent)
        self.body.addWidget(self._present)

    def refresh(self, changes: Change) -> None:
        cohort = self.workspace.cohort
        assert cohort is not None
        table, test = cohort.test_table, cohort.test
        self._absent.setVisible(table is None)
        self._present.setVisible(table is not None)
        if table is None:
            return
        self.name.setText(Path(cohort.choices.test_path or "").name)
        size = tr("{used:,} of {rows:,} rows are used")
        self.size_text.setText(size.format(used=len(test) if test else 0, rows=len(table)))

        def work(_progress: object) -> list[Field]:
            used = {name for name, one in cohort.roles.items() if one.role != "ignored"}
            return table_fields(table, test, set(table.names) - used)

        self.compute(work, lambda fields: self.table.show_table(table, fields))

    def _ask_reading(self) -> None:
        cohort = self.workspace.cohort
        if cohort and (path := cohort.choices.test_path):
            apply = partial(open_test_file, self, self.workspace, path)
            source, reading = cohort.sources[-1], cohort.choices.test_reading
            ReadingDialog(self, self.workspace, source, reading, apply).open()

    def _remove(self) -> None:
        self.workspace.data.edit(test_path=None, test_reading=Reading())
