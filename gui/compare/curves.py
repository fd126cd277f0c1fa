"""The curves of all entries, drawn over each other."""

from typing import Any

import numpy as np

from engine.comparing.comparison import Comparison, Standing
from engine.evaluation.charts import Chart
from engine.evaluation.curves import benefit_chart, cost_chart, pr_chart, roc_chart
from engine.language import tr
from engine.study import Operating
from gui.compare.base import ComparisonPanel
from gui.state.workspace import Workspace
from gui.theme import Colour, series_colour
from gui.widgets.legend import Key
from gui.widgets.plot import Plot, pen

_REFERENCES = {"chance": Colour.REFERENCE, "all": Colour.REFERENCE, "none": Colour.TEXT}


def _entry_colour(position: int) -> Colour:
    """The run on show has the colour that its curves have on the Decision page."""
    colour = series_colour(position)
    return {series_colour(0): Colour.HELD_OUT, Colour.HELD_OUT: series_colour(0)}.get(
        colour, colour
    )


class Curves(ComparisonPanel):
    """The first entry's chart gives the axes and the lines to compare with."""

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self.plot = Plot(workspace, title)
        self.plot.setAccessibleDescription(explanation)
        self.plot.read_out = self._read_out
        self.charts: list[tuple[str, Chart]] = []
        self._lines: list[Any] = []
        self._marker = self.plot.add_marker(Colour.OPERATING)
        self.body.addWidget(self.plot, 1)

    def chart(self, standing: Standing, operating: Operating) -> Chart | None:
        raise NotImplementedError

    def marked(self, comparison: Comparison) -> tuple[float, str] | None:
        """Where the operating point lies across the plot, and what to call that."""
        return None

    def lack(self, comparison: Comparison) -> str | None:
        return None if comparison.overlaid else tr("These rows hold only one class.")

    def show_comparison(self, comparison: Comparison) -> None:
        standings = comparison.standings
        charts = {
            at: chart
            for at in comparison.overlaid
            if (chart := self.chart(standings[at], comparison.operating))
        }
        self.charts = [(standings[at].entry.name, chart) for at, chart in charts.items()]
        first = charts[0]
        drawn = [
            (chart["curve"], Key(standings[at].entry.name, _entry_colour(at)))
            for at, chart in charts.items()
        ] + [
            (series, Key(series.name, _REFERENCES[series.key], "dashes"))
            for series in first.series
            if series.key in _REFERENCES
        ]
        self._lines += [self.plot.add_line(Colour.TEXT) for _ in drawn[len(self._lines) :]]
        for line in self._lines[len(drawn) :]:
            line.clear()
        for depth, (line, (series, key)) in enumerate(zip(self._lines, drawn, strict=False)):
            dashed = key.shape == "dashes"
            line.setData(series.x, series.y, pen=pen(key.colour, 1.2 if dashed else 2, dashed))
            line.setZValue(-depth)
        keys = [key for _, key in drawn if key.text]
        mark = self.marked(comparison)
        self._marker.setVisible(mark is not None)
        if mark:
            self._marker.setValue(mark[0])
            keys.append(Key(mark[1], Colour.OPERATING))
        self.plot.set_legend(keys)
        self.plot.set_labels(first.x_label, first.y_label)
        self.plot.setRange(xRange=first.x_range, yRange=first.y_range, padding=0.02)

    def _read_out(self, x: float, _y: float) -> str | None:
        if not self.charts:
            return None
        heights = [
            f"{name}: {np.interp(x, chart['curve'].x, chart['curve'].y):z.3f}"
            for name, chart in self.charts
        ]
        title = tr("{quantity} at {x:.2f}").format(quantity=self.charts[0][1].y_label, x=x)
        return "\n".join([title, *heights])


class RocCurves(Curves):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("ROC"), tr("Nearer to the top left corner is better."))

    def chart(self, standing: Standing, operating: Operating) -> Chart:
        return roc_chart(standing.assessment.table)


class PrecisionCurves(Curves):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Precision against recall. Nearer to the top right corner is better.")
        super().__init__(workspace, tr("Precision"), explanation)

    def chart(self, standing: Standing, operating: Operating) -> Chart:
        return pr_chart(standing.assessment.table, operating.prevalence)


class CostCurves(Curves):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The lowest cost that any cut-off reaches. Lower is better.")
        super().__init__(workspace, tr("Cost curve"), explanation)

    def chart(self, standing: Standing, operating: Operating) -> Chart:
        return cost_chart(standing.assessment.table)

    def marked(self, comparison: Comparison) -> tuple[float, str]:
        return comparison.point.probability_cost, tr("your costs")


class BenefitCurves(Curves):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The decision curve. Higher is better. A score that is no risk has none.")
        super().__init__(workspace, tr("Net benefit"), explanation)

    def chart(self, standing: Standing, operating: Operating) -> Chart | None:
        return benefit_chart(standing.assessment, operating) if standing.point else None

    def marked(self, comparison: Comparison) -> tuple[float, str]:
        return comparison.point.cutoff, tr("your cut-off")
