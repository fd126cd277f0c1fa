"""The Explain page."""

from gui.explain.card import CardPanel
from gui.explain.effects import EffectsPanel
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.panel import Page, tabbed


class ExplainPage(Page):
    needs = Need.MODEL

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.body.addWidget(tabbed(EffectsPanel(workspace), CardPanel(workspace)))
