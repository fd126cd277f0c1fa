"""The strip over the result pages: how good the model is, how that is known, and the checks."""

import time

from PySide6.QtWidgets import QFrame

from engine.checks import review
from engine.evaluation.estimate import Estimate, Estimates
from engine.evaluation.metrics import at_a_glance
from engine.language import tr
from engine.model.file import Check
from engine.present.metrics import all_named
from engine.progress import Progress
from engine.result import Result
from gui.shell.checks import CheckList
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets.layout import column, row
from gui.widgets.panel import SETTLE_SECONDS
from gui.widgets.text import ElidedLabel, button, describe, label


class Strip(QFrame):
    def __init__(self, workspace: Workspace, checks: CheckList) -> None:
        super().__init__()
        self._workspace, self._wanted = workspace, False
        self._tried: int | None = None
        self.setProperty("look", "strip")
        self.metrics = [(label(look="title"), label(look="muted")) for _ in range(3)]
        self.source = ElidedLabel(look="muted")
        self.back = button(tr("Leave this file"), lambda: workspace.validate_on(None), "link")
        self.stale = label(tr("Out of date: train again"), "mark")
        describe(
            self.stale,
            self.stale.text(),
            tr("The data or the settings have changed since this model was trained."),
        )
        self.checks = checks
        line = row(*(row(*pair, gap=TIGHT) for pair in self.metrics), gap=MARGIN)
        line.addWidget(self.source, 1)
        line.addLayout(row(self.back, self.stale, checks.toggle))
        layout = column(line, checks, gap=0)
        layout.setContentsMargins(MARGIN + GAP, TIGHT, GAP, TIGHT)
        self.setLayout(layout)
        workspace.changed.connect(self._follow)
        self.hide()

    def set_wanted(self, wanted: bool) -> None:
        """Whether the page on show is one of results."""
        self._wanted = wanted
        self._follow(Change.RUN)

    def _follow(self, changes: Change) -> None:
        workspace, result = self._workspace, self._workspace.result
        self.setVisible(
            self._wanted and bool(workspace.project.source or workspace.training.running)
        )
        self.stale.setVisible(workspace.training.stale)
        self.back.setVisible(bool(result and result.external))
        self.source.setText(_source_text(workspace))
        tried, self._tried = self._tried, result.tried if result else None
        if not changes & (Change.RESULT | Change.POINT) and tried == self._tried:
            return
        if result is None or (result.run and not result.run.finished):
            workspace.worker.cancel(id(self))
            self._show_metrics(None, {})
            self.checks.show_checks(None)
            return

        def work(progress: Progress) -> tuple[Estimates, list[Check]]:
            time.sleep(SETTLE_SECONDS)  # a drag's next step cancels it before it has begun
            progress("", 0)
            rows, point = result.assessment, result.point
            return at_a_glance(rows, point) if rows and point else _quick(result), review(result)

        def done(found: tuple[Estimates, list[Check]]) -> None:
            self._show_metrics(result, found[0])
            self.checks.show_checks(found[1])

        self._show_metrics(result, _quick(result))
        workspace.worker.submit(id(self), work, done)

    def _show_metrics(self, result: Result | None, estimates: Estimates) -> None:
        metrics = all_named(estimates, result.operating, result.event) if result else []
        for place, (value, interval) in enumerate(self.metrics):
            value.setVisible(place < len(metrics))
            interval.setVisible(place < len(metrics))
            if place < len(metrics):
                metric = metrics[place]
                value.setText(f"{metric.name} {metric.value_text}")
                describe(value, metric.name, metric.explanation)
                text = tr("(95% CI {interval})") if place == 0 else "({interval})"
                # While a drag goes on, the interval keeps its room, so that nothing jumps.
                interval.setMinimumWidth(0 if metric.interval else interval.width())
                interval.setText(
                    text.format(interval=metric.interval_text) if metric.interval else ""
                )


def _quick(result: Result) -> Estimates:
    """Without a pass over the rows: the values alone, or what a model file holds."""
    two = len(result.classes) == 2
    if not (result.assessment and result.point):
        keys = ("auc", "sensitivity", "specificity") if two else ("error", "class_auc")
        return {key: result.metrics[key] for key in keys if key in result.metrics}
    counts = result.point.counts
    values = {
        "auc": result.assessment.table.auc,
        "sensitivity": counts.sensitivity,
        "specificity": counts.specificity,
    }
    return {key: Estimate.of(value) for key, value in values.items()} if two else {}


def _source_text(workspace: Workspace) -> str:
    result = workspace.result
    if result and result.validated_on:
        text = tr("Validation: {rows}") if result.assessment else tr("As saved: {rows}")
        return text.format(rows=result.validated_on)
    if workspace.training.running or workspace.evaluating:
        return tr("Not validated yet")
    return tr("Not validated")
