"""Tables of the training rows' weights: the heaviest rows, and what one round did to each row."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.language import tr
from engine.present.formats import percent_text
from engine.teaching.formulas import number_text
from engine.teaching.moment import Moment
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import MomentPanel
from gui.widgets.rows import RowsTable
from gui.widgets.table import Field
from gui.widgets.text import label

MOST_HEAVY_ROWS = 50


def number_column(
    title: str, explanation: str, values: Floats, text: Callable[[float], str] = number_text
) -> Field:
    return Field(title, lambda row: text(float(values[row])), True, explanation, lambda: values)


class HeaviestPanel(MomentPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "The training rows that the next round will try hardest to get right. Click one to "
            "open it on the Predict page."
        )
        super().__init__(workspace, tr("The rows that now weigh most"), explanation)
        self.summary = label(wrap=True)
        self.table = RowsTable(workspace, tr("The rows that now weigh most"))
        self.body.addWidget(self.summary)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.caveat)

    def refresh(self, changes: Change) -> None:
        self.study_moment(lambda moment: moment.heaviest(MOST_HEAVY_ROWS), self._draw)

    def _draw(self, moment: Moment, rows: Ints) -> None:
        training, weights = moment.lesson.training, moment.after[rows]
        text = tr(
            "After round {number:,}, these {count} of {rows:,} rows hold {share} of the weight."
        )
        if len(rows) == len(training):
            text = tr("All {rows:,} rows after round {number:,}, the heaviest first.")
        share = percent_text(min(round(weights.sum(), 9), 1))
        self.summary.setText(
            text.format(number=moment.number, count=len(rows), rows=len(training), share=share)
        )
        fields = [
            number_column(tr("Weight"), tr("Its share of all the weight."), weights, percent_text),
            number_column(
                tr("× average"),
                tr("How many average rows it weighs as much as."),
                weights * len(training),
                "{:,.1f}".format,
            ),
        ]
        self.table.show_rows(training, rows, fields)


class ReweightingPanel(MomentPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Every training row's weight before this round, and after it.")
        super().__init__(workspace, tr("Row by row"), explanation)
        self.table = RowsTable(workspace, tr("Weights before and after the round"))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.caveat)

    def refresh(self, changes: Change) -> None:
        self.study_moment(_fields, self._draw)

    def _draw(self, moment: Moment, fields: list[Field]) -> None:
        training = moment.lesson.training
        self.table.show_rows(training, np.arange(len(training)), fields)


def _fixed(value: float) -> str:
    return f"{value:z.4f}".replace("-", "−")


def _fields(moment: Moment) -> list[Field]:
    wrong: Bools = moment.rule_is_wrong
    verdict = Field(
        tr("Rule is"),
        lambda row: tr("wrong") if wrong[row] else tr("right"),
        explanation=tr("Whether this round's rule alone gets the row right."),
        colour=lambda row: Colour.ERROR if wrong[row] else Colour.MUTED,
    )
    return [
        number_column("w", tr("The weight before this round."), moment.before),
        number_column("v", tr("This round's vote."), moment.votes, _fixed),
        verdict,
        number_column("w′", tr("The weight after this round."), moment.after),
        number_column(
            "F", tr("The score: all the votes so far."), moment.scores[moment.booster], _fixed
        ),
    ]
