"""Finding the header among titles and rows of units, or that there is none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from ...errors import InputError
from ...language import tr
from ..cells import Request
from ..numbers import clean, parse_number
from ..table import level_key
from ..typed.dates import parse_date
from .row_shapes import (
    BLANK,
    VALUE,
    WORDS,
    Row,
    RowShapes,
    count_filled,
    fill,
    is_commented,
    is_ruled,
)

_LAST_HEADER_ROW = 60
_MOST_HEADER_ROWS = 3
_UNIT = re.compile(r"[(\[].*[)\]]|%|.*\w/\w.*|years?|yrs?|days|kg|cm|mm|mmhg|bpm|°[cf]", re.I)


@dataclass(frozen=True)
class Header:
    row: int  # from 1; 0 says that there is none
    names: list[str]  # blank where there is none
    data_start: int  # position among the rows
    notes: list[str]


def find_header(rows: Sequence[Row], request: Request) -> Header:
    profile = RowShapes(rows)
    row = request.reading.header_row
    if row is None:
        row = _by_names(profile, request.names) or _by_looks(profile)
    if row > len(rows):
        message = tr("The header cannot be row {row}: it must be among the first {count:,} rows.")
        raise InputError(message.format(row=row, count=len(rows)))
    if not row:
        start = _first_data_row(profile)
        note = tr("There is no header, so the columns are called Column 1, Column 2 and so on.")
        return Header(0, [], start, [*_title_notes(rows[:start]), note])
    names, start = [clean(cell) for cell in rows[row - 1]], row
    last = min(row + _MOST_HEADER_ROWS - 1, len(profile.rows) - 1)
    while start < last and _continues_header(profile, start, names):
        if _fills_gaps(rows[start], names):
            names = _completed(rows[start], names)
        start += 1
    if 1 < row <= len(profile.rows) and profile.shapes[row - 2].count(WORDS) > 1:
        names = _completed(names, rows[row - 2][: len(names)])
    names[0] = names[0].removeprefix("# ")
    notes = _title_notes(rows[: row - 1])
    if start > row:
        message = tr("Rows of units or labels under the header, which are not data: {count}.")
        notes.append(message.format(count=start - row))
    return Header(row, names, start, notes)


def _title_notes(rows: Sequence[Row]) -> list[str]:
    count = count_filled(rows)
    message = tr("Title rows above the table, which were skipped: {count}.")
    return [message.format(count=count)] if count else []


def _completed(names: Row, others: Row) -> list[str]:
    """Merged cells leave a name in just one row of a two-row header."""
    return [clean(name) or clean(other) for name, other in zip_longest(names, others, fillvalue="")]


def _fills_gaps(row: Row, names: Row) -> bool:
    """Whether the row names columns that the one above it spans, as "sys, dia" under "BP"."""
    pairs = list(zip(row, names, strict=False))[1:]
    return not is_ruled(row) and any(cell.strip() and not name for cell, name in pairs)


def _by_names(profile: RowShapes, names: frozenset[str]) -> int:
    """The row that holds most of the names that are sought, or 0."""
    rows = profile.rows[:_LAST_HEADER_ROW] if names else []
    found = [len(names.intersection(map(level_key, row))) for row in rows]
    return found.index(max(found)) + 1 if found and 2 * max(found) > len(names) else 0


def _by_looks(profile: RowShapes) -> int:
    """The fullest row of names that no equally full row of data comes before, or 0."""
    best, most, data_fill = 0, 0, 0
    for position, shape in enumerate(profile.shapes[:_LAST_HEADER_ROW]):
        beside_row_names = position == 0 and shape.startswith(BLANK + WORDS)
        if (profile.is_sparse(shape) and not beside_row_names) or _is_comment(profile, position):
            continue
        after_gap = position > 0 and not fill(profile.shapes[position - 1])
        if not _could_be_names(profile, position, first=not best and not data_fill):
            if best and not after_gap:
                break
            data_fill = max(data_fill, fill(shape))
            continue
        variety = len({cell for cell in profile.rows[position][: len(shape)] if cell.strip()})
        # A few lines such as "Site, Leeds" above a gap are titles, even over a narrow table.
        head_start = after_gap and position <= 8 and WORDS in profile.among_values(shape)
        if fill(shape) + head_start > data_fill and variety + head_start > most:
            best, most = position + 1, variety
            if not any(profile.valued) and 4 * fill(shape) >= 3 * profile.usual_fill:
                break
    return best


def _is_comment(profile: RowShapes, position: int) -> bool:
    """A line that starts with #, unless it is as long as the row of data right under it."""
    row, *following = profile.rows[position : position + 2]
    return is_commented(row) and any(len(one) != len(row) or is_commented(one) for one in following)


def _could_be_names(profile: RowShapes, position: int, first: bool) -> bool:
    row, shape = profile.rows[position], profile.shapes[position]
    among = profile.among_values(shape)
    recurring = profile.recurring(row, position + 1)
    if VALUE not in among:
        # A column of "yes" and "no" may well be called "yes".
        return (first and WORDS in among) or 2 * recurring < shape.count(WORDS)
    if recurring:
        return False
    return among.count(WORDS) >= among.count(VALUE) or _numbers_are_names(profile, position)


def _numbers_are_names(profile: RowShapes, position: int) -> bool:
    """Years, doses, wavelengths and the 0, 1, 2 of pandas rise in a way that data does not."""
    row, shape = profile.rows[position], profile.shapes[position]
    columns = [column for column, cell in enumerate(shape) if cell == VALUE]
    values = [_value(row[column]) for column in columns]
    steps = [after - before for before, after in pairwise(values)]
    if WORDS in profile.among_values(shape):
        return all(step > 0 for step in steps)
    if len(steps) >= 4 and min(steps) > 0 and WORDS in shape:
        following = profile.rows[position + 1 : position + 2]
        next_values = [_value(one[n]) for one in following for n in columns if n < len(one)]
        return next_values != sorted(next_values)
    if len(steps) < 2 or set(steps) != {1}:
        return False
    below = [one[columns[0]] for one in profile.rows[position + 1 :] if columns[0] < len(one)]
    unlike_the_rest = len(below) >= 2 and not any(cell.strip().isdigit() for cell in below)
    return len(steps) >= 4 or values[0] > 1900 or (row[columns[0]].isdigit() and unlike_the_rest)


def _value(cell: str) -> float:
    number, date = parse_number(clean(cell)), parse_date(clean(cell))
    return number.value(".") if number else date.value(True) if date else 0


def _first_data_row(profile: RowShapes) -> int:
    for position, shape in enumerate(profile.shapes):
        data = not profile.is_sparse(shape) or (fill(shape) and WORDS not in shape)
        if data and not _is_comment(profile, position):
            return position
    return 0


def _continues_header(profile: RowShapes, position: int, names: Row) -> bool:
    """Units, labels or a ruled line, as opposed to a first patient with words among the numbers."""
    row = profile.rows[position]
    if is_ruled(row):
        return True
    among = profile.among_values(profile.shapes[position])
    words = among.count(WORDS)
    if not words or among.count(VALUE) > words // 4 or profile.recurring(row, position + 1):
        return False
    cells = [cell.strip() for cell in row if cell.strip()]
    units = any(map(_UNIT.fullmatch, cells))
    return words > 1 or len(cells) == 1 or units or _fills_gaps(row, names)
