"""Converting the boosting loop's arrays into the model's records, one round at a time."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..boosting.binning import Bins
from ..boosting.learner import Recipe
from ..boosting.loop import Boosted
from ..boosting.rules.discrete import alpha_of
from ..boosting.tree import ON_HIGH, ON_LOW, ON_MISSING
from ..model.model import Feature, Round, Split, Step


class Recorder:
    def __init__(
        self, features: Sequence[Feature], bins: Bins, rows: int, recipe: Recipe, start_loss: Floats
    ) -> None:
        """The first `rows` rows are real. `start_loss` [booster] is the bound before round 1."""
        self._features, self._bins, self._rows, self._recipe = features, bins, rows, recipe
        self._boosters = len(start_loss)
        self._bound = float(start_loss[0]) if len(start_loss) == 1 else None
        self._examples: dict[int, Ints] = {}

    def record(self, boosted: Boosted) -> Round:
        steps = tuple(self._step(boosted, lane) for lane in range(self._boosters))
        normaliser = steps[0].normaliser
        if self._bound is not None:
            self._bound = None if normaliser is None else self._bound * normaliser
        return Round(steps, boosted.train_error, self._bound)

    def _step(self, boosted: Boosted, lane: int) -> Step:
        rule, votes = self._recipe.rule, boosted.votes[lane].tolist()
        signed, weight = boosted.trees.totals[:, lane].tolist()
        tree = self._split(boosted, lane, 0, None, votes)
        if not rule.confident:
            alpha = self._recipe.learning_rate * float(alpha_of(boosted.errors[lane]))
        else:
            sides = [side for node in tree.nodes() for side in (node.low, node.high)]
            leaves = [side for side in sides if not isinstance(side, Split)]
            if tree.threshold is None and tree.levels is None:
                leaves.append(tree.missing)
            alpha = (max(leaves) - min(leaves)) / 2
        normaliser = None
        if rule.exponential:
            normaliser = sum(
                max(total + net, 0) / 2 * math.exp(-vote) + max(total - net, 0) / 2 * math.exp(vote)
                for net, total, vote in zip(signed, weight, votes, strict=True)
            )
        return Step(tree, alpha, max(float(boosted.errors[lane]), 0.0), normaliser)

    def _split(
        self, boosted: Boosted, lane: int, node: int, reached: Bools | None, votes: list[float]
    ) -> Split:
        stumps = boosted.trees.nodes[node]
        branches = stumps.branches[lane, : self._rows]
        taking = [branches == branch for branch in (ON_MISSING, ON_LOW, ON_HIGH)]
        shares = None
        if self._recipe.pairs:  # whose means are over all rows, as its main effects are
            absent, under, over = (int(np.count_nonzero(rows)) / self._rows for rows in taking)
            shares = absent, under, over
        elif reached is not None:
            taking = [rows & reached for rows in taking]
        counts = [int(np.count_nonzero(rows)) for rows in taking]
        means = votes[3 * node : 3 * node + 3]
        sides: list[float | Split] = [means[ON_LOW], means[ON_HIGH]]
        if 2 * node + 1 < len(boosted.trees.nodes):
            for branch in (ON_LOW, ON_HIGH):
                below = self._split(boosted, lane, 2 * node + branch, taking[branch], votes)
                means[branch] = below.mean
                sides[branch - 1] = _pruned(below)
        mean = sum(count * vote for count, vote in zip(counts, means, strict=True))
        mean /= max(sum(counts), 1)
        column, code = int(stumps.column[lane]), int(stumps.code[lane])
        directions = self._bins.directions
        held = directions is not None and bool(directions[column])
        if directions is not None and not sum(counts):
            mean = means[ON_LOW]  # which, unlike 0, keeps to the directions of the cuts above
        # A branch that no row took has learnt nothing, unless it votes against the other side.
        missing = means[ON_MISSING] if counts[ON_MISSING] else mean
        low, high = (
            side if count or side or held else mean
            for side, count in zip(sides, counts[1:], strict=True)
        )

        threshold = levels = None
        if self._features[column].kind == "category" and held:
            levels = tuple(range(code)) if code < len(self._features[column].levels) else None
        elif self._features[column].kind == "category":
            going_low = branches[self._example_rows(column)] == ON_LOW
            if not going_low.all():
                levels = tuple(np.flatnonzero(going_low).tolist())
        elif 0 < code <= len(self._bins.edges[column]):
            threshold = float(self._bins.edges[column][code - 1])
        return Split(column, low, high, missing, mean, threshold, levels, shares)

    def _example_rows(self, column: int) -> Ints:
        """[level]: a row that has it, and so shows which way a split sends that level."""
        if column not in self._examples:
            codes, rows = np.unique(self._bins.codes[column], return_index=True)
            self._examples[column] = rows[codes > 0]
        return self._examples[column]


def _pruned(split: Split) -> float | Split:
    """A split whose branches all vote alike is only that vote."""
    if isinstance(split.low, Split) or isinstance(split.high, Split):
        return split
    votes = (split.missing, split.low, split.high)
    return split.mean if math.isclose(min(votes), max(votes), abs_tol=1e-15) else split
