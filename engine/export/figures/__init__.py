"""Figures for paper. Only `figure_bytes` loads matplotlib, so the rest is cheap to import."""

from dataclasses import dataclass
from typing import Literal

from ...language import tr
from ...present.charts import Chart, Series
from ...present.flow import Flow

Drawing = Chart | Flow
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
    usual = {
        "model": tr("model"),
        "reference": tr("reference"),
        "point": tr("chosen"),
    }
    names = (one.paper_name or one.name for one in (series, *kin) if one is series or not one.extra)
    return next(filter(None, names), usual.get(series.meaning, chart.y_label))


def layers_of(drawing: Drawing) -> dict[str, bool]:
    """The name of each layer, and whether it is drawn as a rule."""
    if not isinstance(drawing, Chart):
        return {}
    return {layer_name(one, drawing): not one.extra for one in drawing.series if len(one.x)}


def figure_bytes(drawing: Drawing, format: Format, settings: FigureSettings = USUAL) -> bytes:
    """The whole file. It is slow, so it belongs in a worker."""
    from .saving import saved

    return saved(drawing, format, settings)
