"""A pair of predictors as a heat map, and in words."""

import math
from dataclasses import dataclass

import numpy as np

from ..boosting.binning import MISSING
from ..explain.effects import Effect, Effects, PairEffect
from ..language import tr
from ..model.terms import Pair
from ..tables.table import value_text
from .charts import Chart, Series, Ticks
from .effects import code_text
from .formats import factor_text
from .ticks import elided

_SHADES = 4  # on either side of no effect
_LEAST_REACH = math.log(1.5)  # of the scale, so that a small effect looks pale
_MOST_TICKS = 8
_LONGEST_LABEL = 130  # pixels
_USUAL_SHARE = 0.005  # of the rows, for a cell to be quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class PairChart(Chart):
    """Each cell is one step of each predictor, whatever its width."""

    effect: PairEffect

    def codes_at(self, x: float, y: float) -> tuple[int, int] | None:
        across, up = self.effect.codes(0), self.effect.codes(1)
        inside = 0 <= x < len(across) and 0 <= y < len(up)
        return (across[int(x)], up[int(y)]) if inside else None


def term_name(effects: Effects, term: int | Pair) -> str:
    return " × ".join(feature.heading for feature in effects.features_of(term))


def pair_chart(effect: PairEffect) -> PairChart:
    first, second = effect.features
    cells = effect.log_odds[np.ix_(effect.codes(0), effect.codes(1))]
    step = max(float(np.abs(cells).max()), _LEAST_REACH) / _SHADES
    shades = np.rint(cells / step)
    series = []
    for shade in range(int(shades.min()), int(shades.max()) + 1):
        x, y = np.array(np.nonzero(shades == shade), dtype=np.float64)
        series.append(
            Series(
                f"shade {shade}",
                "cells",
                "event" if shade > 0 else "other" if shade else "reference",
                x,
                y,
                factor_text(shade * step),
                shade=abs(shade) / _SHADES or 0.1,
            )
        )
    return PairChart(
        title=f"{first.label} × {second.label}",
        x_label=first.heading,
        y_label=second.heading,
        series=tuple(one for one in series if len(one.x)),
        x_range=(0, len(cells)),
        y_range=(0, cells.shape[1]),
        x_ticks=_ticks(effect, 0),
        y_ticks=_ticks(effect, 1),
        effect=effect,
    )


def pair_code_text(effect: PairEffect, side: int, code: int) -> str:
    """The values of one of the two predictors that have this code."""
    along = np.zeros(effect.log_odds.shape[side])
    return code_text(
        Effect(effect.features[side], effect.edges[side], along, None, None, None), code
    )


def pair_sentence(effects: Effects, effect: PairEffect) -> str:
    cells = [(a, b) for a in effect.codes(0) for b in effect.codes(1)]
    if (shares := effect.shares) is not None:
        cells = [cell for cell in cells if shares[cell] >= _USUAL_SHARE] or [
            cell for cell in cells if shares[cell]
        ]

    def told(cell: tuple[int, int]) -> str:
        return tr("{factor} when {first} is {a} and {second} is {b}").format(
            factor=factor_text(effect.log_odds[cell]),
            first=effect.features[0].label,
            second=effect.features[1].label,
            a=pair_code_text(effect, 0, cell[0]),
            b=pair_code_text(effect, 1, cell[1]),
        )

    high, low = (told(pick(cells, key=lambda cell: effect.log_odds[cell])) for pick in (max, min))
    return tr(
        "On top of their own effects, the two together change the odds of “{event}”: from {low}, "
        "to {high}."
    ).format(event=effects.booster.event, low=low, high=high)


def pair_notes() -> str:
    return tr(
        "What belongs to one predictor alone is in that predictor's own effect, so the map "
        "averages out along every row and column. A cell is one step of each predictor, not an "
        "equal range, and a corner that few patients reach says little."
    )


def _ticks(effect: PairEffect, side: int) -> Ticks:
    """Levels are named in the middle of their cells, and a number's cuts between two cells."""
    feature, codes = effect.features[side], effect.codes(side)
    if feature.kind == "category" or feature.coded or not len(effect.edges[side]):
        texts = (elided(pair_code_text(effect, side, code), _LONGEST_LABEL) for code in codes)
        return tuple((place + 0.5, text) for place, text in enumerate(texts))
    edges = effect.edges[side].tolist()
    stride = -(-len(edges) // _MOST_TICKS)
    digits = next(n for n in range(3, 18) if n == 17 or _differ(edges[::stride], n))
    ticks = [
        (place + 1.0, value_text(feature.kind, _rounded(edges[place], digits)))
        for place in range(0, len(edges) - (stride // 2) * feature.has_missing, stride)
    ]
    return (*ticks, *[(len(codes) - 0.5, tr("missing"))] * (MISSING in codes))


def _rounded(edge: float, digits: int) -> float:
    """A cut between whole numbers keeps its half, or it would seem to be one of them."""
    return edge if edge % 1 == 0.5 else float(f"{edge:.{digits}g}")


def _differ(edges: list[float], digits: int) -> bool:
    return len({_rounded(edge, digits) for edge in edges}) == len(edges)
