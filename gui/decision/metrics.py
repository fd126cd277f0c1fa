"""The metrics. Those of the cut-off follow a drag; the intervals arrive once it has settled."""

from engine.evaluation.estimate import Estimates
from engine.evaluation.metrics import (
    for_focus,
    headline,
    point_metrics,
    point_metrics_with_intervals,
)
from engine.language import tr
from engine.present.metrics import all_named
from engine.present.sentences import cutoff_reason
from engine.progress import Progress
from gui.decision.base import DecisionPanel, on_show, shows_training
from gui.decision.fields import number_field, show_quietly
from gui.decision.metric_table import MetricTable
from gui.state.change import Change
from gui.state.needs import Need, next_step
from gui.state.workspace import Workspace
from gui.widgets.layout import row
from gui.widgets.panel import Panel
from gui.widgets.text import label


class MetricsPanel(DecisionPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Every metric with its 95% CI, and what it means.")
        super().__init__(workspace, tr("Metrics"), explanation)
        self._settled: Estimates = {}  # the last whole list
        self._setting: tuple[float | None, float] | None = None  # in which that list holds
        self.table = MetricTable(workspace, tr("Metrics"))
        self.beta = number_field(
            0.01,
            100,
            tr("Beta"),
            tr("Any value but 1 adds the F-beta score to the metrics."),
            lambda beta: workspace.set_operating(beta=beta),
        )
        self.body.setSpacing(0)
        self.body.addWidget(self.table, 1)
        self.body.addLayout(row(None, label(tr("Weight of recall in F-beta"), "muted"), self.beta))

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None
        assessment, point = on_show(self.workspace)
        training = shows_training(self.workspace)
        setting = point.operating.prevalence, point.operating.beta
        if Change.RESULT in changes:
            self._setting = None
        standing = self._settled if setting == self._setting else {}

        def work(_progress: Progress) -> Estimates:
            if not standing:
                return (
                    result.metrics
                    if assessment is result.assessment
                    else headline(assessment, point)
                )
            return standing | for_focus(assessment, point_metrics_with_intervals(assessment, point))

        def settled(estimates: Estimates) -> None:
            self._settled, self._setting = estimates, setting
            metrics = all_named(estimates, result.operating, result.event)
            self.table.show_metrics(metrics, of_training=training)

        # Whatever is out of date keeps its place in the list, but not its number.
        quick = for_focus(assessment, point_metrics(point))
        listed = all_named(self._settled | quick, result.operating, result.event)
        self.table.show_metrics(
            listed, self._settled.keys() - standing.keys() - quick.keys(), quick, training
        )
        show_quietly(self.beta, point.operating.beta)
        self.compute_when_settled(work, settled)


class SavedMetricsPanel(Panel):
    """Stands in for the whole page while a model has no rows at hand."""

    needs = Need.MODEL
    follows = Change.RESULT | Change.POINT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace, tr("Metrics, as saved"), tr("What the model file says of its validation.")
        )
        self.advice, self.table = (
            label(look="muted", wrap=True),
            MetricTable(workspace, tr("Saved metrics")),
        )
        self.body.addWidget(self.advice)
        self.body.addWidget(self.table, 1)

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None
        self.advice.setText(
            f"{cutoff_reason(result.operating, result.cutoff)} "
            f"{next_step(self.workspace, Need.VALIDATION) or ''}"
        )
        # With a run, the metrics would be worked out here and now.
        estimates = {} if result.assessment or result.run else result.metrics
        self.table.show_metrics(all_named(estimates, result.operating, result.event))
