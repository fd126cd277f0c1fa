"""Whether one column tells the outcome too well to be a predictor."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints

FEW_VALUES = 20  # a number column with no more is also tried as codes
# A column gives the outcome away if it alone gets nearly every row right, and that is far better
# than always calling the commonest class. The best honest predictors get about 1 row in 20 wrong.
_MOST_WRONG = 0.025
_MOST_WRONG_OF_MINORITY = 0.15
_CHANCE = 1e-3  # of a false alarm among all the columns


@dataclass(frozen=True)
class Tally:
    """How many rows of each class hold each value of a column."""

    values: Floats  # distinct, in order
    known: Ints  # [value, class]
    blank: Ints  # [class]


class OutcomeTest:
    """Tests columns against one set of labels, allowing for how many columns are tested."""

    def __init__(self, labels: Ints, columns: int) -> None:
        self.labels = labels
        self.totals = np.bincount(labels)
        self.surprise = math.log(_CHANCE / max(columns, 1))
        self._most_changes = len(self.totals) + 2 * _most_wrong(self.totals)

    def is_mixed(self, values: Floats) -> bool:
        """A quick pass for a complete measurement along which the class keeps changing."""
        order = values.argsort()
        values, labels = values[order], self.labels[order]
        return bool(
            not math.isnan(values[-1])
            and np.count_nonzero(values[1:] != values[:-1]) >= FEW_VALUES
            and np.count_nonzero(labels[1:] != labels[:-1]) > self._most_changes
        )

    def tally(self, values: Floats) -> Tally:
        found, positions = np.unique(values, return_inverse=True)
        classes = len(self.totals)
        counts = np.bincount(positions * classes + self.labels, minlength=len(found) * classes)
        table = counts.reshape(-1, classes)
        if np.isnan(found[-1]):
            return Tally(found[:-1], table[:-1], table[-1])
        return Tally(found, table, np.zeros(classes, np.int64))

    def given_away(self, tally: Tally, ordered: bool) -> bool:
        wrong = _wrong_by_value(tally.known)
        if ordered:
            by_cuts = _wrong_by_cuts(tally.known)
            wrong = min(wrong, by_cuts) if len(tally.known) <= FEW_VALUES else by_cuts
        if self._nearly_perfect(wrong + int(tally.blank.sum() - tally.blank.max()), self.totals):
            return True
        # A copy of the outcome with some cells left blank is still a copy.
        known = self.totals - tally.blank
        return bool(np.all(2 * known >= self.totals)) and self._nearly_perfect(wrong, known)

    def _nearly_perfect(self, wrong: int, totals: Ints) -> bool:
        rows = int(totals.sum())
        minority = rows - int(totals.max())
        if wrong > _most_wrong(totals):
            return False
        # With two or three events, some column will single them out by luck.
        luck = _log_choose(rows, wrong) - _log_choose(rows, minority)
        return minority >= 5 and luck < self.surprise

    def only_events(self, counts: Ints) -> bool:
        """Whether one of these sets of rows, [set, class], is sizeable and holds only events."""
        if len(self.totals) != 2:
            return False
        size = int(counts[counts[:, 0] == 0, 1].max(initial=0))
        luck = size * math.log(self.totals[1] / self.totals.sum())
        return size >= max(10, 0.2 * self.totals[1]) and luck < self.surprise


def _most_wrong(totals: Ints) -> float:
    """The mistakes that a column may make and still give the outcome away."""
    rows = int(totals.sum())
    minority = rows - int(totals.max())
    return max(0, min(_MOST_WRONG * rows - 1, _MOST_WRONG_OF_MINORITY * minority))


def _log_choose(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)


def _wrong_by_value(counts: Ints) -> int:
    """Rows that their value's commonest class gets wrong. A value seen once proves nothing."""
    best = counts.max(axis=1, initial=0)
    return int(counts.sum() - best[best > 1].sum())


def _wrong_by_cuts(counts: Ints) -> int:
    """Rows that are wrong when each class gets one stretch of the scale."""
    if not len(counts):
        return 0
    middles = np.arange(len(counts)) @ counts / np.maximum(counts.sum(axis=0), 1)
    right = np.zeros(len(counts) + 1, np.int64)  # the most, among the lowest so many values
    for label in np.argsort(middles):
        running = np.concatenate(([0], np.cumsum(counts[:, label])))
        right = running + np.maximum.accumulate(right - running)
    return int(counts.sum() - right[-1])
