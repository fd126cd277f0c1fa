"""Text with a separator between its cells, read a block at a time.

Python splits the first and last lines, where titles and footers are, and any untidy block.
Polars parses the rest.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

import polars as pl
from msgspec import structs

from ...errors import InputError
from ...language import tr
from ..cells import RAW_COLUMNS, RAW_ROWS, Cells, RawRows, Request
from ..guards.identifiers import names_a_patient
from ..limits import MAX_CELLS, check_shape
from ..memory import A_CELL, check_memory
from . import dialect
from .blocks import census, read_block, read_blocks, row_starts, tail_start
from .collector import Collector
from .dialect import SPACES, Record, records
from .footer import TAIL_ROWS, count_footers, cut_off_notes, footer_notes
from .header import find_header
from .orange_flags import with_flags
from .ragged import Mender, misfit
from .row_shapes import HEAD_ROWS, Row, RowShapes
from .text import not_a_table, open_text
from .tidy import tidied

HEAD_SIZE = 2**17  # characters
BLOCK_SIZE = 2**22
_BLOCK_SIZE_A_COLUMN = 1500  # wide tables need longer blocks, as each column of each has a cost
_FRACTION = re.compile(r" *-?\d+[.,]\d+ *")
_DOCUMENT = re.compile(r'\s*(?:<(?:\?xml|!doctype|html|table)|%PDF|\{\\rtf|\[?\s*\{\s*")', re.I)


def read(request: Request) -> Cells:
    opened, size = open_text(request), len(request.source.content)
    with opened.stream as stream:
        head, separator, wrapped = _head(stream, request)
        table = _Table(list(records(head, separator)), separator, request)
        block_size = max(BLOCK_SIZE, table.width * _BLOCK_SIZE_A_COLUMN)
        done, line, ending = len(head), head.count("\n") + 1, _unended(head)
        for text, last in read_blocks(stream, block_size):
            request.progress(tr("Reading the file"), min(done / size, 1))
            table.expect(rows=line * size // done)
            done, ending = done + len(text), _unended(text)
            line = table.add(_evened(text, separator, wrapped), line, last)
    return opened.described(with_flags(table.finish("" if request.source.pasted else ending)))


def raw_rows(request: Request) -> RawRows:
    with open_text(request).stream as stream:
        head, separator, wrapped = _head(stream, request)
        head += _evened(read_block(stream, 4 * HEAD_SIZE), separator, wrapped)
        rows = [record.cells[:RAW_COLUMNS] for record in records(head, separator)]
        count, tail = len(rows), rows[RAW_ROWS:]
        for text, last in read_blocks(stream, BLOCK_SIZE):
            request.progress(tr("Reading the file"), 0.5)
            text = _evened(text, separator, wrapped)
            count += len(row_starts(text, separator))
            if start := tail_start(text) if last else len(text):
                tail = []
            tail += [one.cells[:RAW_COLUMNS] for one in records(text[start:], separator)]
    rows, tail = rows[:RAW_ROWS], tail[-TAIL_ROWS:]
    numbers = (*range(1, len(rows) + 1), *range(count - len(tail) + 1, count + 1))
    return RawRows(numbers, (*rows, *tail))


def _head(stream: TextIO, request: Request) -> tuple[str, str, bool]:
    """The first rows, their separator, and whether each row is wrapped in quotes."""
    pointed = max(request.reading.header_row or 0, request.reading.first_row or 0)
    head = read_block(stream, HEAD_SIZE, lines=8 + pointed).removeprefix("\ufeff")
    if _DOCUMENT.match(head):
        raise not_a_table(request)
    wrapped = dialect.is_wrapped(head)
    separator, head = _separator(dialect.unwrapped(head) if wrapped else head, request)
    return _evened(head, separator, False), separator, wrapped


def _separator(head: str, request: Request) -> tuple[str, str]:
    """The separator, and the text with Excel's sep= line left blank."""
    declared = dialect.DECLARATION.match(head)
    if declared:
        head = "\n" + head[declared.end() :]
    given = request.reading.separator or (declared and declared[1])
    return dialect.checked_separator(given) if given else dialect.find_separator(head), head


def _unended(text: str) -> str:
    return text[text.rfind("\n") + 1 :]


def _evened(text: str, separator: str, wrapped: bool) -> str:
    text = dialect.unwrapped(text) if wrapped else text
    if "\0" in text:  # looking is much quicker than replacing nothing
        text = text.replace("\0", "")
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS
    return dialect.single_spaced(text) if separator == SPACES else text


