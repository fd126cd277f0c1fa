"""The last step for every grid of cells: empty and stray rows go, and every column gets a name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...arrays import Ints
from ...language import tr
from ...study import Reading
from ..cells import Cells, RawColumn
from ..numbers import clean
from ..table import listed
from .row_shapes import WORDS, shape_of

ROW_NAMES = "Row names"  # for the first column that R and pandas write without a name
_MOST_HEADINGS = 1000
_MOST_TOTALS, _FEWEST_SUMMED = 3, 5  # rows
_SUBTOTAL = re.compile(r"(?:.+ |sub-?)?total(?: .+)?:?", re.IGNORECASE)


def tidied(
    columns: Sequence[RawColumn],
    written: Sequence[pl.DataFrame] | None,
    reading: Reading,
    notes: Sequence[str],
) -> Cells:
    notes = list(notes)
    if not columns or not len(columns[0]):
        return Cells(())
    rows = np.ones(len(columns[0]), bool)
    for sentence, found in (
        (tr("Empty rows, which were skipped: {count:,}."), _empty_rows(columns)),
        (tr("Repeats of the header, which were skipped: {count:,}."), _header_repeats(columns)),
        (headings_note(), _headings(columns)),
        (tr("Rows of column totals or means, which were skipped: {count:,}."), _totals(columns)),
    ):
        if len(found):
            rows[found] = False
            notes.append(sentence.format(count=len(found)))
    if not rows.all():
        columns = [column.take(rows) for column in columns]
    kept = _kept_columns(columns, headed=reading.header_row != 0)
    if len(kept) < len(columns):
        message = tr("Empty columns without a name, which were skipped: {count:,}.")
        notes.append(message.format(count=len(columns) - len(kept)))
    names = [columns[position].name for position in kept]
    if len(names) > 1 and not names[0] and all(names[1:]):
        names[0] = ROW_NAMES
    names = unique_names(names, notes)
    named = tuple(
        replace(columns[position], name=name) for position, name in zip(kept, names, strict=True)
    )
    frame = None
    if written is not None:
        frame = pl.concat(written).filter(rows)[:, kept]
        frame.columns = names
    return Cells(named, reading, notes=tuple(notes), written=frame)


def unique_names(names: Sequence[str], notes: list[str]) -> list[str]:
    """Name the nameless by position, and number the repeats, adding a note on those."""
    names = [clean(name) or f"Column {position}" for position, name in enumerate(names, 1)]
    taken, seen, unique = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        fresh = name
        while seen[name] > 1 and (fresh := f"{name} ({seen[name]})") in taken:
            seen[name] += 1
        taken.add(fresh)
        unique.append(fresh)
    if renamed := [new for old, new in zip(names, unique, strict=True) if new != old]:
        notes.append(
            tr("Repeated column names were numbered: {names}.").format(names=listed(renamed))
        )
    return unique


def _empty_rows(columns: Sequence[RawColumn]) -> Ints:
    rows = np.flatnonzero(columns[0].blank())
    for column in columns[1:]:
        if not len(rows):
            break
        rows = rows[column.blank(rows)]
    return rows


def _header_repeats(columns: Sequence[RawColumn]) -> Ints:
    """Files that were joined end to end repeat their header."""
    repeats = None
    for column in columns:
        if column.name:
            spellings = (column.name, f" {column.name}", f"\ufeff{column.name}")
            codes = [column.texts.index(text) for text in spellings if text in column.texts]
            if not codes or column.codes is None:
                return np.zeros(0, np.intp)
            here = np.isin(column.codes, codes)
            repeats = here if repeats is None else repeats & here
    return np.zeros(0, np.intp) if repeats is None else np.flatnonzero(repeats)


def headings_note() -> str:
    return tr("Headings, remarks and subtotals among the rows, which were skipped: {count:,}.")


def _headings(columns: Sequence[RawColumn]) -> Ints:
    """Rows such as "Ward B", alone in a column of numbers, and "Ward A total" among its sums."""
    first, others = columns[0], columns[1:]
    if not 0 < len(first.texts) <= _MOST_HEADINGS or len(others) < 2:
        return np.zeros(0, np.intp)
    numeric = 2 * first.number_count() > len(first)
    wordy = [numeric and shape_of([text]) == WORDS for text in first.texts]
    subtotal = [bool(_SUBTOTAL.fullmatch(text.strip())) for text in first.texts]
    headings, subtotals = (np.flatnonzero(first.holding(which)) for which in (wordy, subtotal))
    if not len(headings) + len(subtotals):
        return headings
    gaps = np.zeros(len(subtotals), int)
    for column in others:
        headings = headings[column.blank(headings)]
        gaps += column.blank(subtotals)
    return np.union1d(headings, subtotals[2 * gaps >= len(others)])


def _totals(columns: Sequence[RawColumn]) -> Ints:
    """The last rows, if every number in them is the sum or the mean of the rows above."""
    count = len(columns[0])
    for start in range(max(count - _MOST_TOTALS, _FEWEST_SUMMED), count):
        if all(_sums_up(columns, row, start) for row in range(start, count)):
            return np.arange(start, count)
    return np.zeros(0, np.intp)


def _sums_up(columns: Sequence[RawColumn], row: int, rows: int) -> bool:
    proofs = 0
    for column in columns:
        if column.blank(slice(row, row + 1)).all():
            continue
        if column.numbers is None or np.isnan(cell := column.numbers[row]):
            return False
        above = column.numbers[:rows]
        total, filled = np.nansum(above), int(np.count_nonzero(~np.isnan(above))) or 1
        if np.isclose(cell, total, rtol=1e-4):
            proofs += 2 * bool(np.count_nonzero(above > 0) > 2)
        elif abs(cell - total / filled) <= _rounding(cell):
            # A patient can be average, but not with a value such as 0.37 that nobody else has.
            proofs += bool(cell % 1 and cell not in above)
        else:
            return False
    return proofs > 1


def _rounding(number: float) -> float:
    """Half a unit of the number's last decimal."""
    return 0.501 * 10.0 ** -len(f"{number:.6f}".rstrip("0").partition(".")[2])


def _kept_columns(columns: Sequence[RawColumn], headed: bool) -> list[int]:
    kept = [n for n, column in enumerate(columns) if column.name or not column.blank().all()]
    # Without a header, position is all that names a column, so gaps have to stay.
    return kept if headed or not kept else list(range(kept[-1] + 1))
