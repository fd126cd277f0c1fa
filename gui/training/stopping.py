"""The loss on rows held back from training, by which a run chooses its number of rounds."""

from collections.abc import Callable
from functools import partial

from engine.language import tr
from engine.present.charts import Chart
from engine.present.rounds import RoundAxis, stopping_chart
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.training.base import round_title
from gui.training.by_round import ByRoundPanel


class StoppingPanel(ByRoundPanel):
    needs = Need.RUN

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Training tries its rounds on some of its own rows, which it holds back for that, and "
            "keeps the round with the lowest log-loss: where the risks fit those rows best. The "
            "validation rows have no say in this."
        )
        super().__init__(workspace, tr("Early stopping"), explanation)

    def obstacle(self) -> str | None:
        result = self.workspace.result
        if result and result.run and not result.run.inner_losses:
            return tr("This run did not choose its own number of rounds.")
        return super().obstacle()

    def chart_work(self, axis: RoundAxis) -> Callable[[], Chart]:
        assert self.result.run is not None
        return partial(stopping_chart, self.result.run, axis)

    def describe_round(self, number: int) -> str | None:
        run = self.result.run
        if run is None or not run.inner_losses:
            return None
        nearest = min(run.inner_losses, key=lambda noted: abs(noted - number))
        return round_title(
            nearest, tr("log-loss {loss:.4f}").format(loss=run.inner_losses[nearest])
        )
