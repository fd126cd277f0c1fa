"""The same figures within each level of a column."""

from PySide6.QtWidgets import QComboBox

from engine.evaluation.breakdown import Part, subgroup_columns, subgroup_parts
from engine.language import tr
from engine.tables.table import Table
from gui.decision.base import PENDING, DecisionPanel, on_show
from gui.decision.figure_table import FigureTable
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.layout import row
from gui.widgets.table import Field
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
        self.table = FigureTable(workspace, tr("Subgroups"))
        self.body.setSpacing(0)
        self.body.addLayout(row(label(tr("By")), self.column, self.note, None))
        self.body.addWidget(self.table, 1)

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        self.table.show_figures((), (), ())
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
        def field(part: Part) -> Field:
            size = tr("{events:,} of {rows:,}").format(events=part.events, rows=part.rows)
            return Field(part.name, [size, *(each.text for each in part.figures)].__getitem__, True)

        figures = parts[0].figures
        self.note.setText(tr("with 95 % intervals"))
        self.table.show_figures(
            [tr("Events"), *(figure.name for figure in figures)],
            [tr("Few events make wide intervals."), *(figure.explanation for figure in figures)],
            [field(part) for part in parts],
        )
