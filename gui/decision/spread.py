"""The spread of the risks in each class, with the cut-off through it."""

from collections.abc import Sequence

from engine.evaluation.assessment import Assessment, Point
from engine.language import tr
from engine.present.charts import Series
from engine.present.curves import spread_chart, spread_marks
from engine.present.formats import percent_text
from gui.decision.chart import ChartPanel
from gui.decision.steering import set_cutoff, step_cutoff
from gui.state.workspace import Workspace


class SpreadPanel(ChartPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "The risks of the cases with the event, upwards, and of those without, downwards. "
            "Everything from the line to the right raises an alarm."
        )
        super().__init__(workspace, tr("Risks"), explanation)
        self.steer(lambda x, _y: set_cutoff(workspace, round(x, 3)), step_cutoff)

    def draw(self, assessment: Assessment, point: Point) -> None:
        self.show_chart(spread_chart(assessment, point.operating))

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        return spread_marks(assessment, point)

    def read_out(self, x: float, y: float) -> str:
        edges = self.plot.chart["events"].x
        bar = int(edges[1:-1].searchsorted(x, "right"))
        span = tr("Risks from {low} to {high}").format(
            low=percent_text(edges[bar]), high=percent_text(edges[bar + 1])
        )
        shares = [
            tr("{share} of “{name}”").format(share=percent_text(abs(each.y[bar])), name=each.name)
            for each in self.plot.chart.series
        ]
        return "\n".join([span, *shares])
