"""The chosen cohort's curves, for the frozen model and each update."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.errors import InputError
from engine.language import tr
from engine.present.charts import Chart
from engine.present.checkup import benefit_overlay, calibration_overlay, roc_overlay
from engine.progress import Progress
from engine.updating.checkup import Appraisal, Checkup
from gui.state.workspace import Workspace
from gui.validate.base import CheckupPanel
from gui.widgets.chart import ChartPlot


class CheckupCurves(CheckupPanel):
    def __init__(
        self,
        title: str,
        explanation: str,
        chart_of: Callable[[Sequence[Appraisal]], Chart | None],
        workspace: Workspace,
    ) -> None:
        super().__init__(workspace, title, explanation)
        self._chart_of = chart_of
        self.plot = ChartPlot(workspace, title)
        self.plot.setAccessibleDescription(explanation)
        self.body.addWidget(self.plot, 1)

    def show_checkup(self, checkup: Checkup, chosen: Appraisal) -> None:
        chart_of, models = self._chart_of, checkup.on(chosen.file)

        def work(_progress: Progress) -> Chart:
            if (chart := chart_of(models)) is None:
                raise InputError(tr("There are no validation rows of both classes to draw."))
            return chart

        self.compute(work, self.plot.show_chart)


CURVES = (
    partial(
        CheckupCurves,
        tr("Calibration"),
        tr("Above the diagonal the risks are too low, and below it too high."),
        calibration_overlay,
    ),
    partial(
        CheckupCurves,
        tr("Net benefit"),
        tr("The decision curve. Higher is better."),
        benefit_overlay,
    ),
    partial(
        CheckupCurves,
        tr("ROC"),
        tr("Correcting the level or the slope leaves this curve as it is."),
        roc_overlay,
    ),
)
