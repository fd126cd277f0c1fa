"""A model's scores for new rows, at any round, and what each predictor adds to them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..boosting.binning import Codes
from ..boosting.threads import each
from ..tables.table import Column
from .features import encode, matching
from .model import Model, Split
from .terms import Pair, Terms, branch_means, deeper_trees, level_branches

_CHECKPOINTS = 8


def risks(model: Model, columns: Sequence[Column]) -> Floats:
    """[row, class]. Columns are matched by name, and categories by their text."""
    return Scorer(model, columns).risks()


class Scorer:
    """One model on one set of rows. It keeps what makes another round quick to score."""

    def __init__(self, model: Model, columns: Sequence[Column], terms: Terms | None = None) -> None:
        """Give the model's `terms` if they are at hand."""
        self.model, self._given_terms = model, terms
        self._columns = matching(model.features, columns)
        self._rows = len(self._columns[0].values)
        self._encoded: dict[int, Floats] = {}
        self._checkpoints = {0: self.start()}

    def start(self) -> Floats:
        """[booster, row]: the scores before the first round."""
        return np.repeat(np.array(self.model.start)[:, None], self._rows, axis=1)

    def risks(self, round_number: int | None = None) -> Floats:
        """[row, class], after so many rounds or after the last."""
        model = self.model if round_number is None else self.model.at(round_number)
        return model.risks_from(self.scores(round_number))

    def scores(self, round_number: int | None = None) -> Floats:
        """[booster, row], after so many rounds or after the last."""
        count = len(self.model.rounds[:round_number])
        scores = self._tree_scores(count)
        for feature, term in self._terms.at(count).items():
            for total, values in zip(scores, term.values, strict=True):
                total += values.take(self._codes[feature])
        for pair, table in self._terms.pairs_at(count).items():
            for total, values in zip(scores, table.values, strict=True):
                total += values.take(self._cells[pair])
        return scores

    @property
    def pairs(self) -> list[Pair]:
        return list(self._cells)

    def contributions(self) -> tuple[Floats, Floats]:
        """The mean score [booster], and what each term adds to it [booster, row, term].

        The terms are the features, and then `pairs`.
        In a deeper tree, each split is credited with the change in the mean that it makes.
        """
        mean = np.array(self.model.start)
        features = len(self.model.features)
        parts = np.zeros((len(mean), self._rows, features + len(self.pairs)))
        for place, (pair, table) in enumerate(self._terms.pairs_at().items(), start=features):
            parts[:, :, place] = table.values.reshape(len(mean), -1).take(self._cells[pair], axis=1)
        for feature, term in self._terms.at().items():
            mean += term.mean
            parts[:, :, feature] = term.centred.take(self._codes[feature], axis=1)
        for booster, tree in deeper_trees(self.model.rounds):
            mean[booster] += tree.mean
            self._credit(tree, np.ones(self._rows), parts[booster])
        return mean, parts

    def votes(self, tree: Split) -> Floats:
        """[row]: what one stump or tree adds to the score."""
        branches = self.branches(tree)
        votes = np.take(branch_means(tree), branches)
        for branch, below in enumerate((tree.low, tree.high), start=1):
            if isinstance(below, Split):
                under = self.votes(below)
                np.copyto(votes, under, where=branches == branch)
                if tree.shares:  # in a pair, a value never met takes every branch by its share
                    unmet = (branches == 3) | ((branches == 0) & (tree.shares[0] == 0))
                    votes += unmet * tree.shares[branch] * (under - below.mean)
        return votes

    def branches(self, split: Split) -> Ints:
        """[row]: 0 missing, 1 low, 2 high, or 3 for a category that training never met."""
        feature, values = self.model.features[split.feature], self.encoded(split.feature)
        if feature.kind == "category":
            codes = np.fmax(values + 1, 0).astype(np.intp)
            return np.array(level_branches(feature, split), dtype=np.uint8).take(codes)
        threshold = np.inf if split.threshold is None else split.threshold
        return np.add(~np.isnan(values), values > threshold, dtype=np.uint8)

    def encoded(self, feature: int) -> Floats:
        if feature not in self._encoded:
            self._encoded[feature] = encode(self.model.features[feature], self._columns[feature])
        return self._encoded[feature]

    @cached_property
    def _terms(self) -> Terms:
        return self._given_terms or Terms(self.model)

    @cached_property
    def _codes(self) -> dict[int, Codes]:
        terms = self._terms.at()
        codes = each(lambda feature: terms[feature].codes(self.encoded(feature)), terms, self._rows)
        return dict(zip(terms, codes, strict=True))

    @cached_property
    def _cells(self) -> dict[Pair, Ints]:
        pairs = self._terms.pairs_at()
        cells = each(lambda pair: pairs[pair].cells(*map(self.encoded, pair)), pairs, self._rows)
        return dict(zip(pairs, cells, strict=True))

    def _tree_scores(self, count: int) -> Floats:
        """Deeper trees do not collapse, so their sums are kept at a few rounds."""
        stride = len(self.model.rounds) // _CHECKPOINTS + 1
        done = max(number for number in list(self._checkpoints) if number <= count)
        scores = self._checkpoints[done].copy()
        for first in range(done, count, stride):
            trees = list(deeper_trees(self.model.rounds[first : min(first + stride, count)]))
            for booster, tree in trees:
                scores[booster] += self.votes(tree)
            if trees and first + stride <= count:
                self._checkpoints[first + stride] = scores.copy()
        return scores

    def _credit(self, split: Split, reached: Floats, parts: Floats) -> None:
        branches = self.branches(split)
        parts[:, split.feature] += reached * (np.take(branch_means(split), branches) - split.mean)
        for branch, below in enumerate((split.low, split.high), start=1):
            if isinstance(below, Split):
                self._credit(below, reached * (branches == branch), parts)
