"""A run's metrics by round, as curves short enough to draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.model import Model
from ..training.run import Run

_MOST_STRETCHES = 250


class Curve(NamedTuple):
    x: Floats
    y: Floats


class ErrorCurves(NamedTuple):
    training: Curve
    held_out: Curve
    bound: Curve


def error_curves(model: Model, run: Run | None) -> ErrorCurves:
    """A curve is empty where the run has no such metric."""
    return ErrorCurves(
        thinned([done.train_error for done in model.rounds]),
        thinned(run.test_errors if run else []),
        thinned([done.bound for done in model.rounds if done.bound is not None]),
    )


def alpha_bars(model: Model, booster: int) -> tuple[Curve, int]:
    """The bars' middles and heights, and how many rounds each stands for by its largest alpha."""
    stretches = _stretches([done.steps[booster].alpha for done in model.rounds])
    count, width = stretches.shape
    return Curve(np.arange(count) * width + (width + 1) / 2, stretches.max(axis=1)), width


def thinned(by_round: Sequence[float] | Floats) -> Curve:
    """The first and last round, and the lowest and highest point of each stretch between."""
    values = np.asarray(by_round, dtype=float)
    if not len(values):
        return Curve(values, values)
    stretches = _stretches(values)
    starts = np.arange(len(stretches)) * stretches.shape[1]
    extremes = starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)
    kept = np.unique(np.concatenate([[0, len(values) - 1], *extremes]))
    return Curve(kept + 1.0, values[kept])


def _stretches(values: Sequence[float] | Floats) -> Floats:
    width = -(-len(values) // _MOST_STRETCHES)
    return np.pad(values, (0, -len(values) % width), mode="edge").reshape(-1, width)
