"""Rounds of pairs, with stumps among them.

Once a pair is explained, the other predictors' effects must grow to match. Left to the pairs'
trees, that would bring in pairs that have nothing of their own to say.
"""

import numpy as np

from ..arrays import Floats
from .learner import Learner
from .tree import Trees

_PAIR_WORTH = 0.5  # of its gain: with more leaves, a tree gains more from noise too
_AGEING = 1.1  # the last gain of the one that waits counts for more each round


class StumpsOrPairs:
    """Two learners in one: each round goes to whichever gained more in its last round."""

    def __init__(self, stumps: Learner, pairs: Learner) -> None:
        self._learners, self._gains = (pairs, stumps), np.full(2, np.inf)
        self.prior = pairs.prior

    def fit(self, scores: Floats) -> Trees:
        turn = int(self._gains.argmax())
        learner = self._learners[turn]
        trees, self.prior = learner.fit(scores), learner.prior
        gain = np.sum(trees.totals[0] ** 2 / (trees.totals[1] + self.prior))
        self._gains *= _AGEING
        self._gains[turn] = max(gain, 1e-300) * (_PAIR_WORTH, 1)[turn]
        return trees

    def note(self, trees: Trees, votes: Floats) -> None:
        """Neither keeps anything that the votes would change."""
