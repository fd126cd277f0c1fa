"""A chart as SVG, in the plain subset that browsers and Qt both draw."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..present.charts import Chart, Meaning, Series, Ticks
from ..present.effect_chart import EffectChart
from ..present.ticks import elided, fitted_ticks, round_ticks, text_width
from .document import INKS

WIDTH, HEIGHT = 400, 306
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 390, 8, 226
_MOST_SLANTED = 16  # labels
_COLOURS: dict[Meaning, str] = {
    "model": "#00866a",
    "event": "#d55e00",
    "other": "#0072b2",
    "reference": "#8a94a1",
    "point": "#a23b8c",
    "hindsight": "#c98a00",
}
_STROKES = {
    "line": 'stroke-width="1.8" stroke-linejoin="round"',
    "dashed": 'stroke-width="1.1" stroke-dasharray="5 3"',
    "segments": 'stroke-width="0.7" stroke-opacity="0.35"',
    "whiskers": 'stroke-width="1.2"',
}


def chart_svg(chart: Chart) -> str:
    parts = [
        *_y_axis(chart),
        *_x_axis(chart),
        *(_series(chart, each) for each in chart.series),
        *_legend(chart),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'font-family="sans-serif" font-size="11"><title>{_safe(chart.title)}</title>'
        f"{''.join(parts)}</svg>"
    )


def _across(chart: Chart, x: Floats) -> Floats:
    low, high = chart.x_range
    return _LEFT + (x - low) / ((high - low) or 1) * (_RIGHT - _LEFT)


def _down(chart: Chart, y: Floats) -> Floats:
    low, high = chart.y_range
    return _BOTTOM - (y - low) / ((high - low) or 1) * (_BOTTOM - _TOP)


def _y_axis(chart: Chart) -> Iterator[str]:
    ticks = chart.y_ticks if isinstance(chart, EffectChart) else _even_ticks(*chart.y_range)
    if all(series.shape == "bars" for series in chart.series if series.meaning != "point"):
        ticks = tuple((at, text.lstrip("−")) for at, text in ticks)  # shares, drawn back to back
    for at, text in ticks:
        y = float(_down(chart, np.array(at)))
        yield _path(f"M{_LEFT} {y:.1f}H{_RIGHT}", f'stroke="{INKS["shade"]}"')
        yield _text(_LEFT - 6, y + 4, text, "end")
    yield _path(f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}", f'fill="none" stroke="{INKS["rule"]}"')
    yield _turned(11, (_TOP + _BOTTOM) / 2, 90, _text(0, 0, elided(chart.y_label, _BOTTOM - _TOP)))


def _x_axis(chart: Chart) -> Iterator[str]:
    ticks = chart.x_ticks if isinstance(chart, EffectChart) else _even_ticks(*chart.x_range)
    scale = (_RIGHT - _LEFT) / float(np.ptp(chart.x_range) or 1)
    level = fitted_ticks(ticks, scale)
    slanted = set(level) != set(ticks) and len(ticks) <= _MOST_SLANTED
    for at, text in ticks if slanted else level:
        x = float(_across(chart, np.array(at)))
        yield _path(f"M{x:.1f} {_BOTTOM}v4", f'stroke="{INKS["rule"]}"')
        if slanted:
            yield _turned(
                x + 3, _BOTTOM + 12, 28, _text(0, 0, elided(text, min(x + 10, 98)), "end")
            )
        else:
            yield _text(x, _BOTTOM + 16, text)
    if not slanted:
        yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 33, elided(chart.x_label, _RIGHT - _LEFT))


def _turned(x: float, y: float, degrees: int, content: str) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f}) rotate(-{degrees})">{content}</g>'


def _even_ticks(low: float, high: float) -> Ticks:
    return tuple((at, f"{at:.6g}".replace("-", "−")) for at in round_ticks(low, high, 6))


def _safe(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return escape("".join(letter if letter.isprintable() else " " for letter in text))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{INKS["muted"]}">{_safe(text)}</text>'


def _series(chart: Chart, series: Series) -> str:
    low = np.zeros_like(series.y) if series.low is None else series.low
    return _shape(series, _across(chart, series.x), _down(chart, series.y), _down(chart, low))


def _shape(series: Series, x: Floats, y: Floats, low: Floats) -> str:
    """The coordinates are in pixels."""
    colour, shape = _COLOURS[series.meaning], series.shape
    if shape in ("dots", "marker"):
        inside = (x > _LEFT - 1) & (x < _RIGHT + 1) & (y > _TOP - 1) & (y < _BOTTOM + 1)
        look = f'r="{5 if shape == "marker" else 3.5}" fill="{colour}" stroke="#ffffff"'
        centres = zip(x[inside], y[inside], strict=True)
        return "".join(f'<circle cx="{a:.1f}" cy="{b:.1f}" {look}/>' for a, b in centres)
    if shape in ("band", "bars"):
        x, y, low = x.clip(_LEFT, _RIGHT), y.clip(_TOP, _BOTTOM), low.clip(_TOP, _BOTTOM)
        outline = _bars(x, y, low) if shape == "bars" else _band(x, y, low)
        return _path(outline, f'fill="{colour}" fill-opacity="{_opacity(series)}"')
    points = np.column_stack([x, y])
    if shape == "whiskers":
        starts, ends = np.column_stack([x, low]), points
    else:
        step = 2 if shape == "segments" else 1
        starts, ends = points[:-1:step], points[1::step]
    outline = _strokes(*_clipped(starts, ends))
    return _path(outline, f'fill="none" stroke="{colour}" {_STROKES[shape]}')


def _path(outline: str, look: str) -> str:
    return f'<path d="{outline}" {look}/>' if outline else ""


def _opacity(series: Series) -> float:
    return 0.15 if series.shape == "band" else 0.5 if series.meaning == "reference" else 0.8


def _band(x: Floats, high: Floats, low: Floats) -> str:
    corners = zip(np.append(x, x[::-1]), np.append(high, low[::-1]), strict=True)
    return "M" + "L".join(f"{a:.1f} {b:.1f}" for a, b in corners) + "Z"


def _bars(edges: Floats, ends: Floats, bases: Floats) -> str:
    return "".join(
        f"M{left + 0.3:.1f} {base:.1f}V{end:.1f}H{right - 0.3:.1f}V{base:.1f}Z"
        for (left, right), end, base in zip(pairwise(edges), ends, bases, strict=True)
        if end != base
    )


def _clipped(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The parts of [segment, 2] lines that lie in the plot: Qt's SVG knows no clip path."""
    way = ends - starts
    corners = np.array([[[_LEFT - 1, _TOP - 1]], [[_RIGHT + 1, _BOTTOM + 1]]])
    crossings = (corners - starts) / np.where(np.abs(way) < 1e-9, 1e-9, way)
    enter = crossings.min(axis=0).max(axis=1).clip(min=0)[:, None]
    leave = crossings.max(axis=0).min(axis=1).clip(max=1)[:, None]
    seen = (enter < leave)[:, 0]
    return (starts + enter * way)[seen], (starts + leave * way)[seen]


