"""The rounds first, and each teaching view one tab away."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.language import tr
from gui.state.change import Change
from gui.state.needs import Need
from gui.theme import TIGHT
from gui.training.alphas import AlphasPanel
from gui.training.boundary import BoundaryPanel
from gui.training.errors import ErrorsPanel, ErrorTablePanel
from gui.training.margins import MarginsPanel, MarginTrendPanel
from gui.training.rounds import RoundsPanel
from gui.training.stopping import StoppingPanel
from gui.training.stump import StumpPanel
from gui.training.suspects import SuspectsPanel
from gui.training.weights import HeaviestPanel, ReweightingPanel
from gui.training.worked import WorkedPanel
from gui.widgets.focus import FocusChoice
from gui.widgets.layout import split
from gui.widgets.panel import Page, Steps, offer_tab, tabbed, views


class TrainingPage(Page):
    needs = Need.MODEL
    follows = Change.RESULT

    def build(self) -> Steps[None]:
        workspace = self.workspace
        self.stopping = StoppingPanel(workspace)
        parts = yield from self._views()
        yield
        self.tabs = views(tr("Views of the training"), parts)
        self.body.addWidget(self.tabs)
        self.focus_choice = FocusChoice(workspace)
        self.tabs.setCornerWidget(self.focus_choice, Qt.Corner.TopRightCorner)
        self.body.setSpacing(TIGHT)

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None
        self.focus_choice.follow()
        offer_tab(self.stopping, bool(result.run and result.run.inner_losses))

    def _views(self) -> Steps[dict[str, QWidget]]:
        rounds, errors, alphas = yield from self.make(RoundsPanel, ErrorsPanel, AlphasPanel)
        stump, heaviest, boundary = yield from self.make(StumpPanel, HeaviestPanel, BoundaryPanel)
        worked, reweighting = yield from self.make(WorkedPanel, ReweightingPanel)
        spread, trend, suspects = yield from self.make(
            MarginsPanel, MarginTrendPanel, SuspectsPanel
        )
        yield
        table = ErrorTablePanel(self.workspace)
        plots = split("errors", (errors, 45), (table, 26), (tabbed(alphas, self.stopping), 29))
        margins = split("margins", (spread, 1), (trend, 1), vertical=True)
        yield
        return {
            tr("Rounds"): split("history", (plots, 3), (rounds, 2), vertical=True),
            tr("This round's rule"): split("rule", (stump, 4), (heaviest, 3)),
            tr("Decision boundary"): boundary,
            tr("Worked through"): split("worked", (worked, 1), (reweighting, 1)),
            tr("Margins and suspect rows"): split("suspects", (margins, 1), (suspects, 1)),
        }
