"""The cost curve. Dragging its line sets the costs."""

from collections.abc import Sequence

import numpy as np

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.costs import ratio_at
from engine.evaluation.estimate import Estimate
from engine.language import tr
from engine.present.charts import Series
from engine.present.curves import cost_chart, cost_marks
from engine.present.formats import ratio_text
from engine.present.metrics import named
from gui.decision.base import on_show
from gui.decision.chart import ChartPanel
from gui.decision.steering import rounded, set_ratio, step_ratio
from gui.state.workspace import Workspace
from gui.widgets.text import describe, label

_EDGE = 0.001  # the very ends stand for a cost of nothing


class CostCurvePanel(ChartPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each grey line is the cost of one cut-off, as misses come to matter more from left to "
            "right. Drag the upright line, or use the arrow keys, to change the costs."
        )
        super().__init__(workspace, tr("Cost curve"), explanation)
        self.area = label(look="muted")
        self.header.addWidget(self.area)
        self.steer(lambda x, _y: set_ratio(workspace, self._ratio_at(x)), step_ratio)

    def draw(self, assessment: Assessment, point: Point) -> None:
        self.show_chart(cost_chart(assessment.table))
        area = named("cost_area", Estimate.of(assessment.envelope.area))
        self.area.setText(tr("Area {area}").format(area=area.text))
        describe(self.area, area.name, area.explanation)

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        return cost_marks(assessment, point)

    def read_out(self, x: float, y: float) -> str:
        lowest = float(on_show(self.workspace)[0].envelope.at(np.array(x)))
        text = tr("A miss costs {ratio} × a false alarm\nLowest cost, in hindsight: {lowest:.3f}")
        return text.format(ratio=ratio_text(self._ratio_at(x)), lowest=lowest)

    def _ratio_at(self, x: float) -> float:
        prevalence = on_show(self.workspace)[1].prevalence
        return rounded(ratio_at(min(max(x, _EDGE), 1 - _EDGE), prevalence))
