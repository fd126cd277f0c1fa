"""The rows in one cell of the confusion matrix."""

from engine.evaluation.cells import Cell, CellRows, cell_rows
from engine.language import tr
from engine.present.formats import percent_text
from engine.present.sentences import event_and_rest
from gui.decision.base import PENDING, DecisionPanel, on_show
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.rows import RowsTable
from gui.widgets.table import Field
from gui.widgets.text import ElidedLabel

MISSED = Cell(actual=1, predicted=0)


class CellRowsPanel(DecisionPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The rows in the cell of the matrix that was last clicked, surest first.")
        super().__init__(workspace, tr("Rows"), explanation)
        self._cell = MISSED
        self.caption = ElidedLabel(look="muted")
        self.table = RowsTable(workspace, tr("Rows in a cell of the matrix"))
        self.body.addWidget(self.caption)
        self.body.addWidget(self.table, 1)

    def show_cell(self, cell: Cell) -> None:
        self._cell = cell
        self.redraw()

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        if self._cell.all_classes and not self._fits(len(assessment.classes)):
            self._cell = MISSED
        cell = self._cell
        self.caption.setText(PENDING)
        self.table.set_rows(0, self.table.cells.fields)
        self.compute_when_settled(lambda _progress: cell_rows(assessment, point, cell), self._show)

    def _fits(self, classes: int) -> bool:
        """Another table may have been opened since the click."""
        return classes > max(2, self._cell.actual, self._cell.predicted)

    def _show(self, found: CellRows) -> None:
        assessment, cell = on_show(self.workspace)[0], self._cell
        names = assessment.classes if cell.all_classes else event_and_rest(assessment)[::-1]
        text = tr("Actual “{actual}”, predicted “{called}”: {count:,}. Double-click to open one.")
        self.caption.setText(
            text.format(
                actual=names[cell.actual], called=names[cell.predicted], count=len(found.rows)
            )
        )
        risk = tr("Risk of “{name}”").format(name=names[cell.predicted if cell.all_classes else 1])
        extra = [
            Field(
                risk,
                lambda row: percent_text(found.risks[row], 1),
                True,
                values=lambda: found.risks,
            )
        ]
        if len(assessment.risks) > 1:
            explanation = tr("In how many repeats the row falls in this cell.")
            extra.append(
                Field(tr("Repeats"), lambda row: str(found.repeats[row]), True, explanation)
            )
        self.table.show_rows(assessment.predictions.dataset, found.rows, extra)
