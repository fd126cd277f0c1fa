"""Long text in blocks of whole rows."""

from collections.abc import Iterator
from typing import TextIO

import numpy as np

from ...errors import InputError
from ...language import tr
from ..limits import MAX_LINE_LENGTH
from . import dialect
from .footer import TAIL_ROWS

_LONGEST_TAIL = 2**19  # characters


def read_block(stream: TextIO, size: int, lines: int = 1) -> str:
    """About `size` characters and some more lines, ending outside any quoted cell."""
    parts = [stream.read(size)]
    quotes = parts[0].count('"') if '"' in parts[0] else 0
    for count in range(lines + dialect.LONGEST_CELL):
        if (count >= lines and quotes % 2 == 0) or not parts[-1]:
            break
        parts.append(stream.readline(MAX_LINE_LENGTH))
        quotes += parts[-1].count('"')
        if len(parts[-1]) == MAX_LINE_LENGTH:
            message = tr("A line is longer than {limit:,} characters, which is the limit.")
            raise InputError(message.format(limit=MAX_LINE_LENGTH))
    return "".join(parts)


def read_blocks(stream: TextIO, size: int) -> Iterator[tuple[str, bool]]:
    """Each block, and whether it is the last. That one is long enough to hold any footer."""
    block = read_block(stream, size)
    while block:
        following = read_block(stream, size)
        if len(following) < size:
            block, following = block + following, ""
        yield block, not following
        block = following


def tail_start(text: str) -> int:
    """Where the last few lines start, outside any quoted cell."""
    start = len(text)
    for count in range(TAIL_ROWS + dialect.LONGEST_CELL):
        start = text.rfind("\n", 0, max(start - 1, 0)) + 1
        enough = count >= TAIL_ROWS or len(text) - start > _LONGEST_TAIL
        if not start or (enough and text.count('"', start) % 2 == 0):
            break
    return start


def census(data: bytes, separator: str) -> tuple[int, int, int]:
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


def row_starts(text: str, separator: str) -> list[int]:
    """The line, from 0, on which each row starts. A quoted cell may run over several."""
    if '"' in text:
        return [record.line for record in dialect.records(text, separator, 0)]
    return list(range(text.count("\n") + (text[-1:] not in "\n")))
