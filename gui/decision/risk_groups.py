"""Risk groups: their boundaries are dragged over the spread of the risks, or typed."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QLineEdit

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.risk_groups import even_boundaries, group_names, group_outcomes
from engine.language import tr
from engine.names import MAX_LABEL_LENGTH
from engine.present.charts import Series
from engine.present.risk_groups import (
    boundary_marks,
    group_notes,
    group_table,
    group_text,
    groups_chart,
)
from engine.progress import Progress
from engine.study import MAX_RISK_GROUPS, RiskGroups
from gui.decision.base import on_show
from gui.decision.chart import ChartPanel
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import TIGHT
from gui.widgets.deliberate import ignore_wheel, on_deliberate_choice
from gui.widgets.fields import Choice, Number
from gui.widgets.layout import column, row
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import describe, label

_NAME_WIDTH, _RISK_WIDTH = 130, 90  # pixels
_STEPS = 100  # along the axis, at which a dragged boundary can rest


class RiskGroupsPanel(ChartPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Named ranges of risk, beside the one cut-off. Drag a boundary, or type it. The groups "
            "are saved with the model, and show on the card, the case form and scored files."
        )
        super().__init__(workspace, tr("Risk groups"), explanation)
        counts = {n: tr("{count} groups").format(count=n) for n in range(2, MAX_RISK_GROUPS + 1)}
        self.count = Choice({0: tr("No groups")} | counts)
        self.count.setMinimumWidth(_NAME_WIDTH + TIGHT + _RISK_WIDTH)
        describe(self.count, tr("Number of risk groups"), tr("They start at about equal sizes."))
        on_deliberate_choice(self.count, self._set_count)
        self.names = [QLineEdit(maxLength=MAX_LABEL_LENGTH) for _ in range(MAX_RISK_GROUPS)]
        self.starts = [Number(1e-4, 100 - 1e-4, decimals=4) for _ in self.names[1:]]
        self.table = LazyTable(workspace, tr("Risk groups' outcomes"))
        self.note = label(look="muted", wrap=True)
        self.body.removeWidget(self.plot)
        top = row(column(self.count, self._fields(), None))
        top.insertWidget(0, self.plot, 1)
        self.body.addLayout(top, 1)
        self.body.addWidget(self.table)
        self.body.addWidget(self.note)
        self.plot.draggable = ("boundary",)
        self.plot.picked.connect(lambda x, _y: self._drag(x))

    def _fields(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(TIGHT)
        for at, name in enumerate(self.names):
            describe(name, tr("Name of group {number}").format(number=at + 1))
            name.setFixedWidth(_NAME_WIDTH)
            name.editingFinished.connect(self._rename)
            grid.addWidget(name, at, 0)
        for at, start in enumerate(self.starts):
            title = tr("Lowest risk of group {number}").format(number=at + 2)
            describe(start, title, tr("The group starts at this risk."))
            start.setSuffix(" %")
            start.setFixedWidth(_RISK_WIDTH)
            start.valueChanged.connect(partial(self._type, at))
            grid.addWidget(start, at + 1, 1)
        ignore_wheel(*self.starts)
        return grid

    @property
    def _groups(self) -> RiskGroups:
        return self.workspace.study.operating.risk_groups

    def draw(self, assessment: Assessment, point: Point) -> None:
        self.show_chart(groups_chart(assessment, point.operating))

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        if max(self._groups.boundaries, default=0) >= self.plot.chart.x_range[1]:
            self.draw(assessment, point)
        return boundary_marks(self._groups)

    def read_out(self, x: float, y: float) -> str | None:
        return group_text(x, self._groups)

    def refresh(self, changes: Change) -> None:
        super().refresh(changes)
        self._fill_fields()
        (assessment, point), groups = on_show(self.workspace), self._groups
        self.table.setVisible(bool(groups.boundaries))
        if not groups.boundaries:
            self.workspace.worker.cancel(id(self))
            self.note.setText(tr("Choose a number of groups, then drag their boundaries."))
            return

        def work(_progress: Progress) -> tuple[dict[str, list[str]], str]:
            outcomes, rows = group_outcomes(assessment, point.operating), assessment.predictions
            basis = tr("On {rows}.").format(rows=rows.description)
            notes = group_notes(rows, point.operating, outcomes)
            return group_table(groups, outcomes), f"{basis} {notes}".strip()

        self.compute(work, lambda found: self._show(*found))

    def _show(self, table: dict[str, list[str]], note: str) -> None:
        fields = [
            Field(title, cells.__getitem__, numeric=place > 1)
            for place, (title, cells) in enumerate(table.items())
        ]
        count = len(next(iter(table.values())))
        self.table.set_rows(count, fields)
        rows = count * self.table.verticalHeader().defaultSectionSize()
        self.table.setFixedHeight(self.table.horizontalHeader().sizeHint().height() + rows + TIGHT)
        self.note.setText(note)

    def _fill_fields(self) -> None:
        groups = self._groups
        usual = group_names(replace(groups, names=()))
        self.count.set_value(len(usual))
        for at, name in enumerate(self.names):
            name.setVisible(at < len(usual))
            if at < len(usual):
                name.setPlaceholderText(usual[at])
                name.setText(groups.names[at] if groups.names else "")
        for at, start in enumerate(self.starts):
            start.setVisible(at < len(groups.boundaries))
            if at < len(groups.boundaries):
                with QSignalBlocker(start):
                    start.setValue(100 * groups.boundaries[at])

    def _set_count(self) -> None:
        if (count := self.count.value()) != len(group_names(self._groups)):
            assessment, point = on_show(self.workspace)
            self._set(even_boundaries(assessment, point.operating, count), ())

    def _drag(self, x: float) -> None:
        """The nearest boundary moves, so none passes another."""
        if edges := self._groups.boundaries:
            step = self.plot.chart.x_range[1] / _STEPS
            risk = round(min(max(round(x / step), 1), _STEPS - 1) * step, 6)
            if risk not in edges:
                self._move(min(range(len(edges)), key=lambda at: abs(edges[at] - risk)), risk)

    def _type(self, at: int, percent: float) -> None:
        self._move(at, round(percent / 100, 6))

    def _move(self, at: int, risk: float) -> None:
        edges = self._groups.boundaries
        self._set(tuple(sorted((*edges[:at], risk, *edges[at + 1 :]))), self._groups.names)

    def _rename(self) -> None:
        if any(name.isModified() for name in self.names):
            count = len(group_names(self._groups))
            names = tuple(name.text().strip() for name in self.names[:count])
            self._set(self._groups.boundaries, names if any(names) else ())

    def _set(self, boundaries: tuple[float, ...], names: tuple[str, ...]) -> None:
        try:
            groups = RiskGroups(boundaries, names)
        except ValueError:
            groups = None
        if groups is None or len(set(shown := group_names(groups))) < len(shown):
            text = tr("Two groups cannot share a name or a boundary, so the earlier one stays.")
            self.workspace.messages.refuse(text)
            self._fill_fields()
        else:
            self.workspace.set_operating(risk_groups=groups)
