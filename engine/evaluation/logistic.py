"""The logistic function, and a logistic regression on one variable."""

import numpy as np

from ..arrays import Bools, Floats, Ints

_MAX_STEPS = 60
_CLOSE_ENOUGH = 1e-10


def logit(risks: Floats | float) -> Floats:
    """The log-odds of each risk, which must lie strictly between 0 and 1."""
    log_odds: Floats = np.log(risks / (1 - risks))
    return log_odds


def expit(log_odds: Floats) -> Floats:
    # exp overflows a little past 700, where the answer has long been 0.
    odds_against: Floats = np.exp(np.minimum(-log_odds, 700))
    return 1 / (1 + odds_against)


def fit_line(
    x: Floats, y: Floats | Ints | Bools, weights: Floats | None = None
) -> tuple[float, float]:
    """The slope and intercept of the log-odds of `y`, which runs from 0 to 1, against `x`.

    A constant `x` has slope 0. Where `x` separates the classes the slope is large but finite.
    """
    share = np.full(len(x), 1 / len(x)) if weights is None else weights / weights.sum()
    centre = float(share @ x)
    spread = float(np.sqrt(share @ (x - centre) ** 2))
    varies = spread > 1e-12 * max(1.0, abs(centre))
    design = np.stack([(x - centre) / spread if varies else np.zeros(len(x)), np.ones(len(x))])

    def loss(line: Floats) -> float:
        log_odds = line @ design
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        return float(share @ (softplus - y * log_odds))

    line = np.zeros(2)
    best = loss(line)
    for _ in range(_MAX_STEPS):
        risk = expit(line @ design)
        gradient = design @ (share * (y - risk))
        curvature = (design * (share * risk * (1 - risk))) @ design.T + 1e-12 * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        if gradient @ step < _CLOSE_ENOUGH:
            line = line + step
            break
        # Newton's step can overshoot when one class is rare.
        while (tried := loss(line + step)) > best:
            step = step / 2
        line, best = line + step, tried
    slope = float(line[0]) / spread if varies else 0.0
    return slope, float(line[1]) - slope * centre
