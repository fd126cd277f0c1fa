"""A model as a sum of terms, which is how it is scored and explained. Its rounds are its history.

All stumps on one predictor add up to one step function, whatever their number.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..boosting.binning import MISSING, Codes, digitize, level_edges
from .model import Feature, Model, Round, Split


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
        """[booster, code]: against the average training row."""
        return self.values - self.mean[:, None]


class Terms:
    """A model's terms after any number of its rounds. A term's edges are the same at every round.

    A tree deeper than a stump does not collapse, so it is a term by itself: see `deeper_trees`.
    """

    def __init__(self, model: Model) -> None:
        stumps: dict[int, list[tuple[int, int, Split]]] = defaultdict(list)
        for number, done in enumerate(model.rounds):
            for booster, step in enumerate(done.steps):
                if step.tree.is_stump:
                    stumps[step.tree.feature].append((number, booster, step.tree))
        self._rounds = len(model.rounds)
        self._stumps = {
            feature: _collapse(model.features[feature], stumps[feature], len(model.start))
            for feature in sorted(stumps)
        }

    def at(self, round_number: int | None = None) -> dict[int, Term]:
        """By feature, for those that have stumps."""
        count = self._rounds if round_number is None else round_number
        return {
            feature: Term(each.edges, each.values(count), each.mean(count))
            for feature, each in self._stumps.items()
        }


def deeper_trees(rounds: Sequence[Round]) -> Iterator[tuple[int, Split]]:
    """Each with its booster."""
    for done in rounds:
        for booster, step in enumerate(done.steps):
            if not step.tree.is_stump:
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

    def mean(self, round_number: int) -> Floats:
        """[booster]: the mean contribution over the training rows."""
        count = int(self._rounds.searchsorted(round_number))
        sums = np.bincount(self._booster[:count], self._votes[:count, 3], self.boosters)
        return sums.astype(np.float64)


def _collapse(feature: Feature, stumps: list[tuple[int, int, Split]], boosters: int) -> _Stumps:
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
