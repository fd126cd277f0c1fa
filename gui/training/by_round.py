"""A plot along the rounds. Picking a round in it picks that round everywhere."""

from collections.abc import Callable
from typing import TypeVar

import pyqtgraph as pg

from engine.language import tr
from engine.present.ticks import round_ticks
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour, theme
from gui.training.base import TrainingPanel
from gui.widgets.plot import Plot

T = TypeVar("T")

_VEIL = 0.55  # over the rounds that are no part of the model on show
_AXIS_WIDTH = 60  # pixels: the same in every plot, so that their rounds line up
_NARROW = 300  # pixels


class ByRoundPanel(TrainingPanel):
    follows = Change.RESULT | Change.ROUND

    def __init__(self, workspace: Workspace, title: str, explanation: str, y_label: str) -> None:
        super().__init__(workspace, title, explanation)
        self.plot = plot = Plot(workspace, title, tr("Round"), y_label)
        plot.setAccessibleDescription(explanation)
        plot.plotItem.getAxis("left").setWidth(_AXIS_WIDTH)
        self._veil = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        plot.themed(lambda: self._veil.setBrush(theme.colour(Colour.SURFACE, _VEIL)))
        plot.plotItem.addItem(self._veil, ignoreBounds=True)
        self.marker = plot.add_marker(Colour.ACCENT)
        for height, item in enumerate((self._veil, self.marker), start=1):
            item.setZValue(height)
        plot.handles = lambda: [(self.marker.value(), None)]
        plot.picked.connect(lambda x, _y: workspace.set_round(round(x)))
        plot.stepped.connect(lambda by: workspace.set_round(self.marker.value() + by))
        plot.read_out = self._read_out
        self.body.addWidget(plot, 1)
        self._drawn: object = None

    def refresh(self, changes: Change) -> None:
        number, last = self.workspace.round or self.result.round, len(self.whole_model.rounds)
        self.marker.setValue(number)
        self._veil.setRegion((number + 0.5, 2 * last + 1))
        if self._drawn != self._source():
            self.draw_rounds()

    def draw_rounds(self) -> None:
        """Call `plot_rounds`. It is needed only when the run or the class is another."""
        raise NotImplementedError

    def describe_round(self, number: int) -> str | None:
        """What hovering says."""
        raise NotImplementedError

    def plot_rounds(self, work: Callable[[], T], draw: Callable[[T], None]) -> None:
        source, last = self._source(), len(self.whole_model.rounds)

        def done(result: T) -> None:
            self._drawn = source
            self.plot.setXRange(0.5, last + 0.5, padding=0.01)
            most = 5 if self.plot.width() > _NARROW else 2
            ticks = {1, *map(round, round_ticks(last / 8, last, most, whole=True))}
            self.plot.plotItem.getAxis("bottom").setTicks([[(at, f"{at:,}") for at in ticks]])
            draw(result)

        self.work_out(work, done)

    def _source(self) -> object:
        return self.result.run or self.result, self.booster

    def _read_out(self, x: float, _y: float) -> str | None:
        if self.workspace.result is None:
            return None
        return self.describe_round(max(1, min(round(x), len(self.whole_model.rounds))))
