"""A chart's series. Each layer has a pattern of its own, so that colour is never needed."""

from collections import defaultdict
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...present.charts import Chart, Meaning, Series
from . import FigureSettings, layer_name, layers_of, visible_series
from .frame import lay_out

Colour = tuple[float, float, float]

# Okabe and Ito's hues, as in the window.
COLOURS: dict[Meaning, str] = {
    "model": "#00735b",
    "training": "#c98a00",
    "event": "#d55e00",
    "other": "#0072b2",
    "reference": "#7d8794",
    "point": "#a23b8c",
    "hindsight": "#c98a00",
}
_ENTRIES = "#00735b", "#d55e00", "#0072b2", "#4b3ca7", "#b8a000", "#56b4e9", "#7a4a21", "#1b2430"
_DASHES = (4, 2), (1, 1.5), (6, 1.5, 1, 1.5), (9, 2), (2, 2), (5, 1.5, 1, 1.5, 1, 1.5), (2, 4)
_MARKERS = "o", "s", "^", "v", "P"
_HATCHES = "", "/////", ".....", "xxxx"


def draw_chart(figure: Figure, chart: Chart, settings: FigureSettings) -> None:
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_autoscale_on(False)
    usual = [name for name, drawn in layers_of(chart).items() if drawn]
    wanted = usual if settings.layers is None else settings.layers
    layers = defaultdict(list)
    for series in visible_series(chart):
        if (name := layer_name(series, chart)) in wanted:
            layers[name].append(series)
    patterns = _Patterns()
    # The curves that the chart is about come first, and so get the plainest patterns.
    keys = {
        # Every series is drawn, and the legend shows one sample of each shape.
        name: tuple(
            {
                one.shape: _draw(axes, one, patterns, name, settings.grey) for one in layers[name]
            }.values()
        )
        for name in sorted(layers, key=lambda name: _rank(layers[name]))
    }
    lay_out(figure, axes, chart, settings, keys)


def _rank(layer: list[Series]) -> tuple[bool, bool]:
    if layer[0].shape == "cells":  # the legend is then a scale, which keeps its order
        return True, False
    own = [one for one in layer if one.meaning not in ("point", "reference")]
    return not any(one.shape == "line" for one in own), not own


class _Patterns:
    """Hands each layer the next dash, marker or hatch that is free."""

    def __init__(self) -> None:
        self._free: dict[str, Any] = {
            "dash": cycle((0, dashes) for dashes in _DASHES),
            "marker": cycle(_MARKERS),
            "hatch": cycle(_HATCHES),
        }
        self._taken: dict[tuple[str, str], Any] = {}

    def of(self, layer: str, kind: str) -> Any:
        if (layer, kind) not in self._taken:
            self._taken[layer, kind] = next(self._free[kind])
        return self._taken[layer, kind]

    def of_line(self, layer: str) -> Any:
        """Only one layer is solid."""
        solid = self._taken.setdefault(("", "solid"), layer) == layer
        return "solid" if solid else self.of(layer, "dash")


def colour_of(code: str, grey: bool) -> Colour:
    colour = to_rgb(code)
    lightness = float(np.dot(colour, (0.299, 0.587, 0.114)))
    return (lightness, lightness, lightness) if grey else colour


def _draw(axes: Axes, series: Series, patterns: _Patterns, layer: str, grey: bool) -> Any:
    """Returns its sample for the legend."""
    code = COLOURS.get(series.meaning) or _ENTRIES[series.entry % len(_ENTRIES)]
    colour, x, y = colour_of(code, grey), series.x, series.y
    low = np.zeros_like(y) if series.low is None else series.low
    look: dict[str, Any]
    match series.shape:
        case "line" | "dashed":
            main = series.shape == "line" and series.meaning not in ("point", "reference")
            plain = series.shape == "line"
            style = patterns.of_line(layer) if plain else patterns.of(layer, "dash")
            look = {"color": colour, "lw": 1.3 if main else 0.8, "ls": style, "zorder": 2 + main}
            return axes.add_line(Line2D(x, y, marker="." if len(x) == 1 else "", **look))
        case "dots" | "marker":
            large = series.shape == "marker"
            look = {"color": colour, "mec": "white", "mew": 0.5, "ms": 5.5 if large else 4.5}
            marker = "D" if large else patterns.of(layer, "marker")
            return axes.add_line(Line2D(x, y, ls="", marker=marker, zorder=4, **look))
        case "segments":
            look = {"color": colour, "linewidth": 0.4, "alpha": 0.4}
            pairs = list(np.column_stack([x, y]).reshape(-1, 2, 2))
            axes.add_collection(LineCollection(pairs, zorder=1, **look))
            return Line2D([], [], **look)
        case "whiskers":
            axes.vlines(x, low, y, colors=[colour], linewidth=0.7, zorder=3)
            return Line2D([], [], color=colour, ls="", marker="|", ms=8, mew=0.7)
        case "band":
            look = {"facecolor": (*colour, 0.17), "linewidth": 0}
            axes.fill_between(x, low, y, **look)
            return Patch(**look)
        case "cells":
            fill = tuple(1 - series.shade * (1 - part) for part in colour)
            hatch = "....." if grey and series.meaning == "other" else ""
            look = {"facecolor": fill, "edgecolor": fill, "linewidth": 0.2, "hatch": hatch}
            corners = np.column_stack([x, y, x, y + 1, x + 1, y + 1, x + 1, y]).reshape(-1, 4, 2)
            axes.add_collection(PolyCollection(list(corners), hatchcolor="black", **look))
            return Patch(hatchcolor="black", **look)
        case "bars":
            pale = series.meaning == "reference"
            hatch = "" if pale else patterns.of(layer, "hatch")
            # Not by opacity, which in an SVG would fade the hatch too.
            fill = 1 - (1 - np.array(colour)) * (0.3 if pale or hatch else 0.85)
            look = {"facecolor": fill, "edgecolor": colour, "linewidth": 0.3, "hatch": hatch}
            corners = np.column_stack([x[:-1], low, x[:-1], y, x[1:], y, x[1:], low])
            axes.add_collection(PolyCollection(list(corners[y != low].reshape(-1, 4, 2)), **look))
            return Patch(**look)
