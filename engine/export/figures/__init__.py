"""Figures for paper. Only `figure_bytes` loads matplotlib, so the rest is cheap to import."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...language import tr
from ...present.charts import Chart, Series
from ...present.flow import Flow


class Swatch(NamedTuple):
    name: str
    colour: str  # as #rrggbb
    shape: Literal["line", "dashes", "dot", "ring", "box", "cell"]


@dataclass(frozen=True, eq=False)
class Painted:
    """A plot that no chart describes, such as the decision boundary."""

    frame: Chart  # without series
    pixels: NDArray[np.uint8]  # [row from the top, column, red green blue], filling the ranges
    legend: tuple[Swatch, ...]
    has_axes: bool = True

    @property
    def title(self) -> str:
        return self.frame.title


Drawing = Chart | Flow | Painted
Format = Literal["png", "svg", "pdf"]

ONE_COLUMN, TWO_COLUMNS = 85.0, 174.0  # millimetres, which suit most journals
MOST_PIXELS = 60_000_000


@dataclass(frozen=True)
class FigureSettings:
    width: float = ONE_COLUMN  # millimetres
    height: float | None = None  # None: as the drawing needs
    dpi: int = 600  # of a PNG
    layers: frozenset[str] | None = None  # the names of those to draw; None is the usual ones
    titled: bool = False  # a journal sets the title in the caption
    grey: bool = False


USUAL = FigureSettings()


def layer_name(series: Series, chart: Chart) -> str:
    """Its entry in the legend. A series without a name joins another of its colour."""
    kin = (
        one for one in chart.series if (one.meaning, one.entry) == (series.meaning, series.entry)
    )
    joins = series.meaning != "reference"  # grey marks have nothing to do with each other
    usual = {
        "model": tr("model"),
        "reference": tr("reference"),
        "point": tr("chosen"),
    }
    names = (
        one.paper_name or one.name
        for one in (series, *kin)
        if one is series or (joins and not one.extra)
    )
    return next(filter(None, names), usual.get(series.meaning, chart.y_label))


def layers_of(drawing: Drawing) -> dict[str, bool]:
    """The name of each layer, and whether it is drawn as a rule."""
    if not isinstance(drawing, Chart):
        return {}
    return {layer_name(one, drawing): not one.extra for one in visible_series(drawing)}


def visible_series(chart: Chart) -> list[Series]:
    """Without those beside the plot, or of bars with no height: the legend must not name them."""
    left, right = chart.x_range
    return [
        one
        for one in chart.series
        if len(one.x) and one.x.max() >= left and one.x.min() <= right
        if one.shape != "bars" or one.low is not None or abs(one.y).max() > 1e-9
    ]


def format_of(path: Path) -> Format:
    formats: tuple[Format, ...] = get_args(Format)
    for format in formats:
        if path.suffix.lower() == f".{format}":
            return format
    text = tr("The name of a figure ends in .png, .svg or .pdf, and {name} does not.")
    raise InputError(text.format(name=path.name))


def figure_bytes(drawing: Drawing, format: Format, settings: FigureSettings = USUAL) -> bytes:
    """The whole file. It is slow, so it belongs in a worker."""
    from .saving import saved

    return saved(drawing, format, settings)
