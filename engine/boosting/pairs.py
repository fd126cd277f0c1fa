"""The weak learner for pairs: a cut in one column, and under each side a cut in one other.

Each lane keeps a short list of pairs, which grows as the rounds go by. A round tries a few random
cuts in the pairs that gained most when they were last tried.
"""

import numpy as np

from ..arrays import Floats, Ints
from .binning import Bins, Codes
from .lanes import Lanes
from .learner import Recipe, leaf_priors
from .pair_screen import GRID, PairScreen
from .tree import ON_HIGH, ON_LOW, Stumps, Trees, branches_of

MOST_PAIRS = 60
_ADDED_AT_ONCE = 6
_LIST_GROWTH, _LIST_GAP = 1.5, 10  # of the rounds, from one addition to the next
_TRIED = 3  # pairs a round
_CUTS = 8  # of each column of a pair
_AGEING = 1.02  # a pair's last gain counts for more each round, so that each is tried again
_NEW_PAIR = 0.5  # what the gain of a pair counts for until it is first used: few pairs read better

_BANDS = np.arange(GRID + 1)
# A column's spans of bands: under each cut, over each cut, missing, and all.
_UNDER, _OVER, _MISSING, _ALL = slice(_CUTS), slice(_CUTS, 2 * _CUTS), 2 * _CUTS, 2 * _CUTS + 1


