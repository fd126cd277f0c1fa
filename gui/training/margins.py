"""The margins of the training rows: their spread at this round, and how it moved by round."""

import numpy as np

from engine.language import tr
from engine.present.formats import percent_text
from engine.teaching.history import Curve
from engine.teaching.lesson import lesson_of
from engine.teaching.margins import MOST_ROWS, MarginCurves
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import TrainingPanel, round_title
from gui.training.by_round import ByRoundPanel
from gui.widgets.legend import Key
from gui.widgets.plot import Plot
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
        self.plot = Plot(
            workspace, tr("Margins"), tr("Margin (below 0 is a mistake)"), tr("Rows up to it (%)")
        )
        self.plot.setAccessibleDescription(_EXPLANATION)
        self.plot.setRange(xRange=(-1, 1), yRange=(0, 100), padding=0.02)
        self.plot.add_marker(Colour.BORDER).setValue(0)
        self.earlier = self.plot.add_line(Colour.REFERENCE, 1)
        self.now = self.plot.add_line(Colour.TRAINING)
        self.plot.read_out = self._read_out
        self.body.addWidget(self.plot, 1)

    def refresh(self, changes: Change) -> None:
        run, number = self.result.run, self.result.round
        assert run is not None
        earlier = max(1, number // 10)

        def work() -> list[Curve]:
            curves = lesson_of(run).kept(MarginCurves)
            return [curves.distribution(at) for at in (number, earlier)]

        def draw(curves: list[Curve]) -> None:
            for line, curve in zip((self.now, self.earlier), curves, strict=True):
                line.setData(curve.x, 100 * curve.y)
            shown = {earlier: Colour.REFERENCE, number: Colour.TRAINING}
            name = tr("Round {number:,}")
            self.plot.set_legend([Key(name.format(number=at), shown[at]) for at in shown])
            text = tr("Of the {rows:,} training rows")
            if len(run.training) > MOST_ROWS:
                text = tr("Of {some:,} of the {rows:,} training rows")
            self.source.setText(text.format(some=MOST_ROWS, rows=len(run.training)))

        self.work_out(work, draw)

    def _read_out(self, x: float, _y: float) -> str | None:
        margins, shares = self.now.getData()
        if not len(margins):
            return None
        share = shares[max(np.searchsorted(margins, x, "right") - 1, 0)] / 100
        text = tr("{share} of the rows have a margin up to {margin:.2f}")
        return text.format(share=percent_text(share), margin=x)


class MarginTrendPanel(ByRoundPanel):
    needs = Need.RUN

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Margins by round"), _EXPLANATION, tr("Margin"))
        self.plot.add_marker(Colour.BORDER, angle=0).setValue(0)
        colours = Colour.REFERENCE, Colour.BROWN, Colour.TRAINING
        self.lines = [
            self.plot.add_line(colour, 2 if colour is Colour.TRAINING else 1)
            for colour in (*colours, *colours[1::-1])
        ]
        names = tr("Middle 90 % of the rows"), tr("IQR"), tr("Median")
        self.plot.set_legend(list(map(Key, names, colours))[::-1])

    def draw_rounds(self) -> None:
        run = self.result.run
        assert run is not None
        self.plot_rounds(lambda: lesson_of(run).kept(MarginCurves).by_round(), self._draw)

    def describe_round(self, number: int) -> str | None:
        rounds, medians = self.lines[len(self.lines) // 2].getData()
        if not len(rounds):
            return None
        nearest = np.abs(rounds - number).argmin()
        text = tr("median margin {margin:.2f}").format(margin=medians[nearest])
        return round_title(int(rounds[nearest]), text)

    def _draw(self, curves: list[Curve]) -> None:
        for line, curve in zip(self.lines, curves, strict=True):
            line.setData(*curve)
        self.plot.setYRange(-1, 1, padding=0.03)
