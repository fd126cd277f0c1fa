"""Tables of the training rows' weights: the heaviest rows, and what one round did to each row."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.language import tr
from engine.present.formats import percent_text
from engine.teaching.round_state import RoundState
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import RoundPanel
from gui.widgets.rows import RowsTable
from gui.widgets.table import Field
from gui.widgets.text import label

MOST_HEAVY_ROWS = 50


def number_column(
    title: str, explanation: str, values: Floats, text: Callable[[float], str]
) -> Field:
    return Field(title, lambda row: text(float(values[row])), True, explanation, lambda: values)


class HeaviestPanel(RoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "The training rows that the next round will try hardest to get right. Double-click "
            "one to open it on the Predict page."
        )
        super().__init__(workspace, tr("The rows that now weigh most"), explanation)
        self.summary = label(wrap=True)
        self.table = RowsTable(workspace, tr("The rows that now weigh most"))
        self.body.addWidget(self.summary)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.caveat)

    def refresh(self, changes: Change) -> None:
        self.study_round(lambda state: state.heaviest(MOST_HEAVY_ROWS), self._draw)

    def _draw(self, state: RoundState, rows: Ints) -> None:
        training, weights = state.lesson.training, state.after[rows]
        text = tr(
            "After round {number:,}, these {count} of {rows:,} rows hold {share} of the weight."
        )
        if len(rows) == len(training):
            text = tr("All {rows:,} rows after round {number:,}, the heaviest first.")
        share = percent_text(min(round(weights.sum(), 9), 1))
        self.summary.setText(
            text.format(number=state.number, count=len(rows), rows=len(training), share=share)
        )
        fields = [
            number_column(
                tr("Weight"),
                tr("Its share of all the weight."),
                weights,
                partial(percent_text, decimals=_decimals(len(training)) - 2),
            ),
            number_column(
                tr("× average"),
                tr("How many average rows it weighs as much as."),
                weights * len(training),
                "{:,.1f}".format,
            ),
        ]
        self.table.show_rows(training, rows, fields)


class ReweightingPanel(RoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Every training row's weight before this round, and after it.")
        super().__init__(workspace, tr("Row by row"), explanation)
        self.table = RowsTable(workspace, tr("Weights before and after the round"))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.caveat)

    def refresh(self, changes: Change) -> None:
        self.study_round(_fields, self._draw)

    def _draw(self, state: RoundState, fields: list[Field]) -> None:
        training = state.lesson.training
        self.table.show_rows(training, np.arange(len(training)), fields)


def _fixed(value: float, decimals: int = 4) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def _decimals(rows: int) -> int:
    """For a whole column of weights: enough for three digits of an average one."""
    return max(4, 2 + math.ceil(math.log10(rows)))


def _fields(state: RoundState) -> list[Field]:
    wrong: Bools = state.rule_is_wrong
    weight = partial(_fixed, decimals=_decimals(len(wrong)))
    explanation = Field(
        tr("Rule is"),
        lambda row: tr("wrong") if wrong[row] else tr("right"),
        explanation=tr("Whether this round's rule alone gets the row right."),
        colour=lambda row: Colour.ERROR if wrong[row] else Colour.MUTED,
    )
    return [
        number_column("w", tr("The weight before this round."), state.before, weight),
        number_column("v", tr("This round's vote."), state.votes, _fixed),
        explanation,
        number_column("w′", tr("The weight after this round."), state.after, weight),
        number_column(
            "F", tr("The score: all the votes so far."), state.scores[state.booster], _fixed
        ),
    ]
