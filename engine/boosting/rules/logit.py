"""LogitBoost (Friedman, Hastie and Tibshirani, 2000)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..lanes import Lanes
from ..threads import each_part
from .rule import Rule

_SUREST_SCORE = 150  # keeps exp finite


class Logit(Rule):
    """A row weighs its residual. The hessian is that of the log-loss."""

    title = tr("LogitBoost")
    advice = tr("Fits risks as logistic regression does. Use it when some outcomes may be wrong.")
    gain = tr("Splits were compared by their gain in log-likelihood under a Newton step.")
    exponential = False
    largest_vote = 2.0  # Newton's step has no limit where the model is sure and wrong

    def vote_formula(self, plus_s: str) -> str:
        return "({p} − {m}) / " + ("({c}" + plus_s + ")" if plus_s else "{c}")

    def statistics(self, lanes: Lanes, scores: Floats) -> Floats:
        statistics = np.empty((2, *scores.shape))

        def weigh(rows: slice) -> Floats:
            gradient, hessian = statistics[:, :, rows]
            residual = np.multiply(lanes.signs[:, rows], scores[:, rows], out=hessian)
            np.minimum(residual, _SUREST_SCORE, out=residual)
            residual *= 2
            np.exp(residual, out=residual)
            residual += 1
            np.reciprocal(residual, out=residual)
            weights = np.multiply(residual, lanes.case_weights[:, rows], out=gradient)
            total: Floats = weights.sum(axis=1, keepdims=True)
            np.subtract(1, residual, out=hessian)
            hessian *= weights
            hessian *= 2
            gradient *= lanes.signs[:, rows]
            return total

        statistics *= 1 / sum(each_part(weigh, *scores.shape))
        return statistics

    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        step: Floats = totals[0] / (totals[1] + prior)
        return np.minimum(np.maximum(step, -self.largest_vote), self.largest_vote)
