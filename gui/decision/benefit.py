"""The decision curve: net benefit against treating all and treating none."""

from collections.abc import Sequence

import numpy as np

from engine.evaluation.assessment import Assessment, Point
from engine.language import tr
from engine.present.charts import Series
from engine.present.curves import benefit_chart, benefit_marks
from engine.present.formats import percent_text
from gui.decision.chart import ChartPanel
from gui.decision.steering import set_cutoff, step_cutoff
from gui.state.workspace import Workspace


class BenefitPanel(ChartPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "The decision curve. The model is worth using at the cut-offs where it lies above "
            "both treating all and treating none."
        )
        super().__init__(workspace, tr("Net benefit"), explanation)
        self.steer(lambda x, _y: set_cutoff(workspace, round(x, 3)), step_cutoff)

    def draw(self, assessment: Assessment, point: Point) -> None:
        self.show_chart(benefit_chart(assessment, point.operating))

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        return benefit_marks(assessment, point)

    def read_out(self, x: float, y: float) -> str:
        model, everyone = self.plot.chart["curve"], self.plot.chart["all"]
        place = np.abs(model.x - x).argmin()
        return tr("Cut-off {cutoff}\nModel {model:z.3f}\nTreat all {everyone:z.3f}").format(
            cutoff=percent_text(model.x[place]), model=model.y[place], everyone=everyone.y[place]
        )
