"""Text with a separator between its cells, read a block at a time.

Python splits the first and last lines, where titles and footers are, and any untidy block.
Polars parses the rest.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TextIO

import numpy as np
import polars as pl
from msgspec import structs

from ...errors import InputError
from ...language import tr
from ..cells import Cells, Request
from ..limits import MAX_CELLS, MAX_LINE_LENGTH, check_shape
from . import dialect
from .collector import Collector
from .dialect import SPACES, Record, records
from .footer import TAIL_ROWS, count_footers, footer_notes
from .header import find_header
from .ragged import Mender
from .row_shapes import HEAD_ROWS, Row, RowShapes
from .text import not_a_table, open_text
from .tidy import tidied

HEAD_SIZE = 2**17  # characters
BLOCK_SIZE = 2**22
_BLOCK_SIZE_A_COLUMN = 1500  # wide tables need longer blocks, as each column of each has a cost
_DOCUMENT = re.compile(r'\s*(?:<(?:\?xml|!doctype|html|table)|%PDF|\{\\rtf|\[?\s*\{\s*")', re.I)


def read(request: Request) -> Cells:
    stream, encoding, size = open_text(request)
    with stream:
        head = _block(stream, HEAD_SIZE, lines=8).removeprefix("\ufeff")
        if _DOCUMENT.match(head):
            raise not_a_table(request)
        wrapped = dialect.is_wrapped(head)
        separator, head = _separator(dialect.unwrapped(head) if wrapped else head, request)
        table = _Table(list(records(_evened(head, separator), separator)), separator, request)
        block_size = max(BLOCK_SIZE, table.width * _BLOCK_SIZE_A_COLUMN)
        done, line, ending = len(head), head.count("\n") + 1, _unended(head)
        for text, last in _blocks(stream, block_size):
            request.progress(tr("Reading the file"), min(done / size, 1))
            table.expect(rows=line * size // done)
            done, ending = done + len(text), _unended(text)
            rows = dialect.unwrapped(text) if wrapped else text
            line = table.add(_evened(rows, separator), line, last)
    return table.finish(encoding, "" if request.source.pasted else ending)


def _separator(head: str, request: Request) -> tuple[str, str]:
    """The separator, and the text with Excel's sep= line left blank."""
    declared = dialect.DECLARATION.match(head)
    if declared:
        head = "\n" + head[declared.end() :]
    given = request.reading.separator or (declared and declared[1])
    return dialect.checked_separator(given) if given else dialect.find_separator(head), head


def _unended(text: str) -> str:
    return text[text.rfind("\n") + 1 :]


def _evened(text: str, separator: str) -> str:
    if "\0" in text:  # looking is much quicker than replacing nothing
        text = text.replace("\0", "")
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS
    return dialect.single_spaced(text) if separator == SPACES else text


def _block(stream: TextIO, size: int, lines: int = 1) -> str:
    """About `size` characters and some more lines, ending outside any quoted cell."""
    parts = [stream.read(size)]
    quotes = parts[0].count('"') if '"' in parts[0] else 0
    for count in range(dialect.LONGEST_CELL):
        if count >= lines and quotes % 2 == 0:
            break
        parts.append(stream.readline(MAX_LINE_LENGTH))
        quotes += parts[-1].count('"')
        if len(parts[-1]) == MAX_LINE_LENGTH:
            message = tr("A line is longer than {limit:,} characters, which is the limit.")
            raise InputError(message.format(limit=MAX_LINE_LENGTH))
    return "".join(parts)


def _blocks(stream: TextIO, size: int) -> Iterator[tuple[str, bool]]:
    """Each block, and whether it is the last. That one is long enough to hold any footer."""
    block = _block(stream, size)
    while block:
        following = _block(stream, size)
        if len(following) < size:
            block, following = block + following, ""
        yield block, not following
        block = following