class PairLearner:
    def __init__(
        self,
        bins: Bins,
        lanes: Lanes,
        recipe: Recipe,
        screen: PairScreen,
        rng: np.random.Generator,
    ) -> None:
        self._bins, self._lanes, self._rule = bins, lanes, recipe.rule
        self._screen, self._rng = screen, rng
        self.prior = leaf_priors(lanes, recipe)
        count = len(self.prior)
        self._lane = np.arange(count)[:, None]
        on_missing = np.arange(_ALL + 1) == _MISSING
        branch = np.where(on_missing | on_missing[:, None], 0, ON_LOW)
        self._span_prior = self.prior[:, None, branch]  # [lane, 1, span, span]
        self._round = self._next_addition = 0

        # [lane, pair], and then by the pair's two columns.
        self._gains, self._worth = np.empty((2, count, 0))
        self._columns = self._band_counts = np.empty((count, 0, 2), dtype=np.intp)
        self._cells: list[list[Codes]] = [[] for _ in range(count)]  # [row]: its two bands, joined

    def fit(self, scores: Floats) -> Trees:
        statistics = self._rule.statistics(self._lanes, scores)
        # New pairs are tried beside the best of the old, so that none gets in for want of a rival.
        added = self._add_pairs(statistics) if self._round == self._next_addition else 0
        self._round += 1
        lane, searched = self._lane, self._rule.to_search(self._lanes, statistics)
        tried = np.argsort(-self._gains, kind="stable")[:, : added + _TRIED]
        draws = self._rng.random((tried.shape[1], 2, _CUTS))
        cuts = 1 + (draws * (self._band_counts[lane, tried, :, None] - 1)).astype(np.intp)
        spans = _spans(cuts)
        sums = self._sums(searched, tried, spans)
        gains, below = self._tree_gains(sums, self._columns[lane, tried])
        gains *= self._worth[lane, tried, None, None]
        self._gains *= _AGEING
        self._gains[lane, tried] = gains.max(axis=(2, 3))
        if searched is not statistics:
            sums = self._sums(statistics, tried, spans)

        lane = lane[:, 0]
        best, top, cut = np.unravel_index(gains.reshape(len(lane), -1).argmax(1), gains.shape[1:])
        pair = tried[lane, best]
        self._worth[lane, pair] = 1
        own, totals = sums[:, lane, best, top], np.zeros((2, *self.prior.shape))
        totals[..., 0] = own[..., _MISSING, _ALL]
        places: list[tuple[Ints, Ints]] = [(top, cuts[lane, best, top, cut])]
        for branch, side in (ON_LOW, cut), (ON_HIGH, cut + _CUTS):
            under = below[lane, best, top, side]
            leaves = np.array([np.full_like(under, _MISSING), under, under + _CUTS])
            for leaf, span in enumerate(leaves, start=3 * branch):
                totals[..., leaf] = own[:, lane, side, span]
            places.append((1 - top, cuts[lane, best, 1 - top, under]))
        return self._trees(pair, places, totals)

    def note(self, trees: Trees, votes: Floats) -> None:
        """Nothing is kept that the votes would change."""

    def _add_pairs(self, statistics: Floats) -> int:
        screen = self._screen
        count = min(_ADDED_AT_ONCE, screen.left, MOST_PAIRS - self._gains.shape[1])
        if not count:
            return 0
        self._next_addition = int(self._round * _LIST_GROWTH) + _LIST_GAP
        columns = screen.next_best(statistics, self.prior[:, ON_LOW], count)
        band_counts = np.empty_like(columns)
        for lane, place in np.ndindex(columns.shape[:2]):
            bands = [screen.bands(lane, column) for column in columns[lane, place]]
            codes = self._bins.codes[columns[lane, place]]
            first, second = (own.take(each) for own, each in zip(bands, codes, strict=True))
            self._cells[lane].append(first.astype(np.uint16) * (GRID + 1) + second)
            band_counts[lane, place] = [each.max() for each in bands]
        self._columns = np.hstack([self._columns, columns])
        self._band_counts = np.hstack([self._band_counts, band_counts])
        self._gains = np.pad(self._gains, ((0, 0), (0, count)), constant_values=np.inf)
        self._worth = np.pad(self._worth, ((0, 0), (0, count)), constant_values=_NEW_PAIR)
        return count

    def _sums(self, statistics: Floats, tried: Ints, spans: Floats) -> Floats:
        """[2, lane, pair, column on top, span of that column, span of the other]."""
        grids = np.empty((2, *tried.shape, (GRID + 1) ** 2))
        for lane, pairs in enumerate(tried.tolist()):
            for place, pair in enumerate(pairs):
                cells = self._cells[lane][pair].astype(np.intp)
                for values, grid in zip(statistics[:, lane], grids[:, lane, place], strict=True):
                    grid[:] = np.bincount(cells, values, len(grid))
        grids = grids.reshape(*grids.shape[:3], GRID + 1, GRID + 1)
        sums = spans[:, :, 0] @ grids @ spans[:, :, 1].mT
        return np.stack([sums, sums.mT], axis=3)

    def _tree_gains(self, sums: Floats, columns: Ints) -> tuple[Floats, Ints]:
        """[lane, pair, column on top, cut]: the gain. And by side, the best cut under that side."""
        means = sums[0] / (sums[1] + self._span_prior[:, None])
        explained = sums[0] * means
        sides = explained[..., :_MISSING, :]
        split = sides[..., _UNDER] + sides[..., _OVER]
        directions = None if self._bins.directions is None else self._bins.directions[columns]
        if directions is not None:
            rise = means[..., :_MISSING, _OVER] - means[..., :_MISSING, _UNDER]
            split *= rise * directions[..., ::-1, None, None] >= 0
        best = split.max(axis=-1) + sides[..., _MISSING]
        gains = best[..., _UNDER] + best[..., _OVER] + explained[..., _MISSING, _ALL:]
        if directions is not None:
            gains[directions != 0] = -1  # such a column goes below, where each cut is held alone
        return gains, split.argmax(axis=-1)

    def _trees(self, pair: Ints, places: list[tuple[Ints, Ints]], totals: Floats) -> Trees:
        """`places` has, for each node, [lane] twice: which of the pair it cuts, and where."""
        lane = self._lane[:, 0]
        cells = np.array([cells[one] for cells, one in zip(self._cells, pair, strict=True)])
        first = cells // (GRID + 1)
        banded = np.array([first, cells - first * (GRID + 1)], dtype=np.uint8)
        nodes = []
        for node, (which, band) in enumerate(places):
            columns = self._columns[lane, pair, which]
            branches = branches_of(banded[which, lane], band.astype(np.uint8)[:, None])
            # Only the kept lanes are recorded, so only they need their cuts as codes.
            kept = range(self._lanes.kept)
            codes = [np.sum(self._screen.bands(k, columns[k])[1:] <= band[k]) for k in kept]
            own = totals[..., 3 * node : 3 * node + 3]
            nodes.append(Stumps(columns, np.array(codes), own, branches))
        top, low, high = (stumps.branches for stumps in nodes)
        leaves = (top == ON_LOW) * (low + np.uint8(3)) + (top == ON_HIGH) * (high + np.uint8(6))
        return Trees(nodes, leaves, totals)


def _spans(cuts: Ints) -> Floats:
    """From cuts [..., cut] to [..., span, band]: 1 where the span holds the band."""
    spans = np.zeros((*cuts.shape[:-1], _ALL + 1, GRID + 1))
    over = cuts[..., None] < _BANDS
    spans[..., _OVER, :], spans[..., _UNDER, 1:] = over, ~over[..., 1:]
    spans[..., _MISSING, 0] = spans[..., _ALL, :] = 1
    return spans
