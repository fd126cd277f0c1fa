"""The predictors by importance, and the whole effect of the one that is picked."""

from engine.explain.effects import Effect, Effects
from engine.language import tr
from engine.present.effect_chart import effect_chart
from engine.present.effects import (
    code_text,
    effect_notes,
    effect_sentence,
    effects_obstacle,
    identifier_text,
    unused_text,
)
from engine.present.formats import factor_text, odds_factor, percent_text
from gui.explain.effect_plot import EffectPlot
from gui.explain.ranking import Ranking
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.focus import FocusChoice
from gui.widgets.layout import column, holder, split
from gui.widgets.panel import Panel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, label, with_description


class EffectsPanel(Panel):
    needs = Need.MODEL

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("How each predictor raises or lowers the odds, the most important first.")
        super().__init__(workspace, tr("Effects"), explanation)
        self._effects: Effects | None = None
        self._withheld: frozenset[str] = frozenset()
        self._picked: str | None = None  # by name, so that it outlasts a change of round
        self.focus_choice = FocusChoice(workspace)
        self.ranking = Ranking(workspace)
        self.ranking.row_reached.connect(self._pick)
        self.used = label(look="muted", wrap=True)
        self.name = ElidedLabel(look="heading")
        self.sentence = label(wrap=True)
        self.plot = EffectPlot(workspace)
        self.plot.setAccessibleDescription(explanation)
        self.notes = label(look="muted", wrap=True)
        self.steps = LazyTable(workspace, tr("Steps of the effect"))

        middle = column(self.name, self.sentence)
        middle.addWidget(self.plot, 100)
        middle.addWidget(self.notes)
        middle.addStretch(1)
        middle.setContentsMargins(MARGIN, 0, MARGIN, 0)
        left = holder(column(self.focus_choice, self.ranking, self.used))
        self.body.addWidget(split("effects", (left, 24), (holder(middle), 50), (self.steps, 26)))

    def refresh(self, changes: Change) -> None:
        result, focus = self.workspace.result, self.workspace.study.operating.focus
        assert result is not None
        self.focus_choice.follow()
        training = result.run.training if result.run else None
        self._withheld = result.withheld
        self.compute(lambda _progress: Effects(result.model, focus, training), self._show)

    def _show(self, effects: Effects) -> None:
        self._effects = effects
        self.ranking.show_effects(effects)
        self.used.setText(unused_text(effects))
        self.notes.setText("" if effects_obstacle(effects) else effect_notes(effects))
        names = [effects.booster.whole.features[each].name for each in self.ranking.features]
        row = names.index(self._picked) if self._picked in names else 0
        self.ranking.select(row)
        self._draw(row)

    def _pick(self, row: int) -> None:
        assert self._effects is not None
        self._picked = self._effects.booster.whole.features[self.ranking.features[row]].name
        self._draw(row)

    def _draw(self, row: int) -> None:
        effects = self._effects
        assert effects is not None
        feature = self.ranking.features[row] if self.ranking.features else None
        name = "" if feature is None else effects.booster.whole.features[feature].name
        obstacle = identifier_text([name]) if name in self._withheld else effects_obstacle(effects)
        for widget in self.plot, self.steps:
            widget.setVisible(feature is not None and obstacle is None)
        cohort = self.workspace.cohort
        self.name.setText(with_description(name, cohort.descriptions if cohort else {}))
        if feature is None or obstacle:
            self.sentence.setText(obstacle or "")
            return
        effect = effects.of(feature)
        self.sentence.setText(effect_sentence(effects, effect))
        self.plot.show_effect(effect_chart(effect, effects.booster.event))
        self.steps.set_rows(len(effect.codes), _step_fields(effect))


def _step_fields(effect: Effect) -> list[Field]:
    codes, shares = effect.codes, effect.shares
    fields = [
        Field(tr("Value"), lambda row: code_text(effect, codes[row]), stretch=True),
        Field(
            tr("Odds"),
            lambda row: factor_text(effect.log_odds[codes[row]]),
            numeric=True,
            explanation=tr("What this value multiplies the odds of the reference case by"),
            values=lambda: [odds_factor(effect.log_odds[code]) for code in codes],
        ),
    ]
    if shares is not None:
        fields.append(
            Field(
                tr("Rows"),
                lambda row: percent_text(float(shares[codes[row]]), 0),
                numeric=True,
                explanation=tr("The share of the training rows that have this value"),
                values=lambda: shares[codes],
            )
        )
    return fields
