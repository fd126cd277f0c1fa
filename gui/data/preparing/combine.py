"""The dialog that makes one row of each patient's several."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QListWidget, QTableView, QWidget

from engine.language import tr
from engine.present.preparation import combined_text, summary_names
from engine.progress import Progress
from engine.study import Combining, VisitSummary
from engine.tables.cohort import open_cohort
from engine.tables.guards.roles import with_role
from gui.data.names import ColumnChoiceBox
from gui.data.preparing.dialog import PreviewDialog
from gui.data.preparing.edits import with_combining
from gui.data.preparing.grid import selected_rows
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.fields import Choice, Form
from gui.widgets.layout import card, column, holder, row
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import button, describe, label, set_look

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort

SIZE = QSize(860, 480)


class CombineDialog(PreviewDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, tr("One row for each patient"), SIZE)
        assert workspace.cohort is not None
        self._cohort = workspace.cohort
        held = self._cohort.choices.combining
        self._summaries: dict[str, VisitSummary] = dict(held.summaries) if held else {}
        self._ready: Combining | None = None
        self._add_controls(held)
        self._arrange()
        self._update()

    def _add_controls(self, held: Combining | None) -> None:
        columns = self._cohort.table.as_read.columns
        group = next(iter(with_role(self._cohort.roles, "group")), None)
        self.patient, self.order = ColumnChoiceBox(tr("Patient")), ColumnChoiceBox(tr("Visit"))
        self.patient.show_columns(columns, held.patient if held else group)
        self.order.show_columns(
            columns, held.order if held else None, last=tr("The order of the file")
        )
        if held and held.file_order:
            self.order.setCurrentIndex(len(columns))
        self.visits = QListWidget()
        self.visits.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        describe(self.visits, tr("Visits, the first at the top"))
        self.visits.addItems(held.visits if held else ())
        self.earlier = button(tr("Earlier"), lambda: self._move(-1))
        self.later = button(tr("Later"), lambda: self._move(1))
        self.columns = LazyTable(self._workspace, tr("Predictors"))
        self.columns.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.how = Choice(summary_names())
        self.summary = label(wrap=True)
        self.separate = button(tr("Keep every row"), lambda: self._apply(None))
        self.combine = button(tr("Combine"), lambda: self._apply(self._ready), "primary")
        self.patient.activated.connect(self._update)
        self.order.activated.connect(self._reorder)
        self.visits.model().rowsMoved.connect(lambda: self._update())
        self.how.activated.connect(self._summarise)
        self.columns.selectionModel().selectionChanged.connect(lambda: self._show_how())

    def _arrange(self) -> None:
        who, how = Form(), Form()
        who.add(tr("Patient"), self.patient, tr("Rows that share its value become one."))
        who.add(tr("Visit or date"), self.order, tr("It says which of the rows comes first."))
        how.add(tr("Selected columns come from"), self.how, "")
        caption = label(self.visits.accessibleName(), "muted")
        self._named = holder(column(caption, self.visits, row(self.earlier, self.later, None)))
        advice = tr(
            "Predictors come from the first visit, where a blank stays blank, since later visits "
            "may follow the outcome. Any other summary uses only the visits before the event."
        )
        left = column(who)
        left.addWidget(self._named, 100)
        left.addStretch(1)
        right = card(label(advice, "muted", wrap=True), self.columns, how)
        top = row()
        top.addWidget(card(left), 1)
        top.addWidget(right, 1)
        buttons = row(self.separate, None, button(tr("Cancel"), self.reject), self.combine)
        self.setLayout(column(top, self.summary, buttons, margin=MARGIN))
        self.separate.setVisible(self._cohort.choices.combining is not None)
        self.combine.setDefault(True)

    def _reorder(self) -> None:
        self.visits.clear()
        self._update()

    def _move(self, step: int) -> None:
        at = self.visits.currentRow()
        if at >= 0 and 0 <= at + step < self.visits.count():
            self.visits.insertItem(at + step, self.visits.takeItem(at))
            self.visits.setCurrentRow(at + step)
            self._update()

    def _list_columns(self, unusable: set[str | None]) -> None:
        roles, names, summaries = self._cohort.roles, summary_names(), self._summaries
        unusable |= {name for name, one in roles.items() if one.role == "outcome"}
        listed = self._listed = [
            one
            for one in self._cohort.table.columns
            if one.name not in unusable and one.kind != "text"
        ]
        fields = [
            Field(tr("Column"), lambda at: listed[at].heading, stretch=True),
            Field(tr("Comes from"), lambda at: names[summaries.get(listed[at].name)]),
        ]
        self.columns.set_rows(len(listed), fields)
        self._show_how()

    def _show_how(self) -> None:
        rows = selected_rows(self.columns)
        self.how.setEnabled(bool(rows))
        self.how.set_value(self._summaries.get(self._listed[rows[0]].name) if rows else None)

    def _summarise(self) -> None:
        for at in selected_rows(self.columns):
            self._summaries.pop(self._listed[at].name, None)
            if how := self.how.value():
                self._summaries[self._listed[at].name] = how
        self._update()

    def _update(self) -> None:
        patient, order = (
            box.chosen.name if box.chosen else None for box in (self.patient, self.order)
        )
        cohort = self._cohort
        self._workspace.worker.cancel(id(self))
        self.combine.setEnabled(False)
        self._named.setVisible(self.visits.count() > 0)
        self._list_columns({patient, order})
        if patient is None:
            self._say(tr("Choose the column that names the patient."), "muted")
            return
        wanted = Combining(
            patient,
            order,
            file_order=order is None and self.order.currentIndex() >= 0,
            visits=tuple(self.visits.item(at).text() for at in range(self.visits.count())),
            summaries={
                one.name: how for one in self._listed if (how := self._summaries.get(one.name))
            },
        )
        choices = with_combining(self._workspace.data.choices, wanted)

        def work(progress: Progress) -> "Cohort":
            return open_cohort(choices, progress, cohort)

        self._say(tr("Combining…"), "muted")
        self._workspace.worker.submit(id(self), work, self._show, refused=self._refused)

    def _show(self, cohort: "Cohort") -> None:
        found = self._ready = cohort.choices.combining
        assert found is not None
        if found.order and self.order.chosen is None:
            self.order.setCurrentIndex(self.order.names.index(found.order))
        if not self.visits.count():
            self.visits.addItems(found.visits)
        self._named.setVisible(bool(found.visits))
        self._list_columns({found.patient, found.order})
        self._say(combined_text(cohort), "")
        self.combine.setEnabled(True)

    def _refused(self, cause: str) -> None:
        order = self.order.chosen
        if order and order.kind == "category" and not self.visits.count():
            self.visits.addItems(order.levels)  # for the user to put in order
            self._update()
        else:
            self._say(cause, "error")

    def _say(self, text: str, look: str) -> None:
        self.summary.setText(text)
        set_look(self.summary, look)

    def _apply(self, combining: Combining | None) -> None:
        data = self._workspace.data
        self.accept()
        data.change(with_combining(data.choices, combining))
