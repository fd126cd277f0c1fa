"""The calibration plot, with its slope and intercept."""

from collections.abc import Sequence
from dataclasses import replace

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.estimate import Estimates
from engine.evaluation.metrics import calibration_metrics
from engine.language import tr
from engine.present.charts import Chart, Series
from engine.present.curves import calibration_chart
from engine.present.formats import percent_text
from engine.present.metrics import named
from engine.progress import Progress
from gui.decision.base import PENDING
from gui.decision.chart import ChartPanel
from gui.decision.steering import nearest
from gui.state.workspace import Workspace
from gui.widgets.text import ElidedLabel, tooltip


class CalibrationPanel(ChartPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Whether the risks mean what they say: each dot is a group of rows, and belongs on the "
            "diagonal. With a prevalence of yours, the rows are reweighted to it."
        )
        super().__init__(workspace, tr("Calibration"), explanation)
        self.summary = ElidedLabel(look="muted")
        self.body.addWidget(self.summary)

    def draw(self, assessment: Assessment, point: Point) -> None:
        def work(_progress: Progress) -> tuple[Chart, Estimates]:
            calibration = assessment.calibration(point.operating)
            return calibration_chart(calibration), calibration_metrics(calibration)

        def show(found: tuple[Chart, Estimates]) -> None:
            metrics = [named(key, estimate) for key, estimate in found[1].items()]
            slope, intercept, ratio = (metric.value_text for metric in metrics)
            self.show_chart(found[0])
            self.summary.setText(
                tr("Slope {slope}, intercept {intercept}, O/E {ratio}").format(
                    slope=slope, intercept=intercept, ratio=ratio
                )
            )
            lines = (f"{each.name} {each.text}. {each.explanation}" for each in metrics)
            self.summary.setToolTip(tooltip("\n".join(lines)))

        self.plot.show_chart(replace(self.plot.chart, series=self.plot.chart.series[:1]))
        self.summary.setText(PENDING)
        self.compute(work, show)

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        return ()

    def read_out(self, x: float, y: float) -> str | None:
        if len(self.plot.chart.series) < 2:  # still being worked out
            return None
        dots, intervals = self.plot.chart["curve"], self.plot.chart["intervals"]
        assert intervals.low is not None
        group = nearest(dots.x, dots.y, x, y)
        return tr("Mean risk {risk}\nObserved {observed} ({low} to {high})").format(
            risk=percent_text(dots.x[group]),
            observed=percent_text(dots.y[group]),
            low=percent_text(intervals.low[group]),
            high=percent_text(intervals.y[group]),
        )
