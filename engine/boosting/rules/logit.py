"""LogitBoost (Friedman, Hastie and Tibshirani, 2000)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..lanes import Lanes
from .rule import Rule

LARGEST_VOTE = 2.0  # Newton's step has no limit where the model is sure and wrong
_SUREST_SCORE = 150  # keeps exp finite


class Logit(Rule):
    """A row weighs its residual. Kind 2 of the statistics is the log-loss's curvature."""

    title = tr("LogitBoost")
    advice = tr("Fits risks as logistic regression does. Use it when some outcomes may be wrong.")
    exponential = False

    def statistics(self, lanes: Lanes, scores: Floats) -> Floats:
        statistics = np.empty((3, *scores.shape))
        signed, weights, curvature = statistics
        residual = np.multiply(lanes.signs, scores, out=signed)
        np.minimum(residual, _SUREST_SCORE, out=residual)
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

    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        step: Floats = totals[0] / (totals[2] + prior)
        return np.minimum(np.maximum(step, -LARGEST_VOTE), LARGEST_VOTE)
