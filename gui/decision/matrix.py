"""The confusion matrix: 2 x 2 at the cut-off, and K x K where there are many classes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal

from engine.arrays import Floats
from engine.evaluation.cells import Cell
from engine.evaluation.classes import class_matrix, predicted_classes
from engine.language import tr
from engine.present.follow_up import ABOUT, are_estimates, estimates_note
from engine.present.formats import count_text
from engine.present.sentences import cell_name, event_and_rest
from engine.progress import Progress
from gui.decision.base import PENDING, DecisionPanel, on_show, shows_training
from gui.decision.matrix_table import MatrixTable
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import TIGHT
from gui.widgets.text import label


class _MatrixPanel(DecisionPanel):
    cell_chosen = Signal(Cell)

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self.table = MatrixTable(workspace, title)
        self.table.row_chosen.connect(self._choose)
        self.table.clicked.connect(lambda cell: self._choose(cell.row()))
        self.errors = label(look="muted", wrap=True)
        self.body.setSpacing(TIGHT)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.errors)

    def cell_at(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def show_counts(self, names: Sequence[str], counts: Floats) -> None:
        estimated = are_estimates(on_show(self.workspace)[0])
        self.table.mark = ABOUT if estimated else ""
        self.table.show_counts(names, counts)
        repeats, rows = on_show(self.workspace)[0].risks.shape
        errors = counts[~np.eye(len(names), dtype=bool)].sum()
        text = tr("Errors: {errors} of {rows:,}")
        if shows_training(self.workspace):
            text = tr("Errors: {errors} of the {rows:,} training rows")
        elif repeats > 1:
            text = tr("Errors: {errors} of {rows:,}, the mean of {repeats} repeats")
        shown = PENDING if np.isnan(errors) else count_text(round(errors, 9))
        text = text.format(errors=shown, rows=rows, repeats=repeats)
        noted = tr("{first}. {second}").format(first=text, second=estimates_note())
        self.errors.setText(noted if estimated else text)

    def _choose(self, row: int) -> None:
        if column := self.table.currentIndex().column():
            self.cell_chosen.emit(self.cell_at(row, column - 1))


class MatrixPanel(_MatrixPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("How the rows fall at this cut-off. Click a cell to list its rows.")
        super().__init__(workspace, tr("Confusion matrix"), explanation)
        self.table.captions = [
            [cell_name(actual, called) for called in (1, 0)] for actual in (1, 0)
        ]

    def cell_at(self, row: int, column: int) -> Cell:
        return Cell(1 - row, 1 - column)

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        cells = [[point.counts.tp, point.counts.fn], [point.counts.fp, point.counts.tn]]
        self.show_counts(event_and_rest(assessment), np.array(cells))


class ClassMatrixPanel(_MatrixPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each row is given its likeliest class, whatever the cut-off: actual classes run down, "
            "and predicted ones across. Click a cell to list its rows."
        )
        super().__init__(workspace, tr("All classes"), explanation)
        self._prevalence: float | None = None

    def cell_at(self, row: int, column: int) -> Cell:
        return Cell(row, column, all_classes=True)

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        if Change.RESULT not in changes and point.operating.prevalence == self._prevalence:
            return
        self._prevalence = point.operating.prevalence
        predictions, names = assessment.predictions, assessment.classes

        def work(_progress: Progress) -> Floats:
            called = predicted_classes(predictions, point.operating, point.cutoff)
            return class_matrix(predictions, called)

        self.show_counts(names, np.full((len(names), len(names)), np.nan))
        self.compute(work, lambda counts: self.show_counts(names, counts))
