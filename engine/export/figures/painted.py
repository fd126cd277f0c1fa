"""A plot that the window paints itself: its picture, within axes and a legend made for paper."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from . import FigureSettings, Painted, Swatch
from .chart import colour_of
from .frame import lay_out


def draw_painted(figure: Figure, painted: Painted, settings: FigureSettings) -> None:
    axes, frame = figure.add_axes((0, 0, 1, 1)), painted.frame
    pixels = painted.pixels
    if settings.grey:
        pixels = np.repeat(pixels.mean(axis=2, keepdims=True), 3, axis=2).astype(np.uint8)
    axes.imshow(pixels, extent=(*frame.x_range, *frame.y_range), aspect="auto")
    keys = {one.name: _sample(one, settings.grey) for one in painted.legend}
    lay_out(figure, axes, frame, settings, keys)
    if not painted.has_axes:
        axes.set_axis_off()


def _sample(swatch: Swatch, grey: bool) -> Line2D | Patch:
    colour = colour_of(swatch.colour, grey)
    if swatch.shape in ("box", "cell"):
        return Patch(color=colour)
    if swatch.shape in ("dot", "ring"):
        fill = colour if swatch.shape == "dot" else "none"
        return Line2D([], [], ls="", marker="o", ms=4, color=colour, mfc=fill)
    return Line2D([], [], color=colour, lw=1, ls="dashed" if swatch.shape == "dashes" else "solid")
