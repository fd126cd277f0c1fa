"""Each round's alpha, as a bar."""

from collections.abc import Callable
from functools import partial

from engine.language import tr
from engine.present.charts import Chart
from engine.present.rounds import RoundAxis, alpha_chart
from engine.present.rules import rule_text
from gui.state.workspace import Workspace
from gui.training.base import round_title
from gui.training.by_round import ByRoundPanel


class AlphasPanel(ByRoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "How much say each round's rule has in the vote. In a long run, a bar shows the "
            "largest alpha of a few rounds."
        )
        super().__init__(workspace, tr("Stump weight (α)"), explanation)

    def wanted_axis(self) -> RoundAxis:
        return RoundAxis(len(self.whole_model.rounds), log=False)

    def chart_work(self, axis: RoundAxis) -> Callable[[], Chart]:
        return partial(alpha_chart, self.whole_model, self.booster)

    def describe_round(self, number: int) -> str:
        model = self.whole_model
        step = model.rounds[number - 1].steps[self.booster]
        title = round_title(number, f"α = {step.alpha:.4f}")
        return f"{title}\n{rule_text(model, step.tree, self.booster)}"
