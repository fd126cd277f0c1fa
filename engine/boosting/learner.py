"""From the scores so far to the weighted rows that the next weak learner is fitted to."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..arrays import Floats
from ..study import Criterion
from .binning import Bins
from .histograms import AllCuts
from .lanes import Lanes
from .lazy import REFRESH_ROUNDS, LazyCuts
from .random_cuts import RandomCuts
from .rules.rule import TIE, Rule
from .search import Scoring
from .shortcut import Rescaled
from .shortlist import Shortlist, is_wide
from .tree import Trees, grow

_SHORTCUT_CELLS = 30_000  # below this, scanning everything takes fewer calls
_HEAVY_CELLS = 800_000_000  # over all lanes and rounds


@dataclass(frozen=True)
class Recipe:
    """A method with every automatic choice made."""

    rule: Rule
    rounds: int
    learning_rate: float = 1.0
    depth: int = 1
    criterion: Criterion = "gini"
    random_cuts: int = 0  # candidates a stump; 0 searches every cut
    lazy: bool = False  # search every cut, but in histograms that may be a few rounds old
    prior_rows: float = 0.0  # made-up undecided rows on either side of a cut
    missing_prior_rows: float = 1.0  # and on the missing branch
    resample: bool = False
    target_error: float | None = None
    doubling: int = 0  # the learning rate doubles every so many rounds, up to 1; 0 is never
    patience: int = 40  # rounds without a gain on the inner folds, at the least
    pairs: bool = False  # each tree is on two columns

    def rate_at(self, rounds_done: int) -> float:
        if not self.doubling:
            return self.learning_rate
        return min(self.learning_rate * 2.0 ** (rounds_done // self.doubling), 1.0)


class Learner(Protocol):
    prior: Floats  # [lane, leaf]

    def fit(self, scores: Floats) -> Trees: ...

    def note(self, trees: Trees, votes: Floats) -> None: ...


def leaf_priors(lanes: Lanes, recipe: Recipe) -> Floats:
    """[lane, leaf]: the penalty that shrinks a leaf's vote, as the weight of so many rows."""
    rows = np.array([recipe.missing_prior_rows, recipe.prior_rows, recipe.prior_rows])
    return np.tile(lanes.row_share * rows + TIE, 2**recipe.depth - 1)


class WeakLearner:
    def __init__(self, bins: Bins, lanes: Lanes, recipe: Recipe, rng: np.random.Generator) -> None:
        self._lanes, self._recipe, self._rng = lanes, recipe, rng
        self.prior = leaf_priors(lanes, recipe)
        scoring = Scoring(recipe.criterion, self.prior[:, :3], bins.directions, lanes.allowed)

        self._shortcut = self._shortlist = None
        self._cuts: AllCuts | LazyCuts | RandomCuts
        if recipe.random_cuts:
            self._cuts = RandomCuts(bins, scoring, recipe.random_cuts, rng)
            return
        plain_stumps = recipe.rule.exponential and recipe.depth == 1 and not recipe.resample
        if plain_stumps and not recipe.lazy and is_wide(bins):
            self._shortlist = Shortlist(bins, scoring, lanes.signs > 0)
            return
        scans = len(self.prior) * recipe.rounds / (REFRESH_ROUNDS if recipe.lazy else 1)
        heavy = scans * bins.codes.size >= _HEAVY_CELLS
        positive = lanes.signs > 0 if recipe.rule.exponential else None
        cuts = AllCuts(bins, scoring, positive, heavy, recipe.rule.steady and not recipe.resample)
        self._cuts = LazyCuts(cuts) if recipe.lazy else cuts
        if plain_stumps and not recipe.lazy and bins.codes.size > _SHORTCUT_CELLS:
            self._shortcut = Rescaled(cuts, lanes, recipe.rule)

    def fit(self, scores: Floats) -> Trees:
        if self._shortcut:
            return grow(self._shortcut.root(scores), 1)
        rule = self._recipe.rule
        statistics = rule.statistics(self._lanes, scores)
        if self._shortlist:
            return self._shortlist.stumps(statistics)
        searched = rule.to_search(self._lanes, statistics)
        if self._recipe.resample:
            searched = self._resampled(searched)
        trees = grow(self._cuts.root(searched), self._recipe.depth)
        if searched is statistics:
            return trees
        return Trees(trees.nodes, trees.leaves, _leaf_totals(trees, statistics))

    def note(self, trees: Trees, votes: Floats) -> None:
        """Take note of the votes that were added, so that kept histograms can be updated."""
        if self._shortcut:
            self._shortcut.update(trees, votes)

    def _resampled(self, statistics: Floats) -> Floats:
        """Draw as many rows as there are, each by its weight, and weigh them by their counts."""
        total = statistics[1].sum(axis=1, keepdims=True)
        chance = statistics[1] / total
        share = self._lanes.row_share
        drawn = self._rng.multinomial(np.rint(1 / share[:, 0]).astype(int), chance) * share
        factor: Floats = np.divide(drawn, chance, out=np.zeros_like(drawn), where=chance > 0)
        return statistics * factor


def _leaf_totals(trees: Trees, statistics: Floats) -> Floats:
    """From the rows themselves, where the search added up something else than the votes need."""
    totals = np.zeros_like(trees.totals)
    for leaf in range(totals.shape[2]):
        in_leaf = trees.leaves == leaf
        if in_leaf.any():
            # vecdot would wake the threads of BLAS, which then spin on the cores that scans need.
            totals[:, :, leaf] = np.einsum("klr,lr->kl", statistics, in_leaf.astype(np.float64))
    return totals
