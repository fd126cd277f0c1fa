"""The loss on rows held back from training, by which a run chooses its number of rounds."""

from engine.language import tr
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import round_title
from gui.training.by_round import ByRoundPanel


class StoppingPanel(ByRoundPanel):
    needs = Need.RUN

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Training tries its rounds on some of its own rows, which it holds back for that, and "
            "keeps the round with the lowest log-loss: where the risks fit those rows best. The "
            "held-out rows have no say in this."
        )
        super().__init__(workspace, tr("Choosing where to stop"), explanation, tr("Log-loss"))
        self.losses = self.plot.add_line(Colour.BROWN)
        self.best = self.plot.add_marker(Colour.TEXT, dashed=True)
        self.best.setZValue(3)

    def draw_rounds(self) -> None:
        run = self.result.run
        assert run is not None

        def draw(losses: dict[int, float]) -> None:
            self.losses.setData(list(losses), list(losses.values()))
            self.best.setValue(run.auto_round)

        self.plot_rounds(lambda: run.inner_losses, draw)

    def describe_round(self, number: int) -> str | None:
        run = self.result.run
        if run is None or not run.inner_losses:
            return None
        nearest = min(run.inner_losses, key=lambda noted: abs(noted - number))
        return round_title(
            nearest, tr("log-loss {loss:.4f}").format(loss=run.inner_losses[nearest])
        )
