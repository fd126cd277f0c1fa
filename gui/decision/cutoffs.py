"""The cut-off table itself. A double click on a line sets the cut-off by hand."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.evaluation.counts import Counts
from engine.language import tr
from engine.present.follow_up import ABOUT, are_estimates
from engine.present.formats import count_text, percent_text
from gui.decision.base import DecisionPanel, on_show
from gui.decision.steering import set_entry
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.table import Field, LazyTable


class CutoffsPanel(DecisionPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Every cut-off that makes a difference. Double-click a line to use it.")
        super().__init__(workspace, tr("Cut-offs"), explanation)
        self.table = LazyTable(workspace, tr("Cut-offs"))
        self.table.row_chosen.connect(lambda entry: set_entry(workspace, entry))
        self.body.addWidget(self.table, 1)

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        table, repeats, operating = assessment.table, len(assessment.risks), point.operating

        def field(
            title: str, of: Callable[[Counts[Any]], Any], text: Callable[[float], str]
        ) -> Field:
            return Field(
                title,
                lambda entry: text(of(table.counts_at(entry))),
                numeric=True,
                values=lambda: of(table.counts(slice(None))),
            )

        def counted(count: float) -> str:
            return (ABOUT if are_estimates(assessment) else "") + count_text(count)

        cutoff = Field(
            tr("Cut-off"),
            lambda entry: percent_text(assessment.cutoff_of(entry, operating), 2),
            numeric=True,
            values=lambda: assessment.shifted(np.minimum(table.cutoffs, 1), operating),
        )
        fields = [
            cutoff,
            field(tr("Sensitivity"), lambda counts: counts.sensitivity, _percent),
            field(tr("Specificity"), lambda counts: counts.specificity, _percent),
            field(tr("TP"), lambda counts: counts.tp / repeats, counted),
            field(tr("FN"), lambda counts: counts.fn / repeats, counted),
            field(tr("FP"), lambda counts: counts.fp / repeats, counted),
            field(tr("TN"), lambda counts: counts.tn / repeats, counted),
        ]
        self.table.set_rows(len(table), fields)
        if self.table.currentIndex().row() != point.entry:
            self.table.select(point.entry)
            above = self.table.cells.index(max(point.entry - 2, 0), 0)
            self.table.scrollTo(above, LazyTable.ScrollHint.PositionAtTop)


def _percent(share: float) -> str:
    return percent_text(share, 1)
