"""The panel that every curve of the Decision page is built on."""

from collections.abc import Callable, Container, Sequence

from engine.evaluation.assessment import Assessment, Point
from engine.present.charts import Chart, Series, of_training_rows
from gui.decision.base import DecisionPanel, on_show, shows_training
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.chart import ChartPlot


class ChartPanel(DecisionPanel):
    """A chart that is drawn once for each view and prevalence, and the marks that move on it."""

    needs_both_classes = True

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self._prevalence: float | None = None
        self.plot = ChartPlot(workspace, title)
        self.plot.setAccessibleDescription(explanation)
        self.plot.read_out = self.read_out
        self.body.addWidget(self.plot, 1)

    def steer(
        self,
        picked: Callable[[float, float], None],
        stepped: Callable[[Workspace, int], None],
        handles: Container[str] = ("point", "line"),
    ) -> None:
        """Say what dragging the marks with these keys does, and what the arrow keys do."""
        self.plot.draggable = handles
        self.plot.picked.connect(picked)
        self.plot.stepped.connect(lambda step: stepped(self.workspace, step))

    def show_chart(self, chart: Chart) -> None:
        """A chart of the training rows says so itself, since it may be exported."""
        self.plot.show_chart(of_training_rows(chart) if shows_training(self.workspace) else chart)

    def draw(self, assessment: Assessment, point: Point) -> None:
        raise NotImplementedError

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        raise NotImplementedError

    def read_out(self, x: float, y: float) -> str | None:
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        if Change.RESULT in changes or point.operating.prevalence != self._prevalence:
            self._prevalence = point.operating.prevalence
            self.draw(assessment, point)
        self.plot.show_marks(self.marks(assessment, point))
