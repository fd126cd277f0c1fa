"""A chart's axes, labels and legend, with room for each word. Lengths are in points.

The margins follow from the measured text. matplotlib's own layout would draw each figure three
times, and would let a long label run off the paper.
"""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...errors import InputError
from ...language import tr
from ...present.charts import Chart, Ticks
from . import FigureSettings
from .lettering import LEADING, SIZE, SMALL, height_of, width_of, wrapped

POINTS_A_MILLIMETRE = 72 / 25.4
EDGE = 3.0
_TICK = 5.0  # from the axis to its labels
_GAP = 4.0
_LEAST_SIDE = 30.0
_TALLEST = 250.0  # of a plot that is not square
_SLANT = 40  # degrees
_MOST_SLANTED = 14  # labels; more stand upright
_KEY = 4.6 * SMALL  # a legend's sample, with the gaps on each side of it


def lay_out(
    figure: Figure,
    axes: Axes,
    chart: Chart,
    settings: FigureSettings,
    keys: Mapping[str, Any],
    right: float = 0,
) -> None:
    """Size the figure and place the axes. `keys` are the legend's; `right` is kept free."""
    width = settings.width * POINTS_A_MILLIMETRE
    axes.set(xlim=_widened(*chart.x_range), ylim=_widened(*chart.y_range))
    x_ticks = _ticks(axes.xaxis, chart.x_ticks)
    y_ticks = tuple(
        (at, wrapped(text, 0.38 * width, SMALL)) for at, text in _ticks(axes.yaxis, chart.y_ticks)
    )
    names = [wrapped(name, 0.25 * width, SMALL) for name, _ in chart.footing]
    title = wrapped(chart.title, 0.85 * width, SIZE + 1) if settings.titled else ""
    legend = _legend(figure, keys, width - 2 * EDGE)
    top = EDGE + SMALL / 2 + height_of(title, SIZE + 1)
    tick_room = _TICK + max((width_of(text, SMALL) for _, text in y_ticks), default=0) + _GAP
    right += EDGE + (min(width_of(x_ticks[-1][1], SMALL) / 2, 2 * SIZE) if x_ticks else 0)
    least_left = max((EDGE + width_of(name, SMALL) + 2.5 * SMALL for name in names), default=0)
    # The labels' lines depend on the plot's size, and that on them, so it is settled in rounds.
    y_label = chart.y_label and " "
    for _ in range(3):
        left = max(EDGE + height_of(y_label) + tick_room, least_left)
        across = max(width - left - right, _LEAST_SIDE)
        shown, angle, tick_depth, reach = _fitted(x_ticks, axes.get_xlim(), across)
        least_left = max(least_left, reach + EDGE)
        x_label = wrapped(chart.x_label, across)
        depth = _TICK + tick_depth + _GAP + height_of(x_label)
        bottom = depth + sum(height_of(name, SMALL) for name in names) + legend + EDGE + _GAP
        up = across if chart.square else min(0.72 * across, _TALLEST)
        up = max(up, _least_height(y_ticks, chart.y_range))
        if settings.height is not None:
            up = settings.height * POINTS_A_MILLIMETRE - top - bottom
        if min(up, width - left - right) < _LEAST_SIDE:
            raise InputError(tr("The figure is too small for its labels. Make it larger."))
        y_label = wrapped(chart.y_label, up)
    height = top + up + bottom
    if chart.square and settings.height is not None:
        side = min(across, up)
        left, bottom, across, up = left + (across - side) / 2, bottom + (up - side) / 2, side, side
    figure.set_size_inches(width / 72, height / 72)
    axes.set_position((left / width, bottom / height, across / width, up / height))
    slant: dict[str, Any] = {"rotation": angle, "ha": "right", "rotation_mode": "anchor"}
    slant["va"] = "center" if angle == 90 else "top"
    axes.set_xticks(*_apart(shown), **(slant if angle else {}))
    axes.set_yticks(*_apart(y_ticks))

    def put(x: float, y: float, text: str, **look: Any) -> None:
        look = {"ha": "center", "va": "top"} | look
        figure.text(x / width, y / height, text, **look)

    put(width / 2, height - EDGE, title, size=SIZE + 1, weight="bold")
    put(left + across / 2, bottom - depth + height_of(x_label), x_label)
    put(
        left - tick_room, bottom + up / 2, y_label, rotation=90, rotation_mode="anchor", va="bottom"
    )
    y, (low, high) = bottom - depth - 2, axes.get_xlim()
    for name, (_, cells) in zip(names, chart.footing, strict=True):
        put(left - 2.5 * SMALL, y, name, size=SMALL, ha="right")
        for at, text in cells:
            put(left + across * (at - low) / (high - low), y, text, size=SMALL)
        y -= height_of(name, SMALL)