class _Table:
    """The table as it grows. Its latest records are held back, as they may be footers."""

    def __init__(self, head: Sequence[Record], separator: str, request: Request) -> None:
        self._request, self._separator = request, separator
        check_shape(0, max((len(record.cells) for record in head), default=0))
        rows = [record.cells for record in head]
        self._header = find_header(rows, request)
        body = rows[self._header.data_start :]
        self._profile = RowShapes(body)
        self.width, self._names, self._notes = _columns(self._header.names, body)
        self._mender = Mender(self.width, self._profile, strict=request.keep_written)
        sample = [row for row in body if len(row) >= self.width]
        self._collector = Collector(sample or body, self.width, request, separator)
        self._held = list(head[self._header.data_start :])

    def expect(self, rows: int) -> None:
        # Room that is never written to takes no memory.
        self._collector.expected_rows = min(rows + rows // 4, MAX_CELLS // self.width)

    def add(self, text: str, line: int, last: bool) -> int:
        """Add a block that starts on `line`, and give the line that comes after it."""
        cut = _tail_start(text) if last else len(text)
        if cut:
            self._collector.add_rows(self._mender.mend(self._held))
            self._held = []
            line += self._add_body(text[:cut], line)
        self._held += records(text[cut:], self._separator, line)
        return line

    def _add_body(self, text: str, line: int) -> int:
        # The empty first line keeps polars from taking the block's first bytes for a zip header.
        data = b"\n" + text.encode(errors="replace")
        lines, separators, rows = _census(data, self._separator)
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

    def finish(self, encoding: str | None, ending: str) -> Cells:
        """`ending` is the last line, if no line end follows it."""
        rows = [record.cells for record in self._held]
        footers = count_footers(rows, self._profile)
        self._collector.add_rows(self._mender.mend(self._held[: len(rows) - footers]))
        if ending and rows and not footers:
            self._check_not_cut_short(self._held[-1], ending)
        notes = self._header.notes + self._notes + self._mender.notes()
        notes += footer_notes(rows[len(rows) - footers :])
        reading = self._header.reading(self._request.reading)
        reading = structs.replace(reading, separator=self._separator, encoding=encoding)
        columns = self._collector.columns(self._names)
        return tidied(columns, self._collector.written, reading, notes)

    def _check_not_cut_short(self, last: Record, ending: str) -> None:
        """A file that ends without a line end may be whole, unless its last row is not."""
        short = len(last.cells) < self.width and self._mender.padded in ([], [last.line])
        open_quote = ending.rpartition(self._separator)[2].startswith('"') and ending.count('"') % 2
        if (short or open_quote) and self._mender.seen > 1:
            message = tr("{name} ends in the middle of line {line}, so it seems to be cut short.")
            raise InputError(message.format(name=self._request.path.name, line=last.line))


def _columns(names: list[str], body: Sequence[Row]) -> tuple[int, list[str], list[str]]:
    """The number of columns, their names, and a note if the header is too short for them."""
    rows = [row for row in body[:HEAD_ROWS] if len(row) > 1]
    widths = Counter(len(row) for row in rows)
    usual, count = widths.most_common(1)[0] if widths else (1, 0)
    if not names:
        return max([usual, *(w for w, n in widths.items() if n >= 0.2 * len(rows))]), [], []
    rows = [row for row in rows if len(row) == usual]
    unnamed = any(cell.strip() for row in rows for cell in row[len(names) :])
    if not unnamed or count < 0.8 * widths.total():
        return len(names), names, []
    if usual == len(names) + 1 and len({row[0] for row in rows}) == len(rows):
        note = tr("The header is one name short, so the first column was read as row names.")
        return usual, ["", *names], [note]
    note = tr("The header has {names} names for {cells} columns. The last were named by position.")
    return usual, names, [note.format(names=len(names), cells=usual)]


def _tail_start(text: str) -> int:
    """Where the last few lines start, outside any quoted cell."""
    start = len(text)
    for count in range(TAIL_ROWS + dialect.LONGEST_CELL):
        start = text.rfind("\n", 0, max(start - 1, 0)) + 1
        enough = count >= TAIL_ROWS or len(text) - start > HEAD_SIZE * 4
        if not start or (enough and text.count('"', start) % 2 == 0):
            break
    return start


def _census(data: bytes, separator: str) -> tuple[int, int, int]:
    """Lines, and separators and rows outside quotes. Stray quotes give -1 separators.

    Polars pads short rows without a word, and only such a count shows that there are none.
    """
    codes = np.frombuffer(data, np.uint8)
    separators, ends = codes == ord(separator), codes == ord("\n")
    lines = int(np.count_nonzero(ends)) - 1
    if b'"' not in data:
        return lines, int(np.count_nonzero(separators)), lines
    is_quote = codes == ord('"')
    quotes = np.flatnonzero(is_quote)
    edges = np.append(separators | ends | is_quote, False)
    if len(quotes) % 2 or not (edges[quotes[::2] - 1].all() and edges[quotes[1::2] + 1].all()):
        return lines, -1, lines
    outside = ~np.logical_xor.accumulate(is_quote)
    rows = int(np.count_nonzero(ends & outside)) - 1
    return lines, int(np.count_nonzero(separators & outside)), rows
