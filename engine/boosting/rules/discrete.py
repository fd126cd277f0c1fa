"""Discrete AdaBoost (Freund and Schapire, 1997)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from .rule import TIE, Rule, weighted_error

LEAST_ERROR = 1e-16


def alpha_of(error: Floats) -> Floats:
    # Rounding must not decide the alpha of a rule that makes no mistake.
    error = np.where(error < TIE, LEAST_ERROR, error)
    return 0.5 * np.log((1 - error) / error)


class Discrete(Rule):
    title = tr("Discrete AdaBoost")
    advice = tr("The original: every rule casts one vote. Best for learning how boosting works.")
    confident = False

    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        votes = alpha_of(weighted_error(totals, sides))[:, None] * sides
        # Only a missing branch is shrunk: the two sides of a rule share one alpha.
        missing = totals[1, :, ::3]
        votes[:, ::3] *= missing / (missing + prior[:, ::3])
        return votes