def _widened(low: float, high: float) -> tuple[float, float]:
    """So that a line along an edge is seen whole."""
    margin = 0.015 * (high - low) or 0.5
    return low - margin, high + margin


def _least_height(ticks: Ticks, y_range: tuple[float, float]) -> float:
    """At which no two labels of the y axis touch, within reason."""
    needs = (
        (height_of(lower, SMALL) + height_of(upper, SMALL)) / 2 / (high - low)
        for (low, lower), (high, upper) in pairwise(ticks)
        if high > low
    )
    return min(max(needs, default=0) * (y_range[1] - y_range[0]), 2 * _TALLEST)


def _ticks(axis: Axis, own: Ticks) -> Ticks:
    low, high = sorted(axis.get_view_interval())
    if not own:
        places = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
        places = [float(at) for at in places if low <= at <= high]
        own = tuple(zip(places, axis.get_major_formatter().format_ticks(places), strict=True))
    return tuple(sorted(tick for tick in own if low <= tick[0] <= high))


def _apart(ticks: Ticks) -> tuple[list[float], list[str]]:
    return [at for at, _ in ticks], [text for _, text in ticks]


def _fitted(
    ticks: Ticks, limits: tuple[float, float], across: float
) -> tuple[Ticks, int, float, float]:
    """Labels that do not touch; their angle and depth; and how far they reach left of the axis."""
    scale = across / (limits[1] - limits[0])
    gaps = [(after[0] - before[0]) * scale for before, after in pairwise(ticks)]
    texts = [wrapped(text, math.inf) for _, text in ticks]
    room = max(min(gaps, default=across) - 3, SMALL)
    for level in texts, [wrapped(text, room, SMALL) if " " in text else text for text in texts]:
        halves = [width_of(text, SMALL) / 2 for text in level]
        fits = all(a + b + 2 <= gap for (a, b), gap in zip(pairwise(halves), gaps, strict=True))
        unbroken = [text.split() for text in level] == [text.split() for text in texts]
        if fits and unbroken and max(halves, default=0) < across / 4:
            depth = max((height_of(text, SMALL) for text in level), default=0)
            return tuple(zip(_apart(ticks)[0], level, strict=True)), 0, depth, 0
    angle = _SLANT if len(ticks) <= _MOST_SLANTED else 90
    sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    lines = max(int(room * sine / (LEADING * SMALL)), 1)
    kept: list[tuple[float, str]] = []
    for (at, _), text in zip(ticks, texts, strict=True):
        if not kept or (at - kept[-1][0]) * scale * sine >= 0.9 * SMALL:
            room = max(70, 1.25 * width_of(text, SMALL) / lines)
            kept.append((at, wrapped(text, room, SMALL)))
    depth = max(width_of(t, SMALL) * sine + height_of(t, SMALL) * cosine for _, t in kept)
    reach = max(width_of(text, SMALL) * cosine - (at - limits[0]) * scale for at, text in kept)
    return tuple(kept), angle, depth, reach


def _legend(figure: Figure, keys: Mapping[str, Any], room: float) -> float:
    """It stands at the foot, where it covers nothing. Returns its height."""
    if not keys:
        return 0
    names = [wrapped(name, room - _KEY, SMALL) for name in keys]
    widths = [width_of(name, SMALL) + _KEY for name in names]

    def needed(columns: int) -> float:
        # matplotlib fills column after column, the longer ones first.
        rows, longer = divmod(len(widths), columns)
        starts = [at * rows + min(at, longer) for at in range(columns + 1)]
        return sum(max(widths[first:last]) for first, last in pairwise(starts))

    columns = next((n for n in range(len(names), 1, -1) if needed(n) <= room), 1)
    legend = figure.legend(
        list(keys.values()),
        names,
        loc="lower center",
        ncols=columns,
        frameon=False,
        handlelength=2.6,
        handletextpad=0.6,
        columnspacing=1.3,
        labelspacing=0.35,
        borderpad=0,
        borderaxespad=EDGE / SMALL,
    )
    return float(legend.get_window_extent().height)