def _strokes(starts: Floats, ends: Floats) -> str:
    moves, pen = [], ""
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        origin = "{:.1f} {:.1f}".format(*start)
        moves += [f"M{origin}"] * (origin != pen)
        pen = "{:.1f} {:.1f}".format(*end)
        moves.append(f"L{pen}")
    return "".join(moves)


def _legend(chart: Chart) -> Iterator[str]:
    x, y = 20.0, _BOTTOM + (66 if isinstance(chart, EffectChart) else 50)
    for series in (each for each in chart.series if each.name):
        name, colour = elided(series.name, 160), _COLOURS[series.meaning]
        if x + 20 + text_width(name) > WIDTH:
            x, y = 20, y + 15
        if series.shape in ("dots", "marker"):
            yield f'<circle cx="{x + 10}" cy="{y}" r="3.5" fill="{colour}"/>'
        elif series.shape in ("band", "bars"):
            look = f'fill="{colour}" fill-opacity="{_opacity(series)}"'
            yield f'<rect x="{x + 5}" y="{y - 5}" width="10" height="10" {look}/>'
        else:
            yield f'<path d="M{x} {y}h15" stroke="{colour}" {_STROKES[series.shape]}/>'
        yield _text(x + 20, y + 4, name, "start")
        x += 28 + text_width(name)
