"""Finding the header among titles and rows of units, or that there is none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec import structs

from ...errors import InputError
from ...language import tr
from ...study import Reading
from ..cells import Request
from ..numbers import clean, parse_number
from ..table import level_key
from ..typed.dates import parse_date
from .names import count_distinct, is_merged, joined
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
from .tidy import unique_names
from .transposed import transposed_notes

_LAST_HEADER_ROW = 60
_MOST_HEADER_ROWS = 3
_UNIT = re.compile(r"[(\[].*[)\]]|%|.*\w/\w.*|years?|yrs?|days|kg|cm|mm|mmhg|bpm|°[cf]", re.I)


@dataclass(frozen=True)
class Header:
    span: range  # the positions of the rows that give the names; empty if there is no header
    names: list[str]  # blank where there is none
    data_start: int  # position among the rows
    notes: list[str]

    def reading(self, asked: Reading, last_row: int) -> Reading:
        """What was asked for, with the rows that were worked out."""
        return structs.replace(
            asked,
            header_row=self.span.start + 1 if self.span else 0,
            header_rows=len(self.span) or None,
            first_row=self.data_start + 1,
            last_row=last_row,
        )


def find_header(rows: Sequence[Row], request: Request) -> Header:
    """The header among a file's first rows. What the user pointed at is taken as it is."""
    asked = request.reading
    _check_pointed(asked, len(rows))
    profile = RowShapes(rows[: asked.last_row])
    span, start = _header_rows(profile, request)
    start = start if asked.first_row is None else asked.first_row - 1
    span = range(span.start, min(span.stop, start))
    if asked.last_row is not None and asked.last_row <= start:
        raise InputError(tr("The last row of data cannot come before the first."))
    notes = transposed_notes(rows)
    if titles := count_filled(rows[: span.start if span else start]):
        message = tr("Title rows above the table, which were skipped: {count}.")
        notes.append(message.format(count=titles))
    if not span:
        note = tr("There is no header, so the columns are called Column 1, Column 2 and so on.")
        return Header(span, [], start, [*notes, note])
    names = joined(rows[span.start : span.stop])
    if request.names and len(span) > 1:
        names = _as_sought(names, rows[span.stop - 1], request.names)
    names[0] = names[0].removeprefix("# ")
    if len(span) > 1:
        notes.append(tr("Header rows that were joined: {count}.").format(count=len(span)))
    if labels := count_filled(rows[span.stop : start]):
        message = tr("Rows of units or labels under the header, which are not data: {count}.")
        notes.append(message.format(count=labels))
    return Header(span, names, start, notes)


def _check_pointed(asked: Reading, count: int) -> None:
    header_end = asked.header_row + (asked.header_rows or 1) - 1 if asked.header_row else 0
    if header_end > count:
        message = tr("The header cannot be row {row}: it must be among the first {count:,} rows.")
        raise InputError(message.format(row=header_end, count=count))
    if asked.header_rows and asked.header_row == 0:
        raise InputError(tr("A table without a header has no header rows to join."))
    if asked.first_row and not header_end < asked.first_row <= count:
        message = tr("The data must start below the header, and within the first {count:,} rows.")
        raise InputError(message.format(count=count))


def _header_rows(profile: RowShapes, request: Request) -> tuple[range, int]:
    """The positions of the rows of names, and that of the first row of data."""
    asked, rows = request.reading, profile.rows
    row = asked.header_row
    if row is None:
        row = _by_names(profile, request.names) or _under_comments(profile) or _by_looks(profile)
        row = row or (1 if asked.header_rows else 0)
    if not row:
        return range(0), _first_data_row(profile)
    top, bottom, start = row - 1, row, row
    while start < min(row + _MOST_HEADER_ROWS - 1, len(rows) - 1):
        if not _continues_header(profile, start, rows[start - 1]):
            break
        start += 1
        if bottom == start - 1 and _names_more(rows[top:start], rows[top:bottom]):
            bottom = start
    while asked.header_row is None and top and _is_heading(profile, top - 1, bottom):
        top -= 1
    if asked.header_rows:
        bottom = top + asked.header_rows
    return range(top, bottom), max(start, bottom)


def _as_sought(names: list[str], lowest: Row, sought: frozenset[str]) -> list[str]:
    """A model or an option may know a column by the header's lowest row alone."""
    lacking, short = sought - set(map(level_key, names)), unique_names(lowest, [])
    return [
        short[n] if n < len(short) and level_key(short[n]) in lacking else name
        for n, name in enumerate(names)
    ]


def _sought(names: Row, sought: frozenset[str]) -> int:
    return len(sought.intersection(map(level_key, names)))


def _names_more(rows: Sequence[Row], fewer: Sequence[Row]) -> bool:
    """Whether all of the rows tell more columns apart than some of them do."""
    if any(map(is_ruled, rows)):
        return False
    # The first column is left aside: R and pandas write no name over it.
    return count_distinct(joined(rows)[1:]) > count_distinct(joined(fewer)[1:])


def _is_heading(profile: RowShapes, position: int, bottom: int) -> bool:
    """Whether the row above the names groups them, as opposed to being a title."""
    row, below = profile.rows[position], profile.rows[position + 1 : bottom]
    if not any(cell.strip() for cell in row[1:]) or row[0].startswith("#"):
        return False
    names = joined(below)
    if any(cell.strip() for cell in row[len(names) :]) or row[0].rstrip().endswith(":"):
        return False
    if is_merged(row):
        # Over names that need no heading, it may be the last line of a block of notes.
        notes = position > 2 and count_filled(profile.rows[position - 3 : position]) == 3
        return len(set(row)) > 1 and not (notes and count_distinct(names) == len(names))
    names_first = not names[0] and bool(row[0].strip()) and VALUE not in profile.shapes[position]
    return names_first or _names_more([row, *below], below)


def _fills_gaps(row: Row, names: Row) -> bool:
    """Whether the row names columns that the one above it spans, as "sys, dia" under "BP"."""
    pairs = list(zip(row, names, strict=False))[1:]
    return any(cell.strip() and not name.strip() for cell, name in pairs)


def _under_comments(profile: RowShapes) -> int:
    """The row of names right under a block of lines that start with #, or 0."""
    position = next((n for n, row in enumerate(profile.rows) if not row[0].startswith("#")), 0)
    if not position or profile.is_sparse(shape := profile.shapes[position]):
        return 0
    # One such line that is as wide as the table is the header itself, as in "#,age,sex".
    if position == 1 and len(profile.rows[0]) == len(profile.rows[1]):
        return 0
    plain = VALUE not in shape and not profile.recurring(profile.rows[position], position + 1)
    return position + 1 if plain else 0


def _by_names(profile: RowShapes, names: frozenset[str]) -> int:
    """The row that holds most of the names that are sought, or 0."""
    rows = profile.rows[:_LAST_HEADER_ROW] if names else []
    found = [_sought(row, names) for row in rows]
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
    if profile.strangers(position) > 1:
        return True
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
    if among.count(VALUE) > words // 4 or profile.recurring(row, position + 1):
        return False
    if not words:  # a survey of categories alone has its questions under its names
        return profile.strangers(position) > 2
    cells = [cell.strip() for cell in row if cell.strip()]
    units = any(map(_UNIT.fullmatch, cells))
    return words > 1 or len(cells) == 1 or units or _fills_gaps(row, names)
