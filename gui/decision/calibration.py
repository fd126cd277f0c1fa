"""The calibration plot, with its slope, intercept and Brier score."""

from collections.abc import Sequence
from dataclasses import replace

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.charts import Chart, Series
from engine.evaluation.curves import calibration_chart
from engine.evaluation.figure import Figure
from engine.evaluation.figures import calibration_figures
from engine.language import tr
from engine.present.formats import percent_text
from gui.decision.base import PENDING
from gui.decision.chart import ChartPanel
from gui.decision.steering import nearest
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.text import ElidedLabel, tooltip


class CalibrationPanel(ChartPanel):
    follows = Change.VIEW

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Whether the risks mean what they say: each dot is a group of rows, and belongs on the "
            "diagonal. Risks are shown at the data's own prevalence."
        )
        super().__init__(workspace, tr("Calibration"), explanation)
        self.summary = ElidedLabel(look="muted")
        self.body.addWidget(self.summary)

    def draw(self, assessment: Assessment, point: Point) -> None:
        def show(found: tuple[Chart, list[Figure]]) -> None:
            chart, figures = found
            brier, slope, intercept = (figure.value_text for figure in figures)
            text = tr("Slope {slope}, intercept {intercept}, Brier score {brier}")
            self.plot.show_chart(chart)
            self.summary.setText(text.format(slope=slope, intercept=intercept, brier=brier))
            lines = (f"{each.name} {each.text}. {each.explanation}" for each in figures)
            self.summary.setToolTip(tooltip("\n".join(lines)))

        self.plot.show_chart(replace(self.plot.chart, series=self.plot.chart.series[:1]))
        self.summary.setText(PENDING)
        self.compute(
            lambda _: (calibration_chart(assessment), calibration_figures(assessment)), show
        )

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
