"""LogitBoost (Friedman, Hastie and Tibshirani, 2000)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..lanes import Lanes
from .rule import Rule

_LARGEST_VOTE = 2.0  # Newton's step has no limit where the model is sure and wrong


class Logit(Rule):
    """A row weighs its residual. Kind 2 of the statistics is the log-loss's curvature."""

    title = tr("LogitBoost")
    advice = tr("Fits risks as logistic regression does. Use it when some outcomes may be wrong.")
    exponential = False

    def statistics(self, lanes: Lanes, scores: Floats) -> Floats:
        statistics = np.empty((3, *scores.shape))
        signed, weights, curvature = statistics
        residual = np.multiply(lanes.signs, scores, out=signed)
        residual.clip(-150, 150, out=residual)
        residual *= 2
        np.exp(residual, out=residual)
        residual += 1
        np.reciprocal(residual, out=residual)
        np.multiply(residual, lanes.case_weights, out=weights)
        weights *= 1 / weights.sum(axis=1, keepdims=True)
        np.subtract(1, residual, out=curvature)
        curvature *= weights
        curvature *= 2
        np.multiply(weights, lanes.signs, out=signed)
        return statistics

    def to_search(self, lanes: Lanes, statistics: Floats) -> Floats:
        return statistics[::2]

    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        return np.asarray((totals[0] / (totals[2] + prior)).clip(-_LARGEST_VOTE, _LARGEST_VOTE))
