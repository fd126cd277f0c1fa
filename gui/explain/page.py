"""The Explain page."""

from gui.explain.card import CardPanel
from gui.explain.effects import EffectsPanel
from gui.explain.predictors import PredictorsPanel
from gui.state.needs import Need
from gui.widgets.panel import Page, Steps, tabbed


class ExplainPage(Page):
    needs = Need.MODEL

    def build(self) -> Steps[None]:
        panels = yield from self.make(EffectsPanel, PredictorsPanel, CardPanel)
        self.body.addWidget(tabbed(*panels))
