"""The Explain page."""

from gui.explain.card import CardPanel
from gui.explain.effects import EffectsPanel
from gui.state.needs import Need
from gui.widgets.panel import Page, Steps, tabbed


class ExplainPage(Page):
    needs = Need.MODEL

    def build(self) -> Steps[None]:
        self.body.addWidget(tabbed(*(yield from self.make(EffectsPanel, CardPanel))))
