"""An effect as one chart: steps or bars above, the data's spread beneath, missing at the right."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..boosting.binning import MISSING, digitize
from ..explain.effects import Effect
from ..language import tr
from ..tables.table import value_text
from .charts import Chart, Meaning, Series, Ticks
from .effects import code_text
from .formats import factor_text, odds_factor
from .ticks import round_ticks

_HISTOGRAM_BINS = 30
_SPREAD_HEIGHT = 0.22  # beside the height of the effect
_LEAST_REACH = math.log(1.5)  # of the y axis, so that a small effect looks small
_BAR = 0.35  # half a bar, where bars stand 1 apart
_FACTORS = ((1.25, 1.5, 2), (1.5, 2, 3, 4), (2, 4, 8, 16), (3, 10, 30, 100))


@dataclass(frozen=True, eq=False, kw_only=True)
class EffectChart(Chart):
    """The y axis holds log-odds, labelled as factors."""

    effect: Effect
    missing_at: float

    def code_at(self, x: float) -> int:
        """What is drawn at this x."""
        effect = self.effect
        if _has_bars(effect):
            return effect.codes[int(np.clip(round(x), 0, len(effect.codes) - 1))]
        if x > 2 * self.missing_at - self.x_range[1]:
            return MISSING
        return int(digitize(np.array([x]), effect.edges)[0])


@dataclass(frozen=True, eq=False)
class _Layout:
    """The effect's own series, and where the spread goes."""

    series: list[Series]
    x_range: tuple[float, float]
    ticks: Ticks
    missing_at: float
    spread: tuple[Floats, Floats] | None  # the edges of bars, and their shares


def effect_chart(effect: Effect, event: str) -> EffectChart:
    layout = _levels(effect) if _has_bars(effect) else _steps(effect)
    shown = effect.log_odds if effect.reach is None else np.vstack([effect.log_odds, effect.reach])
    shown = shown[..., effect.codes]
    if effect.band:
        shown = np.append(shown, effect.band.ends)
    low, high = min(float(shown.min()), -_LEAST_REACH), max(float(shown.max()), _LEAST_REACH)
    low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)
    series = [
        Series(
            "even",
            "dashed",
            "reference",
            np.array(layout.x_range),
            np.zeros(2),
            paper_name=tr("no effect"),
        )
    ]
    series += layout.series
    floor = low
    if layout.spread:
        edges, shares = layout.spread
        floor = low - _SPREAD_HEIGHT * (high - low)
        tops, name = floor + (low - floor) * shares / shares.max(), tr("training rows")
        series.append(Series("spread", "bars", "reference", edges, tops, name, 0 * tops + floor))
    return EffectChart(
        title=effect.feature.label,
        x_label=effect.feature.heading,
        y_label=tr("Odds of “{event}”").format(event=event),
        series=tuple(series),
        x_range=layout.x_range,
        y_range=(floor, high),
        effect=effect,
        x_ticks=(*layout.ticks, (layout.missing_at, code_text(effect, MISSING))),
        y_ticks=_factor_ticks(low, high),
        missing_at=layout.missing_at,
    )


def _has_bars(effect: Effect) -> bool:
    return effect.feature.kind == "category" or bool(effect.feature.coded)


def _levels(effect: Effect) -> _Layout:
    places = np.arange(len(effect.codes), dtype=np.float64)
    ticks = tuple(
        zip(places.tolist(), (code_text(effect, code) for code in effect.codes[:-1]), strict=False)
    )
    spread = None if effect.shares is None else _apart(places, _BAR, effect.shares[effect.codes])
    series = _bars(effect, effect.codes, places, _BAR)
    return _Layout(series, (-0.5, len(places) - 0.5), ticks, len(places) - 1, spread)


