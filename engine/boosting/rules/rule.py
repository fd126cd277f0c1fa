"""What an update rule decides: how rows weigh, and how a leaf votes."""

from abc import ABC, abstractmethod

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..lanes import Lanes

TIE = 1e-12  # weights sum to 1, and sums closer than this count as equal


class Rule(ABC):
    """Statistics are [2, lane, row] and their sums [2, lane, leaf]: gradient, then hessian.

    The gradient is a row's weight times its class, -1 or +1. The hessian is what a Newton step
    divides it by: in AdaBoost, the weight itself.
    """

    title: str
    advice: str  # one line on when to use it
    # For the report: how the Gini criterion compares splits under this rule.
    gain = tr("Splits were compared by their weighted squared error (the Gini criterion).")
    exponential = True  # weights are exp(-class x score), as in AdaBoost itself
    confident = True  # leaves vote by how sure they are, not all by one alpha
    steady = False  # the hessians that are searched stay the same from round to round
    largest_vote = np.inf
    least_prior_rows = 0.0  # made-up undecided rows that every leaf needs

    def statistics(self, lanes: Lanes, scores: Floats) -> Floats:
        """[2, lane, row]: the gradients, then the hessians. Each lane's weights sum to 1."""
        statistics = np.empty((2, *scores.shape))
        weights = np.multiply(lanes.signs, scores, out=statistics[1])
        np.subtract(lanes.log_case_weights, weights, out=weights)
        # Taking off the largest keeps exp finite after any number of rounds.
        weights -= weights.max(axis=1, keepdims=True)
        np.exp(weights, out=weights)
        weights *= 1 / weights.sum(axis=1, keepdims=True)
        np.multiply(weights, lanes.signs, out=statistics[0])
        return statistics

    def to_search(self, lanes: Lanes, statistics: Floats) -> Floats:
        """The search fits gradient / hessian by least squares, weighted by the hessian."""
        return statistics

    def vote_formula(self, plus_s: str) -> str:
        """A leaf's vote from its weight of class +1 {p}, of -1 {m}, its hessian {c} and prior {s}.

        `plus_s` is the prior's term, which is empty where there is no prior.
        """
        return "({p} − {m}) / ({p} + {m}" + plus_s + ")"

    @abstractmethod
    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        """[lane, leaf], before the learning rate.

        `sides` is the class that each leaf speaks for, or 0 for an empty one. `prior` is the
        weight of made-up undecided rows, which shrinks a small leaf towards no effect.
        """


def weighted_error(totals: Floats, sides: Floats) -> Floats:
    """[lane]: the weight of the rows whose leaf speaks for the other class."""
    return np.asarray(0.5 - 0.5 * np.vecdot(totals[0], sides))
