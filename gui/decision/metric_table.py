"""A table with one metric in each row."""

from collections.abc import Container, Sequence

from engine.language import tr
from engine.present.metrics import Metric
from gui.decision.base import PENDING
from gui.theme import Colour
from gui.widgets.table import Field, LazyTable


class MetricTable(LazyTable):
    def show_metrics(
        self,
        metrics: Sequence[Metric],
        no_value: Container[str] = (),
        no_interval: Container[str] = (),
        of_training: bool = False,
    ) -> None:
        """The two sets hold the keys of metrics that are still being worked out."""
        values = [PENDING if one.key in no_value else one.value_text for one in metrics]
        intervals = [
            PENDING if one.key in no_value or one.key in no_interval else one.interval_text
            for one in metrics
        ]
        fields = [
            Field(
                tr("Metric, on training rows") if of_training else tr("Metric"),
                lambda row: metrics[row].name,
            ),
            Field(tr("Value"), values.__getitem__, numeric=True),
            Field(
                tr("95% CI"),
                intervals.__getitem__,
                numeric=True,
                explanation=tr("The range in which the true value plausibly lies."),
                colour=lambda _row: Colour.MUTED,
            ),
            Field(
                tr("Meaning"),
                lambda row: metrics[row].explanation,
                colour=lambda _row: Colour.MUTED,
                stretch=True,
            ),
        ]
        self.set_rows(len(metrics), fields)
