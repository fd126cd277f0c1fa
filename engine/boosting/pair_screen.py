"""Finding the pairs of columns that act together, in what the rounds so far left unexplained.

Each lane looks at its own rows alone, so the inner folds test the choice of pairs as well.
"""

import numpy as np

from ..arrays import Floats, Ints
from .binning import Bins, Codes
from .lanes import Lanes

GRID = 32  # the most bands of one column, in a pair
_ROWS_A_BAND, _FEWEST_BANDS = 25, 8  # finer bands would draw a small table's noise
_MOST_COLUMNS = 64
_MOST_ROWS = 30_000
_CUTS, _FEW_COLUMNS, _CUTS_OF_FEW = 3, 20, 7
_LEVEL_PRIOR_ROWS = 10


class PairScreen:
    def __init__(
        self, bins: Bins, lanes: Lanes, strengths: Floats, rng: np.random.Generator
    ) -> None:
        """On a wide table, `strengths` [lane, column] says which columns are worth pairing."""
        self._bins, self._lanes = bins, lanes
        self._bands: dict[tuple[int, int], Codes] = {}
        rows = bins.codes.shape[1]
        self._rows = np.sort(rng.choice(rows, min(rows, _MOST_ROWS), replace=False))
        usable = np.tile((bins.widths > 2) | bins.has_missing, (len(strengths), 1))
        if lanes.allowed is not None:
            usable &= lanes.allowed
        count = min(_MOST_COLUMNS, int(usable.sum(axis=1).min()))
        self._columns = np.argsort(np.where(usable, -strengths, 1), kind="stable")[:, :count]
        # [lane, column, column]. A tree cannot hold two columns to a direction and still pair them.
        self._open = np.tile(np.tri(count, k=-1, dtype=bool), (len(strengths), 1, 1))
        if bins.directions is not None:
            free = bins.directions[self._columns] == 0
            self._open &= free[:, None] | free[:, :, None]
        self._past_cuts: dict[int, Codes] = {}

    @property
    def left(self) -> int:
        """How many pairs every lane has yet to be offered."""
        return int(self._open.sum(axis=(1, 2)).min())

    def bands(self, lane: int, column: int) -> Codes:
        """[code]: its band, from 1, or 0 for a missing value. Bands rise with a number's codes."""
        key = lane if self._bins.unordered[column] else 0, column
        if key not in self._bands:
            find = self._level_bands if self._bins.unordered[column] else self._number_bands
            self._bands[key] = np.append(0, 1 + find(*key)).astype(np.uint8)
        return self._bands[key]

    def next_best(self, statistics: Floats, prior: Floats, count: int) -> Ints:
        """[lane, count, 2]: the columns of the best pairs that were not offered before."""
        found = []
        for lane, (columns, open_) in enumerate(zip(self._columns, self._open, strict=True)):
            gains = np.where(open_, self._gains(lane, statistics[:, lane], prior[lane]), -1)
            best = np.unravel_index(np.argsort(-gains, None, kind="stable")[:count], gains.shape)
            open_[best] = False
            found.append(columns[np.transpose(best)])
        return np.array(found)

    def _gains(self, lane: int, statistics: Floats, prior: float) -> Floats:
        """[column, column]: what four quadrants explain beyond two cuts, at the best few cuts."""
        past = self._past(lane).astype(np.float32)
        quadrants = []
        for values in statistics[:, self._rows].astype(np.float32):
            both = (past * values) @ past.T
            each = both.diagonal()
            neither = values.sum() - each[:, None] - each + both
            quadrants.append(np.array([both, neither, each[:, None] - both, each - both]))
        inverse = 1 / (np.abs(quadrants[1]) + np.float32(prior))
        means = quadrants[0] * inverse
        gains = (means[0] + means[1] - means[2] - means[3]) ** 2 / inverse.sum(axis=0)
        count = self._columns.shape[1]
        return np.asarray(gains.reshape(-1, count, len(past) // count, count).max(axis=(0, 2)))

    def _past(self, lane: int) -> Codes:
        """[cut x column, sampled row]: whether the row is on the high side."""
        if lane not in self._past_cuts:
            columns = self._columns[lane].tolist()
            cuts = _CUTS_OF_FEW if len(columns) <= _FEW_COLUMNS else _CUTS
            bands = [self.bands(lane, column) for column in columns]
            shares = np.arange(1, cuts + 1)[:, None] / (cuts + 1)
            last_low = np.maximum(shares * [each.max() for each in bands], 1).astype(np.uint8)
            codes = (self._bins.codes[column].take(self._rows) for column in columns)
            banded = np.array(list(map(np.take, bands, codes)))
            self._past_cuts[lane] = np.packbits(banded > last_low[..., None], axis=2)
        past = np.unpackbits(self._past_cuts[lane], axis=2, count=len(self._rows))
        return past.reshape(-1, len(self._rows))

    def _number_bands(self, _lane: int, column: int) -> Ints:
        """Even in rows and in codes by halves, so that a common value and a thin tail both show."""
        places = np.arange(self._bins.widths[column] - 1)
        most = min(max(len(self._rows) // _ROWS_A_BAND, _FEWEST_BANDS), GRID)
        if len(places) <= most:
            return places
        rows = np.bincount(self._bins.codes[column].take(self._rows), minlength=len(places) + 1)[1:]
        below = places / len(places) + (rows.cumsum() - rows) / (rows.sum() + 1)
        return np.unique((most * below / 2).astype(int), return_inverse=True)[1]

    def _level_bands(self, lane: int, column: int) -> Ints:
        """Levels stand in the order of their event rates."""
        codes, width = self._bins.codes[column], int(self._bins.widths[column])
        shares, signs = self._lanes.case_shares[lane], self._lanes.signs[lane]
        excess = np.bincount(codes, shares * (signs - np.sum(shares * signs)), width)
        sizes = np.bincount(codes, shares, width) + _LEVEL_PRIOR_ROWS * self._lanes.row_share[lane]
        ranks = (excess / sizes)[1:].argsort(kind="stable").argsort()
        return np.asarray(ranks * min(GRID, width - 1) // (width - 1))