def _steps(effect: Effect) -> _Layout:
    bins, whole = _bins(effect)
    left, right = float(bins[0]), float(bins[-1])
    span = right - left
    missing_at, half = right + 0.15 * span, 0.03 * span
    x = np.repeat([left, *effect.edges, right], 2)[1:-1]
    series = []
    if effect.reach is not None:
        low, high = np.repeat(effect.reach[:, 1:], 2, axis=1)
        series.append(Series("reach", "band", "model", x, high, tr("8 in 10 rows"), low))
    if effect.band:
        at = np.repeat([left, *effect.band.edges.clip(left, right), right], 2)[1:-1]
        low, high = np.repeat(effect.band.ends[:, 1:], 2, axis=1)
        series.append(Series("stability", "band", "model", at, high, tr("95% of refits"), low))
    series.append(
        Series(
            "steps", "line", "model", x, np.repeat(effect.log_odds[1:], 2), paper_name=tr("effect")
        )
    )
    series += _bars(effect, [MISSING], np.array([missing_at]), half)
    spread = None
    if effect.values is not None and effect.shares is not None and effect.row_shares is not None:
        recorded = ~np.isnan(effect.values)
        values = effect.values[recorded].clip(left, right)
        shares = np.histogram(values, bins, weights=effect.row_shares[recorded])[0]
        edges = np.append(bins, [missing_at - half, missing_at + half])
        spread = edges, np.append(shares, [0, effect.shares[MISSING]])
    long_labels = effect.feature.kind == "date" or not 0.01 < max(-left, right) < 1e6
    places = round_ticks(left, right - 0.02 * span, 3 if long_labels else 7, whole)
    ticks = tuple((at, value_text(effect.feature.kind, at, digits=10)) for at in places)
    return _Layout(series, (left, right + 0.23 * span), ticks, missing_at, spread)


def _bins(effect: Effect) -> tuple[Floats, bool]:
    """Edges that cover every step and nearly every row, and whether the values are whole.

    Past the last step the effect is flat, so a few far values need not squeeze the picture.
    """
    ends = np.array([effect.feature.low or 0, effect.feature.high or 0])
    recorded = ends if effect.values is None else effect.values[~np.isnan(effect.values)]
    if effect.values is not None and len(recorded):
        ends = np.quantile(recorded, [0.01, 0.99], method="nearest")
    marks = np.append(ends, effect.edges)
    low, high = float(marks.min()), float(marks.max())
    if (recorded == recorded.round()).all() and max(-low, high) < 1e15:
        first, last = math.floor(low), math.floor(max(ends[1], *(effect.edges + 1), ends[0]))
        width = (last - first) // _HISTOGRAM_BINS + 1
        return np.arange(first, last + width + 1, width) - 0.5, True
    margin = 0.03 * (high - low) or max(abs(high), 1.0)
    return np.linspace(low - margin, high + margin, _HISTOGRAM_BINS + 1), False


def _bars(effect: Effect, codes: list[int], places: Floats, half: float) -> list[Series]:
    heights = effect.log_odds[codes]
    sides: dict[Meaning, tuple[Floats, str]] = {
        "event": (heights.clip(min=0), tr("raises the odds")),
        "other": (heights.clip(max=0), tr("lowers the odds")),
    }
    if len(codes) == 1:  # the missing branch, beside a step plot
        sides = {"model": (heights, "")}
    series = [
        Series(
            meaning,
            "bars",
            meaning,
            *_apart(places, half, side),
            name,
            paper_name=name or tr("missing value"),
        )
        for meaning, (side, name) in sides.items()
    ]
    if effect.reach is not None:
        low, high = effect.reach[:, codes]
        name = tr("8 in 10 rows") if len(codes) > 1 else ""
        series.append(Series("whiskers", "whiskers", "model", places, high, name, low))
    if effect.band:
        low, high = effect.band.ends[:, codes]
        name = tr("95% of refits") if len(codes) > 1 else ""
        series.append(Series("whiskers", "whiskers", "model", places, high, name, low))
    return series


def _apart(places: Floats, half: float, heights: Floats) -> tuple[Floats, Floats]:
    """The edges and heights of bars with gaps between them, which are bars of no height."""
    edges = np.column_stack([places - half, places + half]).ravel()
    return edges, np.column_stack([heights, 0 * heights]).ravel()[:-1]


def _factor_ticks(low: float, high: float) -> Ticks:
    reach = max(-low, high)
    factors = next((each for each in _FACTORS if odds_factor(reach) < 1.3 * each[-1]), None)
    if factors is None:
        decades = round_ticks(low / math.log(10), high / math.log(10), 6, whole=True)
        places = [decade * math.log(10) for decade in decades]
    else:
        places = [0, *(side * math.log(factor) for factor in factors for side in (-1, 1))]
    return tuple((at, _short(factor_text(at))) for at in sorted(places) if low <= at <= high)


def _short(factor: str) -> str:
    return factor.rstrip("0").rstrip(".") if "." in factor and "e" not in factor else factor
