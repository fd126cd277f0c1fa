"""The same figures within each level of a column."""

from PySide6.QtWidgets import QComboBox

from engine.evaluation.breakdown import Part, subgroup_columns, subgroup_parts
from engine.evaluation.figure import Figure
from engine.language import tr
from engine.tables.table import Table
from gui.decision.base import PENDING, DecisionPanel, on_show
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.layout import row
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, describe, label


class SubgroupsPanel(DecisionPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The figures within each level of a column, all at the same cut-off.")
        super().__init__(workspace, tr("Subgroups"), explanation)
        self._offered_for: Table | None = None
        self.column = QComboBox()
        self.column.setFixedWidth(180)
        self.column.activated.connect(lambda: self.redraw())
        describe(self.column, tr("Subgroup column"), tr("Any category, ignored ones included."))
        self.note = ElidedLabel(look="muted")
        self.table = LazyTable(workspace, tr("Subgroups"))
        self.body.setSpacing(0)
        self.body.addLayout(row(label(tr("By")), self.column, self.note, None))
        self.body.addWidget(self.table, 1)

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        self.table.set_rows(0, self.table.cells.fields)
        self.note.setText(PENDING)
        table, name = assessment.judged.dataset.table, self.column.currentText()
        if table is not self._offered_for:
            self.compute(
                lambda _progress: subgroup_columns(assessment.judged),
                lambda names: self._offer(table, names),
            )
        elif not self.column.count():
            self.note.setText(tr("Make a column a category on the Data page first."))
        else:
            self.compute_when_settled(
                lambda progress: subgroup_parts(assessment, point.pinned, name, progress),
                self._show,
            )

    def _offer(self, table: Table, names: list[str]) -> None:
        chosen, self._offered_for = self.column.currentText(), table
        self.column.clear()
        self.column.addItems(names)
        self.column.setCurrentIndex(names.index(chosen) if chosen in names else 0)
        self.redraw()

    def _show(self, parts: list[Part]) -> None:
        def field(sample: Figure) -> Field:
            figures = [part.figure(sample.key) for part in parts]
            texts = [figure.text if figure else "" for figure in figures]
            # Set to the left, so that a column that is only partly in view shows its name.
            return Field(sample.name, texts.__getitem__, explanation=sample.explanation)

        sizes = [
            tr("{events:,} of {rows:,}").format(events=part.events, rows=part.rows)
            for part in parts
        ]
        self.note.setText(tr("with 95 % intervals"))
        fields = [
            Field(self.column.currentText(), lambda place: parts[place].name),
            Field(tr("Events"), sizes.__getitem__, True, tr("Few events make wide intervals.")),
            *map(field, parts[0].figures),
        ]
        self.table.set_rows(len(parts), fields)
