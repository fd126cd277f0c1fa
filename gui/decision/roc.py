"""The ROC curve. Dragging its point sets the cut-off by hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.estimate import Estimate
from engine.language import tr
from engine.present.charts import Series
from engine.present.curves import band_series, roc_chart, roc_figure, roc_marks
from engine.present.formats import percent_text
from engine.present.metrics import named
from gui.decision.base import on_show, shows_training
from gui.decision.chart import ChartPanel
from gui.decision.steering import nearest, set_entry, step_entry
from gui.state.workspace import Workspace
from gui.widgets.text import describe, label


class RocPanel(ChartPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "What every cut-off finds, against the false alarms that it raises. Drag the point, "
            "or use the arrow keys, to set the cut-off by hand."
        )
        super().__init__(workspace, tr("ROC curve"), explanation)
        self.auc = label(look="muted")
        self.header.addWidget(self.auc)
        self.steer(
            lambda x, y: set_entry(workspace, self._entry_near(x, y)), step_entry, ("point",)
        )

    def draw(self, assessment: Assessment, point: Point) -> None:
        chart, nothing = roc_chart(assessment.table), np.empty(0)
        # An empty band holds the real one's place in the legend, so that the plot keeps its size.
        self.show_chart(replace(chart, series=(band_series(*[nothing] * 3), *chart.series)))
        self.compute_when_settled(lambda _progress: roc_figure(assessment), self.show_chart)
        auc = named("auc", Estimate.of(assessment.table.auc))
        text = tr("Training AUC {auc}") if shows_training(self.workspace) else tr("AUC {auc}")
        self.auc.setText(text.format(auc=auc.text))
        describe(self.auc, auc.name, auc.explanation)

    def marks(self, assessment: Assessment, point: Point) -> Sequence[Series]:
        return roc_marks(assessment, point)

    def read_out(self, x: float, y: float) -> str:
        assessment, point = on_show(self.workspace)
        entry = self._entry_near(x, y)
        counts = assessment.table.counts_at(entry)
        return tr("Cut-off {cutoff}\nSensitivity {sensitivity}\nSpecificity {specificity}").format(
            cutoff=percent_text(assessment.cutoff_of(entry, point.operating)),
            sensitivity=percent_text(counts.sensitivity),
            specificity=percent_text(counts.specificity),
        )

    def _entry_near(self, x: float, y: float) -> int:
        table = on_show(self.workspace)[0].table
        return int(table.drawn[nearest(*table.roc(table.drawn), x, y)])
