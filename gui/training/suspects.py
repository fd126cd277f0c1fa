"""The rows that boosting keeps getting wrong, and leaving them out of training."""

from collections.abc import Iterable

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from engine.language import tr
from engine.present.formats import percent_text
from engine.teaching.lesson import lesson_of
from engine.teaching.margins import Suspects, suspects, untrained_text
from engine.training.run import Run
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.training.base import TrainingPanel
from gui.training.weights import number_column
from gui.widgets.layout import row
from gui.widgets.rows import RowsTable
from gui.widgets.table import Field
from gui.widgets.text import button, describe, label

TICK_COLUMN = 2


class TickedRows(RowsTable):
    """A click on a row's box, or the space bar, ticks the row in place of opening it."""

    ticked = Signal(int)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        cell = self.indexAt(event.position().toPoint())
        if cell.column() == TICK_COLUMN and event.button() == Qt.MouseButton.LeftButton:
            self.ticked.emit(cell.row())
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.ticked.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)


class SuspectsPanel(TrainingPanel):
    needs = Need.RUN
    follows = Change.RESULT | Change.RUN | Change.STUDY

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Training rows that the vote got wrong after most of the rounds so far, and that look "
            "less like their own class than an average row does. They may be outliers or "
            "mislabelled, or only hard cases."
        )
        super().__init__(workspace, tr("Suspect rows"), explanation)
        self.summary, self.left_out = label(wrap=True), label(look="warning", wrap=True)
        self.table = TickedRows(workspace, tr("Suspect rows"))
        self.table.ticked.connect(
            lambda position: self._tick(self._ticked ^ {self._rows[position]})
        )
        self.tick_all = button(tr("Tick all"), self._tick_all_or_none, "link")
        self.leave_out = button(tr("Leave out and train again"), self._leave_out)
        self.put_back = button(tr("Put back and train again"), lambda: self._train_without(()))
        describe(
            self.leave_out,
            self.leave_out.text(),
            tr(
                "Only the kept model leaves out the ticked rows. The validation rows stay "
                "as they are, "
                "and under cross-validation the folds still learn from the ticked ones."
            ),
        )
        self.header.addWidget(self.tick_all)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.left_out)
        self.body.addLayout(row(self.leave_out, self.put_back, None))
        self._run: Run | None = None
        self._rows: list[int] = []  # on show, as positions in the table
        self._ticked: set[int] = set()

    def obstacle(self) -> str | None:
        if self.workspace.training.running:
            return tr("The suspect rows appear when training has ended.")
        return super().obstacle()

    def refresh(self, changes: Change) -> None:
        run, number = self.result.run, self.result.round
        assert run is not None
        self._offer()
        self.work_out(
            lambda: suspects(lesson_of(run), number), lambda found: self._draw(run, number, found)
        )

    def _draw(self, run: Run, number: int, found: Suspects) -> None:
        self._rows = rows = run.training.rows[found.rows].tolist()
        ticked = self._ticked.intersection(rows) if run is self._run else set()
        self._run = run
        text = tr(
            "{count:,} of {rows:,} training rows were missed after most rounds up to {number:,}."
        ).format(count=found.count, rows=len(run.training), number=number)
        if found.count > len(rows):
            text += " " + tr("Here are the worst {count}.").format(count=len(rows))
        if rows:
            text += " " + tr("Check a row against its records before you leave it out.")
        self.summary.setText(text)
        fields = [
            Field(
                tr("Leave out"),
                lambda position: "☑" if rows[position] in self._ticked else "☐",
                explanation=tr("Click the box, or press the space bar."),
            ),
            number_column(
                tr("Margin"),
                tr("The lower, the more rules are against it."),
                found.margins,
                "{:z.3f}".format,
            ),
            number_column(
                tr("Missed"),
                tr("After about this share of the rounds so far."),
                found.missed,
                lambda share: percent_text(share, 0),
            ),
        ]
        self.table.show_rows(run.training, found.rows, fields)
        self._tick(ticked)

    def _tick(self, rows: set[int]) -> None:
        self._ticked = rows
        self.table.viewport().update()
        self._offer()

    def _tick_all_or_none(self) -> None:
        self._tick(set() if self._ticked else set(self._rows))

    def _offer(self) -> None:
        choices = self.workspace.data.choices
        # Once the table is read another way, a position may mean another patient.
        current = self._run is not None and self._run.study.data == choices
        self.leave_out.setEnabled(current and bool(self._ticked))
        self.tick_all.setText(tr("Tick none") if self._ticked else tr("Tick all"))
        self.tick_all.setEnabled(bool(self._rows))
        self.left_out.setText(untrained_text(len(choices.untrained_rows), self._run))
        for widget in self.left_out, self.put_back:
            widget.setVisible(bool(choices.untrained_rows))

    def _leave_out(self) -> None:
        self._train_without(self._ticked.union(self.workspace.data.choices.untrained_rows))

    def _train_without(self, rows: Iterable[int]) -> None:
        data = self.workspace.data
        choices = replace(data.choices, untrained_rows=tuple(sorted(rows)))
        data.change(choices, then=self.workspace.training.start)