class _Table:
    """The table as it grows. Its latest records are held back, as they may be footers."""

    def __init__(self, head: Sequence[Record], separator: str, request: Request) -> None:
        self._request, self._separator = request, separator
        check_shape(0, max((len(record.cells) for record in head), default=0))
        rows = [record.cells for record in head]
        self._header = find_header(rows, request)
        last_row = request.reading.last_row
        body = rows[self._header.data_start : last_row]
        self._wanted = None if last_row is None else last_row - len(rows)  # rows still to be read
        self._profile = RowShapes(body)
        self.width, self._names, self._notes = _columns(self._header.names, body)
        self._mender = Mender(self.width, self._profile, strict=request.keep_written)
        sample = [row for row in body if len(row) >= self.width]
        self._collector = Collector(sample or body, self._names, self.width, request, separator)
        self._held = list(head[self._header.data_start : last_row])

    def expect(self, rows: int) -> None:
        if not self._collector.expected_rows:  # once, before any room is taken
            wanted = rows if self._wanted is None else min(rows, self._wanted)
            check_memory(min(wanted * self.width, MAX_CELLS) * A_CELL)
        # Room that is never written to takes no memory.
        self._collector.expected_rows = min(rows + rows // 4, MAX_CELLS // self.width)

    def add(self, text: str, line: int, last: bool) -> int:
        """Add a block that starts on `line`, and give the line that comes after it."""
        if self._wanted is not None:
            starts, wanted = row_starts(text, self._separator), max(self._wanted, 0)
            self._wanted -= len(starts)
            if wanted < len(starts):
                text = "".join(f"{one}\n" for one in text.split("\n")[: starts[wanted]])
        cut = tail_start(text) if last else len(text)
        if cut:
            self._collector.add_rows(self._mender.mend(self._held))
            self._held = []
            line += self._add_body(text[:cut], line)
        self._held += records(text[cut:], self._separator, line)
        return line

    def _add_body(self, text: str, line: int) -> int:
        # The empty first line keeps polars from taking the block's first bytes for a zip header.
        data = b"\n" + text.encode(errors="replace")
        lines, separators, rows = census(data, self._separator)
        if separators == rows * (self.width - 1):
            for native in (True, False):
                with suppress(pl.exceptions.PolarsError):
                    frame = pl.read_csv(
                        data,
                        has_header=False,
                        skip_lines=1,
                        separator=self._separator,
                        schema=self._collector.schema(native),
                    )
                    if frame.height == rows:
                        self._collector.add_frame(frame)
                        self._mender.seen += rows
                        return lines
        self._collector.add_rows(self._mender.mend(records(text, self._separator, line)))
        return lines

    def finish(self, ending: str) -> Cells:
        """`ending` is the last line, if no line end follows it."""
        rows, asked = [record.cells for record in self._held], self._request.reading
        footers = count_footers(rows, self._profile) if self._wanted is None else 0
        self._collector.add_rows(self._mender.mend(self._held[: len(rows) - footers]))
        if self._wanted is None and ending and rows and not footers:
            self._check_not_cut_short(self._held[-1], ending)
        if self._names:
            self._mender.check_header_fits()
        notes = self._header.notes + self._notes + self._mender.notes()
        notes += footer_notes(rows[len(rows) - footers :])
        notes += [] if self._wanted is None else cut_off_notes(-self._wanted, asked)
        last_row = self._header.data_start + self._mender.seen + self._mender.blank
        reading = structs.replace(self._header.reading(asked, last_row), separator=self._separator)
        return tidied(self._collector.columns(), self._collector.written, reading, notes)

    def _check_not_cut_short(self, last: Record, ending: str) -> None:
        """A file that ends without a line end may be whole, unless its last row is not."""
        short = len(last.cells) < self.width and self._mender.padded in ([], [last.line])
        open_quote = ending.rpartition(self._separator)[2].startswith('"') and ending.count('"') % 2
        if (short or open_quote) and self._mender.seen > 1:
            message = tr("{name} ends in the middle of line {line}, so it seems to be cut short.")
            raise InputError(message.format(name=self._request.path.name, line=last.line))


def _columns(names: list[str], body: Sequence[Row]) -> tuple[int, list[str], list[str]]:
    """The number of columns, their names, and a note if the first holds R's row names."""
    rows = [row for row in body[:HEAD_ROWS] if len(row) > 1]
    widths = Counter(len(row) for row in rows)
    usual, count = widths.most_common(1)[0] if widths else (1, 0)
    if not names:
        return max([usual, *(w for w, n in widths.items() if n >= 0.2 * len(rows))]), [], []
    while len(names) > max(widths, default=len(names)) and not names[-1]:  # a separator too many
        names = names[:-1]
    rows = [row for row in rows if len(row) == usual]
    unnamed = any(cell.strip() for row in rows for cell in row[len(names) :])
    if not unnamed or count < 0.8 * widths.total():
        return len(names), names, []
    if usual == len(names) + 1 and _has_row_names(names, rows):
        note = tr("The header is one name short, so the first column was read as row names.")
        return usual, ["", *names], [note]
    raise misfit(len(names), usual)


def _has_row_names(names: Row, rows: Sequence[Row]) -> bool:
    """Whether each row starts with a label of its own, which the header does not name."""
    first, second = ([row[column] for row in rows] for column in (0, 1))
    if len(set(first)) < len(rows) or any(_FRACTION.fullmatch(cell) for cell in first):
        return False
    return not names_a_patient(names[0]) or len(set(second)) == len(rows)
