"""Rows that occur twice, in one table or in two."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...language import tr
from ...progress import Progress
from ..table import Column, level_key

Prints = NDArray[np.uint64]

_MIX = np.uint64(0x9E3779B97F4A7C15)
_LAST_BITS = 2**20 - 1


def count_duplicates(columns: Sequence[Column], rows: Ints, progress: Progress) -> int:
    """How many of the rows repeat an earlier one."""
    prints = np.zeros(len(rows), np.uint64)
    for done, column in enumerate(columns, 1):
        progress(tr("Counting duplicate rows"), done / len(columns))
        prints = _mixed(prints, column.values[rows])
        # A few columns tell most rows apart, and those rows need no further look.
        if done > 1 and done.bit_count() == 1 and 10 * len(repeats := _repeats(prints)) < len(rows):
            if not len(repeats):
                return 0
            # Going by the last bits keeps a few rows too many, and is quicker than a search.
            repeated = np.zeros(_LAST_BITS + 1, bool)
            repeated[repeats & _LAST_BITS] = True
            alike = repeated[(prints & _LAST_BITS).astype(np.intp)]
            rows, prints = rows[alike], prints[alike]
    return len(_repeats(prints))


def _repeats(prints: Prints) -> Prints:
    ordered = np.sort(prints)
    return np.asarray(ordered[1:][ordered[1:] == ordered[:-1]])


def count_shared(pairs: Sequence[tuple[Column, Column]], rows: Ints, other_rows: Ints) -> int:
    """How many rows of the second table are in the first, going by the paired columns."""
    prints, other_prints = np.zeros(len(rows), np.uint64), np.zeros(len(other_rows), np.uint64)
    for column, other in pairs:
        prints = _mixed(prints, column.values[rows])
        other_prints = _mixed(other_prints, _in_levels_of(column, other)[other_rows])
    return int(np.count_nonzero(np.isin(other_prints, prints)))


def _in_levels_of(column: Column, other: Column) -> Floats:
    if not column.has_levels:
        return other.values
    positions = {level_key(level): position for position, level in enumerate(column.levels)}
    renumbered = np.array([positions.get(level_key(one), -1) for one in other.levels] + [np.nan])
    return renumbered[np.nan_to_num(other.values, nan=-1).astype(np.intp)]


def _mixed(prints: Prints, values: Floats) -> Prints:
    """Fold one more column into each row's 64-bit fingerprint."""
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    mixed = (prints ^ bits ^ (bits >> np.uint64(32))) * _MIX + _MIX
    return np.asarray(mixed ^ (mixed >> np.uint64(29)))
