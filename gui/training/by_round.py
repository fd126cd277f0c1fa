"""A chart along the rounds. Dragging its line picks that round everywhere."""

from collections.abc import Callable

import pyqtgraph as pg

from engine.present.charts import Chart
from engine.present.rounds import RoundAxis
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour, theme
from gui.training.base import TrainingPanel
from gui.widgets.chart import ChartPlot

_VEIL = 0.55  # over the rounds that are no part of the model on show


class ByRoundPanel(TrainingPanel):
    follows = Change.RESULT | Change.ROUND

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self.axis = RoundAxis.of(1)  # of the chart on show
        self.plot = plot = ChartPlot(workspace, title)
        plot.setAccessibleDescription(explanation)
        plot.setMinimumSize(200, 120)
        self._veil = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        plot.themed(lambda: self._veil.setBrush(theme.colour(Colour.SURFACE, _VEIL)))
        plot.plotItem.addItem(self._veil, ignoreBounds=True)
        self.marker = plot.add_marker(Colour.ACCENT)
        plot.handles = lambda: [(self.marker.value(), None)]
        plot.picked.connect(lambda x, _y: workspace.set_round(self.axis.round_at(x)))
        plot.stepped.connect(lambda by: workspace.set_round(self.number + by))
        plot.read_out = self._read_out
        self.body.addWidget(plot, 1)
        self._drawn: object = None

    def wanted_axis(self) -> RoundAxis:
        return RoundAxis.of(len(self.whole_model.rounds))

    def chart_work(self, axis: RoundAxis) -> Callable[[], Chart]:
        """What makes the chart, in the worker. It is asked again only when `source` changes."""
        raise NotImplementedError

    def source(self) -> tuple[object, ...]:
        return self.result.run or self.result.model, self.booster, self.wanted_axis()

    def describe_round(self, number: int) -> str | None:
        """What hovering says."""
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        source, axis = self.source(), self.wanted_axis()

        def draw(chart: Chart) -> None:
            self._drawn, self.axis = source, axis
            self.plot.show_chart(chart)
            self._mark_round()

        self._mark_round()
        if self._drawn != source:
            self.work_out(self.chart_work(axis), draw)

    def _mark_round(self) -> None:
        self.marker.setValue(self.axis.place(self.number))
        self._veil.setRegion([*map(self.axis.place, (self.number + 0.5, 9 * self.axis.last + 1))])

    def _read_out(self, x: float, _y: float) -> str | None:
        if self.workspace.result is None:
            return None
        return self.describe_round(min(self.axis.round_at(x), len(self.whole_model.rounds)))
