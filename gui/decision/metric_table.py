"""A table with one metric in each row, which explains that metric on hover."""

from collections.abc import Container, Sequence

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip

from engine.language import tr
from engine.present.metrics import Metric
from gui.decision.base import PENDING
from gui.theme import Colour
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import tooltip


class MetricTable(LazyTable):
    explanations: Sequence[str] = ()

    def show_metrics(
        self,
        metrics: Sequence[Metric],
        no_value: Container[str] = (),
        no_interval: Container[str] = (),
    ) -> None:
        """The two sets hold the keys of metrics that are still being worked out."""
        self.explanations = [metric.explanation for metric in metrics]
        values = [PENDING if one.key in no_value else one.value_text for one in metrics]
        intervals = [
            PENDING if one.key in no_value or one.key in no_interval else one.interval_text
            for one in metrics
        ]
        fields = [
            Field(tr("Metric"), lambda row: metrics[row].name),
            Field(tr("Value"), values.__getitem__, numeric=True),
            Field(
                tr("95% CI"),
                intervals.__getitem__,
                numeric=True,
                explanation=tr("The range in which the true value plausibly lies."),
                colour=lambda _row: Colour.MUTED,
            ),
        ]
        self.set_rows(len(metrics), fields)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.rowAt(event.pos().y())) >= 0:
            text = f"{self.text(row, 0)}\n{self.explanations[row]}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)
