"""Columns that give the outcome away, or that may be known only after it."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...language import tr
from ...progress import Progress
from ..table import Column
from .afterwards import by_name, plainly_ill

_SAMPLE_ROWS = 20_000
_FEW_VALUES = 20  # a number column with no more is also tried as codes
# A column gives the outcome away if it alone gets nearly every row right, and that is far better
# than always calling the commonest class. The best honest predictors get about 1 row in 20 wrong.
_MOST_WRONG = 0.025
_MOST_WRONG_OF_MINORITY = 0.15
_CHANCE = 1e-3  # of a false alarm among all the columns


@dataclass(frozen=True)
class Leak:
    reason: str
    certain: bool = False


def find_leaks(
    columns: Sequence[Column],
    descriptions: Mapping[str, str],
    outcome: Column,
    labels: Ints,
    progress: Progress,
) -> dict[str, Leak]:
    """By column name. Rows whose label is negative have no say."""
    rows = np.flatnonzero(labels >= 0)
    if len(rows) > _SAMPLE_ROWS:
        rows = np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))
    judge = _Judge(labels[rows], len(columns))
    unmerged = _Judge(np.unique(outcome.values[rows], return_inverse=True)[1], len(columns))
    leaks: dict[str, Leak] = {}
    signs: dict[str, Bools] = {}
    for position, column in enumerate(columns):
        progress(tr("Looking for columns that give the outcome away"), position / len(columns))
        values = column.values[rows]
        tally = None if judge.is_mixed(column, values) else judge.tally(values)
        if tally and (leak := _by_values(column, values, tally, judge, unmerged)):
            leaks[column.name] = leak
        elif reason := by_name(column.name, descriptions[column.name], values, judge.labels):
            leaks[column.name] = Leak(reason)
        elif tally and _has_codes(column, tally) and judge.only_events(tally.known):
            signs[column.name] = np.isin(values, tally.values[tally.known[:, 0] == 0])
    measured = (one.values[rows] for one in columns if _is_witness(one, leaks, signs))
    for name in signs.keys() - plainly_ill(signs, measured, judge.labels):
        leaks[name] = Leak(
            tr("One of its values is common, and found only in rows with the event.")
        )
    for names, codes in _indicator_sets(columns, rows):
        if not any(leaks[name].certain for name in names if name in leaks) and judge.given_away(
            judge.tally(codes), ordered=False
        ):
            reason = tr('The columns "{first}" to "{last}" together give the outcome away.')
            leaks |= dict.fromkeys(names, Leak(reason.format(first=names[0], last=names[-1]), True))
    return leaks


def _is_witness(column: Column, *doubted: Container[str]) -> bool:
    return not column.has_levels and not any(column.name in names for names in doubted)


@dataclass(frozen=True)
class _Tally:
    values: Floats  # distinct, in order
    known: Ints  # [value, class]
    blank: Ints  # [class]


class _Judge:
    """Holds columns against one set of labels."""

    def __init__(self, labels: Ints, columns: int) -> None:
        self.labels = labels
        self.totals = np.bincount(labels)
        self.surprise = math.log(_CHANCE / max(columns, 1))
        self._most_changes = len(self.totals) + 2 * _most_wrong(self.totals)

    def is_mixed(self, column: Column, values: Floats) -> bool:
        """A quick pass for a complete measurement along which the class keeps changing."""
        if column.has_levels:
            return False
        order = values.argsort()
        values, labels = values[order], self.labels[order]
        return bool(
            not math.isnan(values[-1])
            and np.count_nonzero(values[1:] != values[:-1]) >= _FEW_VALUES
            and np.count_nonzero(labels[1:] != labels[:-1]) > self._most_changes
        )

    def tally(self, values: Floats) -> _Tally:
        found, positions = np.unique(values, return_inverse=True)
        classes = len(self.totals)
        counts = np.bincount(positions * classes + self.labels, minlength=len(found) * classes)
        table = counts.reshape(-1, classes)
        if np.isnan(found[-1]):
            return _Tally(found[:-1], table[:-1], table[-1])
        return _Tally(found, table, np.zeros(classes, np.int64))

    def given_away(self, tally: _Tally, ordered: bool) -> bool:
        wrong = _wrong_by_value(tally.known)
        if ordered:
            by_cuts = _wrong_by_cuts(tally.known)
            wrong = min(wrong, by_cuts) if len(tally.known) <= _FEW_VALUES else by_cuts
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


def _has_codes(column: Column, tally: _Tally) -> bool:
    return column.has_levels or len(tally.values) <= _FEW_VALUES


def _by_values(
    column: Column, values: Floats, tally: _Tally, judge: _Judge, unmerged: _Judge
) -> Leak | None:
    ordered = not column.has_levels
    if judge.given_away(tally, ordered):
        # A measurement may honestly set one species, or one stage, apart from the others.
        measured = not _has_codes(column, tally) and not tally.blank.any()
        if measured and not unmerged.given_away(unmerged.tally(values), ordered):
            return Leak(tr("By itself it tells the event from the other values almost perfectly."))
        return Leak(tr("By itself it gives the outcome away."), certain=True)
    if tally.blank.any():
        if judge.only_events(tally.blank[np.newaxis]):
            return Leak(tr("It is blank only in rows with the event."))
        if judge.only_events(tally.known.sum(axis=0, keepdims=True)):
            return Leak(tr("It is filled in only in rows with the event."))
    return None


def _indicator_sets(columns: Sequence[Column], rows: Ints) -> Iterator[tuple[list[str], Floats]]:
    """Runs of two-valued columns of which each row has exactly one set: a category, spread out."""
    names: list[str] = []
    codes = np.zeros(len(rows))
    for column in columns:
        values = column.values[rows]
        is_set = values == values.max()
        if not np.all(is_set | (values == values.min())):
            names = []
            continue
        if not names or codes[is_set].any():
            names, codes = [], np.zeros(len(rows))
        names.append(column.name)
        codes[is_set] = len(names)
        if len(names) > 2 and codes.all():
            yield names, codes
