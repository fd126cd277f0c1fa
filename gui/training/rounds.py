"""The table of rounds: each rule in words, with its metrics."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from engine.boosting.rules import RULES
from engine.language import tr
from engine.model.model import Model, Step
from engine.present.rounds import VoteError, training_vote_error, validation_error, validation_title
from engine.present.rules import LeafRule, leaves, rule_of, vote_text
from engine.present.runs import stop_text
from engine.training.run import Run
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import TrainingPanel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel

Shade = Callable[[int], Colour | None]


class RoundsPanel(TrainingPanel):
    follows = Change.RESULT | Change.ROUND

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Each round adds one simple rule. Pick a round, and every page follows.")
        super().__init__(workspace, tr("Rounds"), explanation)
        self.method = ElidedLabel(look="muted")
        self.header.insertWidget(1, self.method)
        self.table = LazyTable(workspace, tr("Rounds"))
        self.table.row_reached.connect(lambda row: workspace.set_round(row + 1))
        self.body.addWidget(self.table, 1)
        self._shown: tuple[Model, Run | None, int] | None = None
        self._round = 0

    def refresh(self, changes: Change) -> None:
        model, run, booster = self.whole_model, self.result.run, self.booster
        self._round, shown = self.number, self._shown
        same = shown and shown[0] is model and shown[1] is run and shown[2] == booster
        if not same:
            self._shown = model, run, booster
            self.table.set_rows(len(model.rounds), _fields(model, run, booster, self._shade))
            ending = (stop_text(run) or tr("Training…")) if run else ""
            self.method.setText(f"{_method_text(model)} {ending}".strip())
        # The first rules say most, so the table stays at its top until a round is picked.
        if self.table.currentIndex().row() != self._round - 1:
            self.table.select(self._round - 1)
            if self.workspace.round is None:
                self.table.scrollToTop()
        self.table.viewport().update()

    def _shade(self, row: int) -> Colour | None:
        """Later rounds are no part of the model on show."""
        return Colour.REFERENCE if row >= self._round else None


def _method_text(model: Model) -> str:
    text = tr("{rule}, learning rate {rate:.3g}.")
    return text.format(rule=RULES[model.rule].title, rate=model.learning_rate)


def round_field(rounds: Sequence[int], shade: Shade | None = None) -> Field:
    return Field(tr("Round"), lambda row: f"{rounds[row]:,}", True, "", lambda: [*rounds], shade)


def error_fields(
    model: Model, run: Run | None, rounds: Sequence[int], shade: Shade | None = None
) -> list[Field]:
    def field(title: str, error: Callable[[int], VoteError]) -> Field:
        return Field(
            title,
            lambda row: error(rounds[row]).text,
            True,
            tr("The rows that the plain vote so far gets wrong: their share, and their number."),
            lambda: [error(number).share for number in rounds],
            shade,
        )

    fields = [field(tr("Training error"), partial(training_vote_error, model, run))]
    if run and len(run.test_errors):
        fields.append(field(validation_title(run), partial(validation_error, run)))
    return fields


def _fields(model: Model, run: Run | None, booster: int, shade: Shade) -> list[Field]:
    rounds = range(1, len(model.rounds) + 1)

    def step(row: int) -> Step:
        return model.rounds[row].steps[booster]

    @cache
    def rule(row: int) -> LeafRule:
        return rule_of(model, step(row).tree, booster)

    def condition(row: int) -> str:
        text = "{condition}" if step(row).tree.is_stump else tr("{condition} (tree)")
        return text.format(condition=rule(row).condition)

    def number(title: str, explanation: str, of: Callable[[Step], float]) -> Field:
        def values() -> list[float]:
            return [of(step(number - 1)) for number in rounds]

        return Field(title, lambda row: f"{of(step(row)):.4f}", True, explanation, values, shade)

    return [
        round_field(rounds, shade),
        Field(tr("Predictor"), lambda row: rule(row).predictor, colour=shade, stretch=True),
        Field(
            tr("Condition"),
            condition,
            explanation=tr("The cases that the rule speaks most for: of a tree, one leaf."),
            values=lambda: [_whole_rule(model, number - 1, booster) for number in rounds],
            colour=shade,
            stretch=True,
        ),
        Field(
            tr("Vote"),
            lambda row: rule(row).vote,
            explanation=tr("The class that the rule gives those cases."),
            colour=shade,
        ),
        number(
            tr("Weighted error (ε)"),
            tr("The weight of the rows that this rule alone gets wrong. A coin would score 0.5."),
            lambda step: step.weighted_error,
        ),
        number(
            tr("Stump weight (α)"),
            tr("How much say this rule has in the vote."),
            lambda step: step.alpha,
        ),
        *error_fields(model, run, rounds, shade),
    ]


def _whole_rule(model: Model, row: int, booster: int) -> str:
    tree = model.rounds[row].steps[booster].tree
    return "; ".join(
        f"{leaf.condition} → {vote_text(model, leaf.vote, booster)}" for leaf in leaves(model, tree)
    )
