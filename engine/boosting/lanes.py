"""Several two-class problems on the same rows, boosted in step.

One class against the rest is a lane, and so is each inner fold of it. On a small table a
numpy call costs more than its arithmetic, so a dozen lanes take little longer than one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Lanes:
    signs: Floats  # [lane, row]: the class, -1 or +1
    case_weights: Floats  # [lane, row]: 0 for a row that the lane does not learn from
    start: Floats  # [lane]: the score before the first round
    kept: int  # the first so many lanes make up the model; the others are inner folds
    allowed: Bools | None = None  # [lane, column]: those that it may cut; None allows all

    @cached_property
    def log_case_weights(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.case_weights)

    @cached_property
    def case_shares(self) -> Floats:
        totals: Floats = self.case_weights.sum(axis=1, keepdims=True)
        return self.case_weights / totals

    @cached_property
    def row_share(self) -> Floats:
        """[lane, 1]: the weight of an average row when all weights sum to 1."""
        return 1 / np.count_nonzero(self.case_weights, axis=1, keepdims=True)
