"""The steps from an average case to this one, as bars that each start where the last ended."""

import math
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from engine.arrays import Floats
from engine.explain.case import Explanation
from engine.export.figures import FigureSettings, Painted
from engine.language import tr
from engine.present.formats import percent_text
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.widgets.legend import Key
from gui.widgets.pictures import painted
from gui.widgets.plot import Plot

MOST_BARS = 10
_WIDEST_NAME = 210  # pixels
_TICK_ROOM = 56
# With each its complement; the earlier have the first claim on the room.
_TICKED_RISKS = (0.5, 0.1, 0.01, 0.25, 0.05, 0.001, 0.02, 0.4, 0.15, 0.005, 0.0001, 0.000001)


def _log_odds(risk: float) -> float:
    return math.log(risk / (1 - risk))


class Waterfall(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Why this risk"))
        self.setAccessibleDescription(tr("What each predictor adds to the log-odds of this case."))
        self.names: list[str] = []  # from the top down; the last is the total
        self.amounts: list[str] = []
        self._joints = self.add_line(Colour.REFERENCE, 1)
        self._raising, self._lowering = map(self.add_bars, (Colour.EVENT, Colour.NON_EVENT))
        self._ends = self.add_points(Colour.TEXT, 11)
        self._cutoff = self.add_marker(Colour.OPERATING, dashed=True)
        self.plotItem.invertY(True)
        self.plotItem.showAxis("right")
        for side in "left", "right":
            self.plotItem.getAxis(side).setStyle(tickLength=0, tickTextOffset=GAP)
        self.themed(self._style_sides)
        self.read_out = self._read_out

    def show_explanation(self, explanation: Explanation, event: str, cutoff: float | None) -> None:
        amounts = np.array([bar.amount for bar in explanation.bars])
        ends, rows = amounts.cumsum(), np.arange(len(amounts))
        for bars, sign in (self._raising, 1), (self._lowering, -1):
            own = rows[(sign * amounts > 0) & (rows > 0)]
            left = np.minimum(ends[own - 1], ends[own])
            bars.setOpts(x=None, x0=left, width=np.abs(amounts[own]), y=own, height=0.62)
        self._joints.setData(ends.repeat(2), (rows[:, None] + [0, 1]).ravel(), connect="pairs")
        self._ends.setData([ends[0], ends[-1]], [0, len(rows)])
        keys = [Key(tr("raises the risk"), Colour.EVENT, "box")]
        keys.append(Key(tr("lowers it"), Colour.NON_EVENT, "box"))
        shown = ends
        self._cutoff.setVisible(cutoff is not None and 0 < cutoff < 1)
        if cutoff is not None and 0 < cutoff < 1:
            self._cutoff.setValue(_log_odds(cutoff))
            shown = np.append(ends, _log_odds(cutoff))
            keys.append(Key(tr("cut-off"), Colour.OPERATING, "dashes"))
        self.set_legend(keys)
        self.set_labels(tr("Risk of “{event}”, on the scale of log-odds").format(event=event), "")
        self._name_rows(explanation, ends)
        lines = max(len(rows), MOST_BARS // 2)  # so that a few bars do not grow fat
        self.setRange(xRange=(shown.min() - 0.4, shown.max() + 0.4), yRange=(-1, lines + 0.6))
        self._tick_risks()

    def drawing(self, settings: FigureSettings) -> Painted:
        """With whole names, each beside its amount."""
        picture = painted(self, settings)
        rows = (f"{name} ({amount})" for name, amount in zip(self.names, self.amounts, strict=True))
        return replace(picture, frame=replace(picture.frame, y_ticks=tuple(enumerate(rows))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if "names" in vars(self):  # pyqtgraph calls this while it is being built
            self._tick_risks()

    def _read_out(self, _x: float, y: float) -> str | None:
        if not 0 <= round(y) < len(self.names):
            return None
        amount = self.amounts[round(y)].removeprefix("= ")
        return tr("{name}\n{amount} in log-odds").format(name=self.names[round(y)], amount=amount)

    def _name_rows(self, explanation: Explanation, ends: Floats) -> None:
        self.names = [
            f"{bar.name}: {bar.value}" if bar.value else bar.name for bar in explanation.bars
        ]
        self.names.append(tr("This case"))
        # The running total is what is rounded, so that the metrics add up as they are printed.
        start, *steps = np.diff(ends.round(2), prepend=0)
        self.amounts = [f"{start:z.2f}", *(f"{step:+z.2f}" for step in steps)]
        self.amounts.append(f"= {ends.round(2)[-1]:z.2f}")
        metrics = self.fontMetrics()
        # Without its heading, a total of 0.63 would pass for a risk.
        for side, texts in ("left", ["", *self.names]), ("right", [tr("log-odds"), *self.amounts]):
            fitted = [
                metrics.elidedText(t, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME) for t in texts
            ]
            axis = self.plotItem.getAxis(side)
            axis.setTicks([list(enumerate(fitted, start=-1))])
            axis.setWidth(max(map(metrics.horizontalAdvance, fitted)) + 2 * GAP)

    def _tick_risks(self) -> None:
        (low, high), _ = self.plotItem.vb.viewRange()
        room = _TICK_ROOM * (high - low) / max(self.width() - _WIDEST_NAME, 1)
        ticks: list[tuple[float, str]] = []
        for risk in (each for low_risk in _TICKED_RISKS for each in (low_risk, 1 - low_risk)):
            if all(abs(_log_odds(risk) - place) >= room for place, _ in ticks):
                ticks.append((_log_odds(risk), percent_text(risk)))
        self.plotItem.getAxis("bottom").setTicks([ticks])

    def _style_sides(self) -> None:
        for side in "left", "right":
            axis = self.plotItem.getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(theme.colour(Colour.TEXT))
