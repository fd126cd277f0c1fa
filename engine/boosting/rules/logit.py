"""LogitBoost (Friedman, Hastie and Tibshirani, 2000)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..lanes import Lanes
from ..threads import each_part
from .rule import Rule

LARGEST_VOTE = 2.0  # Newton's step has no limit where the model is sure and wrong
_SUREST_SCORE = 150  # keeps exp finite


class Logit(Rule):
    """A row weighs its residual. Kind 1 of the statistics is the log-loss's curvature."""

    title = tr("LogitBoost")
    advice = tr("Fits risks as logistic regression does. Use it when some outcomes may be wrong.")
    exponential = False

    def statistics(self, lanes: Lanes, scores: Floats) -> Floats:
        statistics = np.empty((2, *scores.shape))

        def weigh(rows: slice) -> Floats:
            signed, curvature = statistics[:, :, rows]
            residual = np.multiply(lanes.signs[:, rows], scores[:, rows], out=curvature)
            np.minimum(residual, _SUREST_SCORE, out=residual)
            residual *= 2
            np.exp(residual, out=residual)
            residual += 1
            np.reciprocal(residual, out=residual)
            weights = np.multiply(residual, lanes.case_weights[:, rows], out=signed)
            total: Floats = weights.sum(axis=1, keepdims=True)
            np.subtract(1, residual, out=curvature)
            curvature *= weights
            curvature *= 2
            signed *= lanes.signs[:, rows]
            return total

        statistics *= 1 / sum(each_part(weigh, *scores.shape))
        return statistics

    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        step: Floats = totals[0] / (totals[1] + prior)
        return np.minimum(np.maximum(step, -LARGEST_VOTE), LARGEST_VOTE)
