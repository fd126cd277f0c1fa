"""Joining the rows of a header, so that HR under Discharge becomes "Discharge HR"."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ..numbers import clean
from .row_shapes import Row


def joined(rows: Sequence[Row]) -> list[str]:
    """One name a column, from the header's rows, top first."""
    width = max(map(len, rows))
    *upper, names = ([*map(clean, row), *[""] * (width - len(row))] for row in rows)
    for row in reversed(upper):
        headings = row if is_merged(row) else _carried_right(row, names)
        # A cell that is merged downwards stands in both rows.
        names = [
            name if f"{name} ".startswith(f"{heading} ") else f"{heading} {name}".strip()
            for heading, name in zip(headings, names, strict=True)
        ]
    return names


def is_merged(row: Row) -> bool:
    """Whether a heading stands over each of its columns, as a merged cell does."""
    return any(cell.strip() and cell == following for cell, following in pairwise(row))


def count_distinct(names: Row) -> int:
    return len({clean(name) for name in names} - {""})


def _carried_right(row: Row, names: Row) -> list[str]:
    """Text files write a heading only over the first of its columns."""
    repeats = Counter(names)
    last = max((column for column, cell in enumerate(row) if cell), default=0)
    # Nothing marks the end of the last heading, except that the names under it stop repeating.
    end = next((n for n in range(last, len(row)) if repeats[names[n]] == 1), len(row))
    headings, carried = [], ""
    for column, (cell, name) in enumerate(zip(row, names, strict=True)):
        if not name or last < end <= column:
            carried = ""
        elif cell:
            carried = cell
        headings.append(cell or carried)
    return headings
