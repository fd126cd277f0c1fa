"""The margins of the training rows: their spread at this round, and how it moved by round."""

from collections.abc import Callable

import numpy as np

from engine.language import tr
from engine.present.charts import Chart
from engine.present.formats import percent_text
from engine.present.margins import margin_chart, margin_trend_chart
from engine.present.rounds import RoundAxis
from engine.present.thinning import Curve
from engine.teaching.lesson import lesson_of
from engine.teaching.margins import MOST_ROWS, MarginCurves
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.training.base import TrainingPanel, round_title
from gui.training.by_round import ByRoundPanel
from gui.widgets.chart import ChartPlot
from gui.widgets.text import ElidedLabel

_EXPLANATION = tr(
    "A row's margin is how far the vote is on the side of its true class: 1 if every rule is "
    "right about it, −1 if every rule is wrong. Below 0 it is a mistake."
)


class MarginsPanel(TrainingPanel):
    needs = Need.RUN

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Margins"), _EXPLANATION)
        self.source = ElidedLabel(look="muted")
        self.header.addWidget(self.source)
        self.plot = ChartPlot(workspace, tr("Margins"))
        self.plot.setAccessibleDescription(_EXPLANATION)
        self.plot.read_out = self._read_out
        self.body.addWidget(self.plot, 1)

    def refresh(self, changes: Change) -> None:
        run, number = self.result.run, self.result.round
        assert run is not None
        earlier = max(1, number // 10)

        def work() -> list[Curve]:
            curves = lesson_of(run).kept(MarginCurves)
            return [curves.distribution(at) for at in (earlier, number)]

        def draw(curves: list[Curve]) -> None:
            self.plot.show_chart(margin_chart(dict(zip((earlier, number), curves, strict=True))))
            text = tr("Of the {rows:,} training rows")
            if len(run.training) > MOST_ROWS:
                text = tr("Of {some:,} of the {rows:,} training rows")
            self.source.setText(text.format(some=MOST_ROWS, rows=len(run.training)))

        self.work_out(work, draw)

    def _read_out(self, x: float, _y: float) -> str | None:
        if not self.plot.chart.series:
            return None
        margins, shares = self.plot.chart["now"].x, self.plot.chart["now"].y
        share = shares[max(int(margins.searchsorted(x, "right")) - 1, 0)] / 100
        text = tr("{share} of the rows have a margin up to {margin:.2f}")
        return text.format(share=percent_text(share), margin=x)


class MarginTrendPanel(ByRoundPanel):
    needs = Need.RUN

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Margins by round"), _EXPLANATION)

    def chart_work(self, axis: RoundAxis) -> Callable[[], Chart]:
        run = self.result.run
        assert run is not None
        return lambda: margin_trend_chart(lesson_of(run).kept(MarginCurves).by_round(), axis)

    def describe_round(self, number: int) -> str | None:
        if not self.plot.chart.series:
            return None
        medians = self.plot.chart["median"]
        nearest = np.abs(medians.x - self.axis.place(number)).argmin()
        text = tr("median margin {margin:.2f}").format(margin=medians.y[nearest])
        return round_title(self.axis.round_at(medians.x[nearest]), text)
