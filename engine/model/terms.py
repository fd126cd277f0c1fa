"""A model as a sum of terms, which is how it is scored and explained. Its rounds are its history.

All stumps on one predictor add up to one step function, whatever their number, and all trees on
one pair of predictors to one table. What such a tree owes to one predictor alone, on average over
the other, goes into that predictor's step function. So a pair's table averages 0 along either side.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import structs

from ..arrays import Floats, Ints
from ..boosting.binning import MISSING, Codes, digitize, level_edges
from .model import Feature, Model, Round, Split

Pair = tuple[int, int]  # two features, the lower position first
_Placed = tuple[int, int, Split]  # a stump, after its round (from 0) and its booster


@dataclass(frozen=True, eq=False)
class Term:
    """What one predictor adds to each booster's score, looked up by the code of its value.

    Code 0 is a missing value. For a number, code k holds the values above edge k - 2, up to and
    including edge k - 1. For a category, code k is level k - 1, and the last code is any other.
    """

    edges: Floats
    values: Floats  # [booster, code]
    mean: Floats  # [booster], over the training rows

    def codes(self, encoded: Floats) -> Codes:
        return digitize(encoded, self.edges)

    @property
    def centred(self) -> Floats:
        """[booster, code]: the contributions, less their mean over the training rows."""
        return self.values - self.mean[:, None]


@dataclass(frozen=True, eq=False)
class PairTerm:
    """What two predictors add together, beyond their own terms. Each has codes as in a `Term`.

    A value that training never met gets 0, which is the average.
    """

    edges: tuple[Floats, Floats]
    values: Floats  # [booster, code of the first, code of the second]

    def cells(self, first: Floats, second: Floats) -> Ints:
        """[row]: the place of two encoded values in a booster's flattened table."""
        rows = digitize(first, self.edges[0]).astype(np.min_scalar_type(self.values[0].size))
        return np.asarray(rows * self.values.shape[2] + digitize(second, self.edges[1]))


class Terms:
    """A model's terms after any number of its rounds. A term's edges are the same at every round.

    Any other tree does not collapse, so it is a term by itself: see `deeper_trees`.
    """

    def __init__(self, model: Model) -> None:
        stumps: dict[int, list[_Placed]] = defaultdict(list)
        factors: dict[Pair, tuple[list[_Placed], list[_Placed]]] = defaultdict(lambda: ([], []))
        for number, done in enumerate(model.rounds):
            for booster, step in enumerate(done.steps):
                alone, products = _parts(step.tree)
                for stump in alone:
                    stumps[stump.feature].append((number, booster, stump))
                for first, second in products:
                    firsts, seconds = factors[first.feature, second.feature]
                    firsts.append((number, booster, first))
                    seconds.append((number, booster, second))
        self._factors = {
            pair: [
                _collapse(model.features[feature], own, len(model.start))
                for feature, own in zip(pair, factors[pair], strict=True)
            ]
            for pair in sorted(factors)
        }
        self._rounds = len(model.rounds)
        self._stumps = {
            feature: _collapse(model.features[feature], stumps[feature], len(model.start))
            for feature in sorted(stumps)
        }

    def at(self, round_number: int | None = None) -> dict[int, Term]:
        """The main effects after so many rounds, by the position of each feature in use."""
        count = self._rounds if round_number is None else round_number
        return {
            feature: Term(each.edges, each.values(count), each.mean(count))
            for feature, each in self._stumps.items()
        }

    def pairs_at(self, round_number: int | None = None) -> dict[Pair, PairTerm]:
        count = self._rounds if round_number is None else round_number
        return {
            pair: PairTerm((first.edges, second.edges), first.times(second, count))
            for pair, (first, second) in self._factors.items()
        }


def _parts(tree: Split) -> tuple[list[Split], list[list[Split]]]:
    """A stump or a pair's tree as a sum: of stumps, and of products of two that each average 0."""
    if not tree.is_pair:
        return [tree] if tree.is_stump else [], []
    assert tree.shares is not None
    missing, low, high, _ = branch_means(tree)
    alone, products = [structs.replace(tree, missing=missing, low=low, high=high)], []
    for branch, below in enumerate((tree.low, tree.high), start=1):
        if isinstance(below, Split):
            share, votes = tree.shares[branch], [v - below.mean for v in branch_means(below)]
            # Whether a case comes this way, against how often one does.
            comes = [(branch == each) - share for each in range(3)]
            comes[MISSING] *= tree.shares[MISSING] > 0
            alone.append(_voting(below, [share * vote for vote in votes]))
            product = _voting(tree, comes), _voting(below, votes)
            products.append(sorted(product, key=lambda stump: stump.feature))
    return alone, products


