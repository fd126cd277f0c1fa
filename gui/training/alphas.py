"""Each round's alpha, as a bar."""

from engine.language import tr
from engine.present.rules import rule_text
from engine.teaching.history import Curve, alpha_bars
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import round_title
from gui.training.by_round import ByRoundPanel

_MOST_BARS_APART = 60  # more than these touch, or the gaps would shimmer


class AlphasPanel(ByRoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "How much say each round's rule has in the vote. In a long run, a bar shows the "
            "largest alpha of a few rounds."
        )
        super().__init__(workspace, tr("Stump weight (α)"), explanation, tr("Alpha"))
        self.bars = self.plot.add_bars(Colour.INDIGO, 0.8)

    def draw_rounds(self) -> None:
        model, booster = self.whole_model, self.booster
        self.plot_rounds(lambda: alpha_bars(model, booster), self._draw)

    def describe_round(self, number: int) -> str:
        model = self.whole_model
        step = model.rounds[number - 1].steps[self.booster]
        alpha = tr("alpha {alpha:.4f}").format(alpha=step.alpha)
        return f"{round_title(number, alpha)}\n{rule_text(model, step.tree, self.booster)}"

    def _draw(self, bars: tuple[Curve, int]) -> None:
        (x, alphas), width = bars
        self.bars.setOpts(x=x, height=alphas, width=width if len(x) > _MOST_BARS_APART else 0.7)
        self.plot.setYRange(0, 1.05 * alphas.max() or 1, padding=0)
