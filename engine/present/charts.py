"""Plots as plain records, which the window and the report both draw."""

from dataclasses import dataclass, replace
from typing import Literal

from ..arrays import Floats
from ..language import tr

# "band" fills from `low` to `y`; "whiskers" joins them at each x; "segments" joins points in
# pairs; "bars" has one x more than it has y, the edges; "marker" is a large dot; "cells" are
# squares of side 1, with their lower left corners at x and y.
Shape = Literal["line", "dashed", "segments", "dots", "marker", "band", "whiskers", "bars", "cells"]
# What a colour means. "point" is whatever moves with the operating point.
Meaning = Literal["model", "training", "event", "other", "reference", "point", "hindsight", "entry"]
Ticks = tuple[tuple[float, str], ...]  # places along an axis, with their labels


@dataclass(frozen=True, eq=False)
class Series:
    key: str
    shape: Shape
    meaning: Meaning
    x: Floats
    y: Floats
    name: str = ""  # for the legend; a series without one is left out of it
    low: Floats | None = None
    entry: int = 0  # of the meaning "entry": its place in a comparison, which gives it its colour
    paper_name: str = ""  # in place of `name` in an exported figure, where every mark is named
    extra: bool = False  # an exported figure leaves it out unless it is asked for
    shade: float = 1.0  # of cells: how strong the colour is, from 0 to 1


@dataclass(frozen=True, eq=False)
class Chart:
    """Series are drawn in order, and clipped to the ranges. Their values are all finite."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    x_range: tuple[float, float] = (0, 1)
    y_range: tuple[float, float] = (0, 1)
    # Without ticks of its own, an axis gets round numbers. A log axis is logarithms with ticks.
    x_ticks: Ticks = ()
    y_ticks: Ticks = ()
    square: bool = False
    # Named rows of text under the x axis, such as the numbers at risk.
    footing: tuple[tuple[str, Ticks], ...] = ()

    def __getitem__(self, key: str) -> Series:
        return next(series for series in self.series if series.key == key)


def of_training_rows(chart: Chart) -> Chart:
    """In the training rows' colour and with their name, so that it never passes for validation."""

    def marked(series: Series) -> Series:
        if series.meaning != "model":
            return series
        name = tr("training rows") if series.key == "curve" else series.name
        on_paper = series.paper_name and tr("{name}, training rows").format(name=series.paper_name)
        return replace(series, meaning="training", name=name, paper_name=on_paper)

    title = tr("{title}, training rows").format(title=chart.title)
    return replace(chart, title=title, series=tuple(map(marked, chart.series)))
