"""Pairs of rows that are worth comparing, found by sorting and never by trying every pair."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from .agreement import Clue

Prints = NDArray[np.uint64]

_MIX = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(columns: Sequence[Floats], rows: Ints) -> Prints:
    """[row]: a 64-bit hash, which is equal for rows that are equal in these columns."""
    prints = np.zeros(len(rows), np.uint64)
    for column in columns:
        values = column[rows]
        bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
        prints = (prints ^ bits ^ (bits >> np.uint64(32))) * _MIX + _MIX
        prints ^= prints >> np.uint64(29)
    return prints


def candidate_pairs(
    clues: Sequence[Clue], preference: Floats, rows: Ints, passes: int, most_rows: int
) -> tuple[Ints, Ints]:
    """Neighbours in the file, and in each pass the rows that agree on a few random columns.

    Columns are drawn in proportion to `preference`. A pass looks at about `most_rows` rows.
    Both arrays hold positions in the table, and no pair occurs twice.
    """
    rng = np.random.default_rng(0)
    end = int(rows[-1]) + 1
    found = [rows[: most_rows - 1][: len(rows) - 1] * end + rows[1:most_rows]]
    for key in {_key(clues, preference, len(rows), rng) for _ in range(passes)}:
        columns = [clues[position].values for position in key]
        chosen = _slice_by_value(columns, rows, most_rows, np.random.default_rng(key))
        prints = fingerprints(columns, chosen)
        order = prints.argsort()
        prints, chosen = prints[order], chosen[order]
        for lag in (1, 2):  # a stranger who agrees by chance may be sorted in between
            same = prints[lag:] == prints[:-lag]
            ours, theirs = chosen[:-lag][same], chosen[lag:][same]
            found.append(np.minimum(ours, theirs) * end + np.maximum(ours, theirs))
    pairs = np.sort(np.concatenate(found))
    first, second = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], end)
    return first, second


def _key(
    clues: Sequence[Clue], preference: Floats, rows: int, rng: np.random.Generator
) -> tuple[int, ...]:
    """Just enough columns that a row agrees on them with about one other by chance."""
    order = np.argsort(rng.exponential(size=len(clues)) / preference)
    information = np.cumsum([clues[position].information for position in order])
    return tuple(sorted(order[: information.searchsorted(np.log(rows)) + 1].tolist()))


def _slice_by_value(
    columns: Sequence[Floats], rows: Ints, most: int, rng: np.random.Generator
) -> Ints:
    """A sample that keeps equal rows together, where a random one would part nearly all of them."""
    for values in columns:
        if len(rows) <= most:
            break
        seen = np.sort(values[rng.choice(rows, 2_000)])
        seen = seen[~np.isnan(seen)]
        if len(seen):
            width = min(len(seen) - 1, len(seen) * most // len(rows) // 2)
            start = rng.integers(len(seen) - width)
            here = values if len(rows) == len(values) else values[rows]
            rows = rows[(here >= seen[start]) & (here <= seen[start + width])]
    return rows[:most]
