"""The table of rounds: each rule in words, with its metrics."""

from collections.abc import Callable
from functools import cache

from PySide6.QtGui import QResizeEvent

from engine.boosting.rules import RULES
from engine.language import tr
from engine.model.model import Model
from engine.present.formats import count_text, percent_text
from engine.present.rules import leaves, rule_text, vote_text
from engine.present.runs import stop_text
from engine.training.run import Run
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import TrainingPanel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, label

Shade = Callable[[int], Colour | None]


class RoundsPanel(TrainingPanel):
    follows = Change.RESULT | Change.ROUND

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Each round adds one simple rule. Pick a round, and every page follows.")
        super().__init__(workspace, tr("Rounds"), explanation)
        self.method = ElidedLabel(look="muted")
        self.header.addWidget(self.method)
        self.table = LazyTable(workspace, tr("Rounds"))
        self.table.row_reached.connect(lambda row: workspace.set_round(row + 1))
        self.rule = ElidedLabel()  # the table has no room for a long one
        self.stop = label(look="muted", wrap=True)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.rule)
        self.body.addWidget(self.stop)
        self._shown: tuple[Model, Run | None, int] | None = None
        self._round = 0

    def refresh(self, changes: Change) -> None:
        model, run, booster = self.whole_model, self.result.run, self.booster
        self._round = self.workspace.round or self.result.round
        shown = self._shown
        if not (shown and shown[0] is model and shown[1] is run and shown[2] == booster):
            self._shown = model, run, booster
            self.table.set_rows(len(model.rounds), _fields(model, run, booster, self._shade))
            self.method.setText(_method_text(model))
            self.stop.setText((stop_text(run) or tr("Training…")) if run else "")
        if model.rounds:
            row = min(self._round, len(model.rounds)) - 1
            self.rule.setText(f"{row + 1:,}: {_rule(model, row, booster)}")
        if self.table.currentIndex().row() != self._round - 1:
            self.table.select(self._round - 1)
        self.table.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The round can be marked before the page has its size."""
        super().resizeEvent(event)
        self.table.scrollTo(self.table.currentIndex())

    def _shade(self, row: int) -> Colour | None:
        """Later rounds are no part of the model on show."""
        return Colour.REFERENCE if row >= self._round else None


def _method_text(model: Model) -> str:
    text = tr("{rule}, learning rate {rate:.3g}")
    return text.format(rule=RULES[model.rule].title, rate=model.learning_rate)


def _fields(model: Model, run: Run | None, booster: int, shade: Shade) -> list[Field]:
    rounds = model.rounds

    def metric(
        title: str, explanation: str, value: Callable[[int], float], text: Callable[[float], str]
    ) -> Field:
        def values() -> list[float]:
            return [value(row) for row in range(len(rounds))]

        return Field(title, lambda row: text(value(row)), True, explanation, values, shade)

    def errors(title: str, explanation: str, shares: Callable[[int], float], rows: int) -> Field:
        explanation = explanation.format(rows=rows)
        return metric(title, explanation, lambda row: round(shares(row) * rows, 6), count_text)

    fields = [
        metric(tr("Round"), "", lambda row: row + 1, str),
        Field(
            tr("Rule"),
            cache(lambda row: _rule(model, row, booster)),
            explanation=tr("The cases that the rule speaks most for, and the class it gives them."),
            values=lambda: [_whole_rule(model, row, booster) for row in range(len(rounds))],
            colour=shade,
            stretch=True,
        ),
        metric(
            tr("Weighted error"),
            tr("The weight of the rows that this rule alone gets wrong. A coin would score 0.5."),
            lambda row: rounds[row].steps[booster].weighted_error,
            "{:.4f}".format,
        ),
        metric(
            tr("Alpha"),
            tr("How much say this rule has in the vote."),
            lambda row: rounds[row].steps[booster].alpha,
            "{:.4f}".format,
        ),
    ]
    if run is None:
        explanation = tr("The share of the training rows that the vote so far gets wrong.")
        return [
            *fields,
            metric(tr("Training"), explanation, lambda row: rounds[row].train_error, percent_text),
        ]
    explanation = tr("How many of the {rows:,} training rows the vote so far gets wrong.")
    fields.append(
        errors(tr("Errors"), explanation, lambda row: rounds[row].train_error, len(run.training))
    )
    held_out = run.test_errors
    if len(held_out):
        explanation = tr("How many of the {rows:,} held-out rows the vote so far gets wrong.")
        fields.append(
            errors(
                tr("Held-out"),
                explanation,
                lambda row: float(held_out[row]),
                len(run.plan.validation),
            )
        )
    return fields


def _rule(model: Model, row: int, booster: int) -> str:
    tree = model.rounds[row].steps[booster].tree
    text = rule_text(model, tree, booster)
    return text if tree.is_stump else f"{text}; …"


def _whole_rule(model: Model, row: int, booster: int) -> str:
    tree = model.rounds[row].steps[booster].tree
    return "; ".join(
        f"{leaf.condition} → {vote_text(model, leaf.vote, booster)}" for leaf in leaves(model, tree)
    )
