"""The training and the validation error by round, as a chart and as the books' table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox

from engine.language import tr
from engine.present.charts import Chart
from engine.present.formats import percent_text
from engine.present.rounds import (
    RoundAxis,
    decision_gap_text,
    error_chart,
    milestones,
    training_vote_error,
    validation_error,
    validation_title,
)
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.training.base import TrainingPanel, round_title
from gui.training.by_round import ByRoundPanel
from gui.training.rounds import error_fields, round_field
from gui.widgets.table import LazyTable
from gui.widgets.text import ElidedLabel, describe, label

_EXPLANATION = tr(
    "The share of rows that the plain vote gets wrong, before calibration and costs. Training rows "
    "always look good; the others say how the model will do. Under cross-validation every fold "
    "stands at the same round here."
)


class ErrorsPanel(ByRoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Error by round"), _EXPLANATION)
        self._log: bool | None = None  # as the user set it; until then, the run's length decides
        self.log = QCheckBox(tr("Log axis"))
        self.log.clicked.connect(self._set_log)
        self.whole_bound = QCheckBox(tr("Whole bound"))
        describe(
            self.whole_bound,
            self.whole_bound.text(),
            tr("The product of the normalisers. The training error is never above it."),
        )
        self.whole_bound.clicked.connect(lambda: self.redraw())
        self.header.addWidget(self.whole_bound)
        self.header.addWidget(self.log)
        self.summary = ElidedLabel(look="muted")
        self.body.setSpacing(0)
        self.body.insertWidget(0, self.summary)

    def refresh(self, changes: Change) -> None:
        super().refresh(changes)
        self.summary.setText(self.describe_round(self.number))
        self.log.setChecked(self.wanted_axis().log)
        self.whole_bound.setVisible(self.whole_model.rounds[0].bound is not None)

    def wanted_axis(self) -> RoundAxis:
        usual = super().wanted_axis()
        return usual if self._log is None else RoundAxis(usual.last, self._log)

    def source(self) -> tuple[object, ...]:
        return *super().source(), self.whole_bound.isChecked()

    def chart_work(self, axis: RoundAxis) -> Callable[[], Chart]:
        whole = self.whole_bound.isChecked()
        return partial(error_chart, self.whole_model, self.result.run, axis, whole)

    def describe_round(self, number: int) -> str:
        model, run = self.whole_model, self.result.run
        parts = {tr("Training error"): training_vote_error(model, run, number).text}
        if run and len(run.test_errors):
            parts[validation_title(run)] = validation_error(run, number).text
        if (bound := model.rounds[number - 1].bound) is not None:
            parts[tr("Bound")] = percent_text(bound, 1)
        return round_title(number, ", ".join(f"{n.lower()} {text}" for n, text in parts.items()))

    def _set_log(self, log: bool) -> None:
        self._log = log
        self.redraw()


class ErrorTablePanel(TrainingPanel):
    follows = Change.RESULT | Change.ROUND | Change.POINT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Error of the vote"), _EXPLANATION)
        self._rounds: list[int] = []
        self.table = LazyTable(workspace, tr("Error of the vote"))
        self.table.row_reached.connect(lambda row: workspace.set_round(self._rounds[row]))
        self.gap = label(look="muted", wrap=True)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.gap)
        self.body.setSpacing(0)

    def refresh(self, changes: Change) -> None:
        model, result = self.whole_model, self.result
        self._rounds = rounds = milestones(model, result.run)
        fields = [round_field(rounds), *error_fields(model, result.run, rounds)]
        self.table.set_rows(len(rounds), fields)
        self.table.select(rounds.index(self.number) if self.number in rounds else -1)
        self.compute(lambda _progress: decision_gap_text(result), self._explain_gap)

    def _explain_gap(self, text: str) -> None:
        self.gap.setText(text)
        self.gap.setVisible(bool(text))
