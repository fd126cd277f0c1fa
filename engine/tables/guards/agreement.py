"""How surprising it is that two rows hold the same value in a column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from ...arrays import Floats, Ints

T = TypeVar("T")

_SAMPLE_ROWS = 2_000
_MOST_EXAMINED = 200  # columns
MOST_CLUES = 48
_DERIVED = 0.1  # a column with less of its variance unexplained by the others only restates them
_ONE_SCALE = 0.7  # with less, it measures what they measure
_ROWS_OF_A_CATEGORY = 20  # values that are held by more rows, on average, are no patients
_LEAST_INFORMATION = 0.02


@dataclass(frozen=True, eq=False)
class Clue:
    """One column, with the chance that two unrelated rows agree on it."""

    values: Floats  # [row of the table]
    chance: float  # over all its values
    common: Floats  # the values that are likelier than that, in order, and then infinity
    shares: Floats  # [common value]: the chance of that value
    worth: float = 1.0  # the share of its information that other columns do not already give
    ends: tuple[float, ...] = ()  # values whose agreement is no evidence

    @property
    def information(self) -> float:
        return float(-np.log(self.chance) * self.worth)

    def ratios(self, first: Ints, second: Ints) -> Floats:
        """[pair]: 1 / chance where the rows agree, 0 where they differ, and 1 if one is blank."""
        ours, theirs = self.values[first], self.values[second]
        ratios = np.isnan(ours + theirs).astype(float)
        agree = np.flatnonzero(ours == theirs)
        at = self.common.searchsorted(ours[agree])
        chances = np.where(self.common[at] == ours[agree], self.shares[at], self.chance)
        ratios[agree] = chances**-self.worth
        for end in self.ends:
            ratios[agree[ours[agree] == end]] = 1
        return ratios


def find_clues(columns: Sequence[Floats], rows: Ints) -> list[Clue]:
    """The columns that best tell these rows apart, each discounted for what the others say."""
    whole = len(rows) <= _SAMPLE_ROWS
    sample = np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLE_ROWS), replace=False)
    clues = [clue for values in examined(columns) if (clue := _clue(values, sample, whole))]
    # Coarse columns come first, so that a derived one gives way to what it was worked out from.
    clues = sorted(clues, key=lambda clue: clue.chance)[: 2 * MOST_CLUES][::-1]
    clues = _discounted(_without_nested(clues, sample), sample) if clues else []
    return sorted(clues, key=lambda clue: -clue.information)[:MOST_CLUES]


def examined(columns: Sequence[T]) -> list[T]:
    """Of a very wide table: the front, where patients are described, and a spread of the rest."""
    front = _MOST_EXAMINED // 2
    return [*columns[:front], *columns[front :: max(1, len(columns) // front)]]


def _clue(values: Floats, sample: Ints, whole: bool) -> Clue | None:
    seen = values[sample]
    found, counts = np.unique(seen[~np.isnan(seen)], return_counts=True)
    filled, ties = int(counts.sum()), int(counts @ (counts - 1))
    if len(found) < 2 or (whole and not ties):
        return None
    chance = max(ties / (filled * (filled - 1)), 1 / filled)
    shares = (counts - 1) / (filled - 1)
    # A spike among many values is a default, a limit of detection or an imputed mean, which
    # whole panels of tests get together.
    if len(found) > 10:
        shares[(counts > 2 * np.sort(counts)[-4]) & (shares > 0.02)] = 1
    if len(found) > 2:
        shares[found == 0] = 1  # it often stands for "not recorded"
    # Rare values earn no more than the average: those of different columns go together too often.
    common = shares > chance
    return Clue(values, chance, np.append(found[common], np.inf), np.append(shares[common], 1))


def _without_nested(clues: list[Clue], sample: Ints) -> list[Clue]:
    """Drop what a category decides, as a hospital decides its region and its number of beds."""
    cells = np.array([clue.values[sample] for clue in clues])
    kept = np.ones(len(clues), bool)
    chances = np.array([clue.chance for clue in clues])
    for position in reversed(range(len(clues))):
        order = cells[position].argsort(kind="stable")
        same = np.diff(cells[position, order]) == 0
        filled = np.count_nonzero(~np.isnan(cells[position]))
        if kept[position] and _ROWS_OF_A_CATEGORY * (filled - same.sum()) <= filled:
            steps = np.diff(cells[:position, order], axis=1)[:, same]
            differing = (np.abs(steps) > 0).sum(axis=1) / (~np.isnan(steps)).sum(axis=1).clip(1)
            kept[:position] &= differing > _DERIVED * (1 - chances[:position])
    return [clue for clue, keep in zip(clues, kept, strict=True) if keep]


def _discounted(clues: list[Clue], sample: Ints) -> list[Clue]:
    """Take from each column the information that its rank correlation with earlier ones implies."""
    ranks = np.array([_standard_ranks(clue.values[sample]) for clue in clues])
    unexplained = ranks @ ranks.T
    kept: list[Clue] = []
    used = 0
    for position, clue in enumerate(clues):
        own = unexplained[position, position]
        # Each column that is regressed out explains a little by luck.
        left = min(1.0, own * len(sample) / max(len(sample) - used, 1))
        if left < _DERIVED:
            continue
        unexplained -= np.outer(unexplained[position], unexplained[position]) / own
        used += 1
        clue = replace(clue, worth=float(1 - np.log(left) / 2 / np.log(clue.chance)))
        if left < _ONE_SCALE and clue.chance > 0.1:
            # On a questionnaire, whoever is at the floor or the ceiling is there on every item.
            seen = clue.values[sample]
            clue = replace(clue, ends=(float(np.nanmin(seen)), float(np.nanmax(seen))))
        if clue.information > _LEAST_INFORMATION:
            kept.append(clue)
    return kept


def _standard_ranks(values: Floats) -> Floats:
    """Centred mid-ranks of length 1. A blank is in the middle."""
    ordered = np.sort(values[~np.isnan(values)])
    ranks = ordered.searchsorted(values) + ordered.searchsorted(values, "right") - len(ordered)
    centred = np.where(np.isnan(values), 0.0, ranks)
    return np.asarray(centred / np.linalg.norm(centred))
