"""The predictors by importance, and the whole effect of the one that is picked."""

from itertools import product

from engine.explain.effects import Effect, Effects, PairEffect
from engine.explain.stability import stability_of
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
from engine.present.pairs import pair_chart, pair_code_text, pair_notes, pair_sentence, term_name
from engine.present.stability import stability_note
from engine.progress import Progress
from gui.explain.effect_plot import EffectPlot
from gui.explain.ranking import Ranking
from gui.explain.requests import StabilityButton
from gui.explain.steering import DirectionChoice
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.focus import FocusChoice
from gui.widgets.layout import column, holder, row, split
from gui.widgets.panel import Panel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, label


class EffectsPanel(Panel):
    needs = Need.MODEL
    follows = Change.RESULT | Change.STUDY | Change.COHORT

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("How each predictor raises or lowers the odds, the most important first.")
        super().__init__(workspace, tr("Effects"), explanation)
        self._effects: Effects | None = None
        self._withheld: frozenset[str] = frozenset()
        self._picked: list[str] = []  # by name, so that it outlasts a change of round
        self._steerable = ""  # the predictor on show, if it is a single one
        self.direction = DirectionChoice(workspace)
        self.stability_button = StabilityButton(workspace)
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

        middle = column(row(self.name, self.direction), self.sentence)
        middle.addWidget(self.plot, 100)
        middle.addWidget(self.notes)
        middle.addStretch(1)
        middle.setContentsMargins(MARGIN, 0, MARGIN, 0)
        left = holder(column(self.focus_choice, self.ranking, self.used, self.stability_button))
        self.body.addWidget(split("effects", (left, 25), (holder(middle), 45), (self.steps, 30)))

    def refresh(self, changes: Change) -> None:
        result, focus = self.workspace.result, self.workspace.study.operating.focus
        assert result is not None
        if Change.RESULT not in changes:
            self.direction.offer(self._steerable)
            return
        self.focus_choice.follow()
        self.stability_button.follow()
        training = result.run.training if result.run else None
        self._withheld = result.withheld

        def work(_progress: Progress) -> Effects:
            stability = stability_of(result.run, result.picked_round)
            return Effects(result.model, focus, training, stability.ready() if stability else None)

        self.compute(work, self._show)

    def _show(self, effects: Effects) -> None:
        self._effects = effects
        self.ranking.show_effects(effects)
        self.used.setText(unused_text(effects))
        names = [self._names(row) for row in range(len(self.ranking.terms))]
        row = names.index(self._picked) if self._picked in names else 0
        self.ranking.select(row)
        self._draw(row)

    def _names(self, row: int) -> list[str]:
        assert self._effects is not None
        terms = self.ranking.terms[row : row + 1]
        return [feature.name for term in terms for feature in self._effects.features_of(term)]

    def _pick(self, row: int) -> None:
        self._picked = self._names(row)
        self._draw(row)

    def _draw(self, row: int) -> None:
        effects, names = self._effects, self._names(row)
        assert effects is not None
        term = self.ranking.terms[row] if names else None
        withheld = [name for name in names if name in self._withheld]
        obstacle = identifier_text(withheld) if withheld else effects_obstacle(effects)
        for widget in self.plot, self.steps, self.notes:
            widget.setVisible(term is not None and obstacle is None)
        self.name.setText("" if term is None else term_name(effects, term))
        self._steerable = names[0] if len(names) == 1 else ""
        self.direction.offer(self._steerable)
        if term is None or obstacle:
            self.sentence.setText(obstacle or "")
        elif isinstance(term, tuple):
            pair = effects.of_pair(term)
            self.sentence.setText(pair_sentence(effects, pair))
            self.plot.show_effect(pair_chart(pair))
            self.notes.setText(pair_notes())
            self.steps.set_rows(*_cell_rows(pair))
        else:
            effect = effects.of(term)
            self.sentence.setText(effect_sentence(effects, effect))
            self.plot.show_effect(effect_chart(effect, effects.booster.event))
            bands = [stability_note(effects.stability)] if effect.band and effects.stability else []
            self.notes.setText(" ".join([effect_notes(effects), *bands]))
            self.steps.set_rows(len(effect.codes), _step_fields(effect))


def _cell_rows(pair: PairEffect) -> tuple[int, list[Field]]:
    cells = list(product(pair.codes(0), pair.codes(1)))

    def side_field(side: int) -> Field:
        return Field(
            pair.features[side].label, lambda row: pair_code_text(pair, side, cells[row][side])
        )

    odds = Field(
        tr("Odds"),
        lambda row: factor_text(pair.log_odds[cells[row]]),
        numeric=True,
        explanation=tr("What the two together multiply the odds by, on top of their own effects"),
        values=lambda: [odds_factor(pair.log_odds[cell]) for cell in cells],
    )
    return len(cells), [odds, side_field(0), side_field(1)]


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
