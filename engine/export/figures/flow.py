"""A flow diagram: its stages down the left, and those who were left out beside the arrows."""

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...present.flow import Flow
from . import ONE_COLUMN, FigureSettings
from .frame import EDGE, POINTS_A_MILLIMETRE
from .lettering import SIZE, height_of, wrapped

_PAD, _ARROW = 5.0, 14.0  # points


def draw_flow(figure: Figure, flow: Flow, settings: FigureSettings) -> None:
    """It takes the height that its text needs."""
    width = settings.width * POINTS_A_MILLIMETRE
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    # In one column the stages take the whole width, and the arrows run down at the left.
    shares = (0.27, 0.42, 0.54) if settings.width > 1.4 * ONE_COLUMN else (0.1, 0.2, 1)
    stem, side, end = (share * (width - EDGE) for share in shares)

    def box(left: float, right: float, top: float, lines: list[str], centred: bool) -> float:
        text = "\n".join(wrapped(line, right - left - 2 * _PAD) for line in lines)
        height = height_of(text) + 2 * _PAD
        axes.add_patch(Rectangle((left, top), right - left, height, fill=False, linewidth=0.6))
        x, align = ((left + right) / 2, "center") if centred else (left + _PAD, "left")
        axes.text(x, top + height / 2, text, ha=align, va="center", size=SIZE, linespacing=1.3)
        return top + height

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        look = {"arrowstyle": "-|>", "color": "black", "lw": 0.6, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", end, start, arrowprops=look)

    y = EDGE
    for stage in flow.stages:
        y = top = box(EDGE, end, y, stage.text.split("\n"), centred=True)
        if stage is flow.stages[-1]:
            break
        y += _ARROW
        if stage.left_out:
            y = box(side, width - EDGE, top + _ARROW / 2, [*stage.left_out], False) + _ARROW / 2
            arrow((stem, (top + y) / 2), (side, (top + y) / 2))
        arrow((stem, top), (stem, y))
    axes.set(xlim=(0, width), ylim=(y + EDGE, 0))
    figure.set_size_inches(width / 72, (y + EDGE) / 72)
