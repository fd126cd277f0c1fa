"""The precision-recall curve. Dragging its point sets the cut-off by hand."""

from collections.abc import Sequence

from engine.evaluation.assessment import Assessment, Point
from engine.language import tr
from engine.present.charts import Series
from engine.present.curves import pr_chart, pr_marks
from engine.present.formats import percent_text
from gui.decision.base import on_show
from gui.decision.chart import ChartPanel
from gui.decision.steering import nearest, set_entry, step_entry
from gui.state.workspace import Workspace


class PrecisionPanel(ChartPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "How many alarms are right (precision), against how many events are found (recall), "
            "at the prevalence in use."
        )
        super().__init__(workspace, tr("Precision-recall"), explanation)
        self.steer(lambda x, y: set_entry(workspace, self._entry_near(x, y)), step_entry)

    def draw(self, assessment: Assessment, point: Point) -> None:
        self.show_chart(pr_chart(assessment.table, point.operating.prevalence))

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        return pr_marks(assessment, point)

    def read_out(self, x: float, y: float) -> str:
        assessment, point = on_show(self.workspace)
        entry = self._entry_near(x, y)
        counts = assessment.table.counts_at(entry).at_prevalence(point.operating.prevalence)
        return tr("Cut-off {cutoff}\nRecall {recall}\nPrecision {precision}").format(
            cutoff=percent_text(assessment.cutoff_of(entry, point.operating)),
            recall=percent_text(counts.sensitivity),
            precision=percent_text(counts.precision),
        )

    def _entry_near(self, x: float, y: float) -> int:
        assessment, point = on_show(self.workspace)
        table = assessment.table
        counts = table.counts(table.drawn).at_prevalence(point.operating.prevalence)
        return int(table.drawn[nearest(counts.sensitivity, counts.precision, x, y)])