def _voting(cut: Split, votes: list[float]) -> Split:
    return structs.replace(cut, missing=votes[0], low=votes[1], high=votes[2], mean=0.0)


def branch_means(split: Split) -> list[float]:
    """The mean vote on the missing, low and high branch, and for a category never met."""
    low, high = (side.mean if isinstance(side, Split) else side for side in (split.low, split.high))
    return [split.missing, low, high, split.mean]


def deeper_trees(rounds: Sequence[Round]) -> Iterator[tuple[int, Split]]:
    """(booster, tree) for every tree that is neither a stump nor a pair."""
    for done in rounds:
        for booster, step in enumerate(done.steps):
            if not (step.tree.is_stump or step.tree.is_pair):
                yield booster, step.tree


@dataclass(frozen=True, eq=False)
class _Stumps:
    """All of a model's stumps on one feature, in the order of their rounds."""

    edges: Floats
    boosters: int
    _rounds: Ints  # [stump], from 0
    _booster: Ints  # [stump]
    _votes: Floats  # [stump, 4]: missing, low, high and mean
    _first_high: Ints | None  # [stump], for a number: the first code on the high side
    _branches: Ints | None  # [stump, code], for a category: which of the votes it gets

    def values(self, round_number: int) -> Floats:
        """[booster, code]: the contribution to the score after so many rounds."""
        count = int(self._rounds.searchsorted(round_number))
        booster, votes = self._booster[:count], self._votes[:count]
        table = np.zeros((self.boosters, len(self.edges) + 3))
        if self._branches is not None:
            np.add.at(table[:, :-1], booster, np.take_along_axis(votes, self._branches[:count], 1))
        elif self._first_high is not None:
            missing, low, high, _ = votes.T
            np.add.at(table, (booster, self._first_high[:count]), high - low)
            table[:, 1] += np.bincount(booster, low, self.boosters)
            table = table.cumsum(axis=1)
            table[:, MISSING] = np.bincount(booster, missing, self.boosters)
        return table[:, :-1]

    def times(self, other: "_Stumps", round_number: int) -> Floats:
        """[booster, own code, other's code]: the sum of each stump times its twin in `other`."""
        count = int(self._rounds.searchsorted(round_number))
        own, others = self._each[:count], other._each[:count]
        boosters = self._booster[:count] == np.arange(self.boosters)[:, None]
        return np.asarray((own.T * boosters[:, None]) @ others)

    @cached_property
    def _each(self) -> Floats:
        """[stump, code]: its vote."""
        branches = self._branches
        if branches is None:
            assert self._first_high is not None
            codes = np.arange(len(self.edges) + 2)
            branches = (codes != MISSING) * (1 + (codes >= self._first_high[:, None]))
        return np.take_along_axis(self._votes, branches, 1)

    def mean(self, round_number: int) -> Floats:
        """[booster]: the mean contribution over the training rows."""
        count = int(self._rounds.searchsorted(round_number))
        sums = np.bincount(self._booster[:count], self._votes[:count, 3], self.boosters)
        return sums.astype(np.float64)


def _collapse(feature: Feature, stumps: list[_Placed], boosters: int) -> _Stumps:
    rounds, booster, splits = zip(*stumps, strict=True)
    votes = np.array([(split.missing, split.low, split.high, split.mean) for split in splits])
    first_high = branches = None
    if feature.kind == "category":
        edges = level_edges(len(feature.levels) + 1)
        branches = np.array([level_branches(feature, split) for split in splits])
    else:
        cuts = np.array([np.inf if s.threshold is None else s.threshold for s in splits])
        edges = np.unique(cuts[cuts < np.inf])
        first_high = edges.searchsorted(cuts) + 2
    return _Stumps(
        edges, boosters, np.array(rounds), np.array(booster), votes, first_high, branches
    )


def level_branches(feature: Feature, split: Split) -> list[int]:
    """For each code of a category: 0 missing, 1 low, 2 high, or 3 for one never met."""
    branches = [0] + [1 if split.levels is None else 2] * (len(feature.levels) + 1)
    for level in split.levels or ():
        branches[level + 1] = 1
    if not feature.has_rare:
        branches[-1] = 3
    return branches
