"""The same metrics within each level of a column."""

from PySide6.QtWidgets import QCheckBox, QComboBox

from engine.evaluation.breakdown import Breakdown, names_patients, subgroup_columns, subgroup_parts
from engine.language import tr
from engine.tables.table import Table
from gui.decision.base import PENDING, DecisionPanel, on_show
from gui.decision.breakdown import metric_field
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.layout import row
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, describe, label


class SubgroupsPanel(DecisionPanel):
    follows = Change.RESULT | Change.POINT | Change.COMPARISON

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The metrics within each level of a column, all at the same cut-off.")
        super().__init__(workspace, tr("Subgroups"), explanation)
        self._offered_for: Table | None = None
        self.column = QComboBox()
        self.column.setFixedWidth(180)
        self.column.activated.connect(lambda: self.redraw())
        describe(self.column, tr("Subgroup column"), tr("Any category, ignored ones included."))
        self.note = ElidedLabel(look="muted")
        self.table = LazyTable(workspace, tr("Subgroups"))
        self.reported = QCheckBox(tr("In the report"))
        describe(self.reported, self.reported.text(), tr("The report gets a table of these."))
        self.reported.clicked.connect(self._report)
        self.body.setSpacing(0)
        self.body.addLayout(row(label(tr("By")), self.column, self.reported, self.note, None))
        self.body.addWidget(self.table, 1)

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        self.table.set_rows(0, self.table.cells.fields)
        self.note.setText(PENDING)
        table, name = assessment.predictions.dataset.table, self.column.currentData()
        self.reported.setChecked(name in self.workspace.project.subgroups)
        self.reported.setEnabled(bool(name) and not names_patients(assessment.predictions, name))
        if table is not self._offered_for:
            self.compute(
                lambda _progress: subgroup_columns(assessment.predictions),
                lambda names: self._offer(table, names),
            )
        elif not self.column.count():
            self.note.setText(tr("Make a column a category on the Data page first."))
        else:
            self.compute_when_settled(
                lambda progress: subgroup_parts(assessment, point, name, progress),
                self._show,
            )

    def _report(self, wanted: bool) -> None:
        project, name = self.workspace.project, self.column.currentText()
        others = tuple(one for one in project.subgroups if one != name)
        self.workspace.apply(project.with_subgroups((*others, name) if wanted else others))

    def _offer(self, table: Table, names: list[str]) -> None:
        chosen, self._offered_for = self.column.currentData(), table
        self.column.clear()
        labels = {column.name: column.label for column in table.columns}
        for name in names:
            self.column.addItem(labels[name], name)
        self.column.setCurrentIndex(names.index(chosen) if chosen in names else 0)
        self.redraw()

    def _show(self, parts: list[Breakdown]) -> None:
        result = self.workspace.result
        assert result is not None
        sizes = [
            tr("{events:,} of {rows:,}").format(events=part.events, rows=part.rows)
            for part in parts
        ]
        self.note.setText(tr("with 95% CIs"))
        fields = [
            Field(self.column.currentText(), lambda place: parts[place].name),
            Field(tr("Events"), sizes.__getitem__, True, tr("Few events make wide intervals.")),
            *(metric_field(parts, key, result, intervals=True) for key in parts[0].metrics),
        ]
        self.table.set_rows(len(parts), fields)
