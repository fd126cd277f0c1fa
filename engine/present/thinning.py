"""A run's metrics by round, as curves short enough to draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.model import Model

_MOST_STRETCHES = 250
_LOG_POINTS = 100


class Curve(NamedTuple):
    x: Floats
    y: Floats


def alpha_bars(model: Model, booster: int) -> tuple[Curve, int]:
    """The bars' middles and heights, and how many rounds each stands for by its largest alpha."""
    stretches = _stretches([done.steps[booster].alpha for done in model.rounds])
    count, width = stretches.shape
    return Curve(np.arange(count) * width + (width + 1) / 2, stretches.max(axis=1)), width


def thinned(by_round: Sequence[float] | Floats) -> Curve:
    """The lowest and highest point of each stretch, and enough early rounds for a log axis."""
    values = np.asarray(by_round, dtype=float)
    if not len(values):
        return Curve(values, values)
    stretches = _stretches(values)
    starts = np.arange(len(stretches)) * stretches.shape[1]
    extremes = starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)
    early = np.geomspace(1, len(values), _LOG_POINTS).round().astype(np.intp) - 1
    kept = np.unique(np.concatenate([early, *extremes]))
    return Curve(kept + 1.0, values[kept])


def _stretches(values: Sequence[float] | Floats) -> Floats:
    width = -(-len(values) // _MOST_STRETCHES)
    return np.pad(values, (0, -len(values) % width), mode="edge").reshape(-1, width)
