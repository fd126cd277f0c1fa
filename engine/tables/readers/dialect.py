"""Splitting text into records of cells, and finding the separator to split it at."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...errors import InputError
from ...language import tr
from ..limits import MAX_LINE_LENGTH

SPACES = " "  # stands for any run of spaces and tabs
_SEPARATORS = ("\t", ";", "|", ",")  # a comma is the likeliest to stand inside a cell
_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";", "bar": "|"}
LONGEST_CELL = 200  # in lines
_WRAPPED = re.compile(r'^"((?:[^"\n]|"")*+)"$', re.MULTILINE)
DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)

csv.field_size_limit(MAX_LINE_LENGTH)


class Record(NamedTuple):
    line: int  # where it starts in the file, from 1
    cells: list[str]


def checked_separator(separator: str) -> str:
    separator = _NAMES.get(separator.lower(), separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        message = tr('The separator must be one character, such as a comma, not "{separator}".')
        raise InputError(message.format(separator=separator))
    return separator


def single_spaced(text: str) -> str:
    """Text that is aligned with runs of spaces, with exactly one between its cells."""
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def is_wrapped(text: str) -> bool:
    """Whether each row is one quoted cell, as Excel saves a file that it failed to split."""
    lines = [line for line in text.split("\n", 100)[:100] if line]
    split = any(all(one in line for line in lines) for one in _SEPARATORS)
    return len(lines) > 1 and split and all(map(_WRAPPED.fullmatch, lines))


def unwrapped(text: str) -> str:
    return _WRAPPED.sub(lambda found: found[1].replace('""', '"'), text)


def records(text: str, separator: str, first_line: int = 1) -> Iterator[Record]:
    """A quote that is never closed stays within its own line, and swallows no others."""
    lines = text.removesuffix("\n").split("\n") if text else []
    position = 0
    while position < len(lines):
        line, used = lines[position], 1
        if '"' not in line:
            cells = line.split(separator)
        else:
            following = (one + "\n" for one in lines[position : position + LONGEST_CELL])
            reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                cells, used = next(reader), reader.line_num
            except csv.Error:
                cells = _split_with_stray_quotes(line, separator)
            if used > 1 and _are_whole_rows(lines[position : position + used], cells, separator):
                cells, used = _split_with_stray_quotes(line, separator), 1
        yield Record(first_line + position, cells)
        position += used


def _are_whole_rows(lines: Sequence[str], cells: Sequence[str], separator: str) -> bool:
    """Whether two stray quotes, such as ditto marks, only make rows look like one long cell."""
    return len(cells) > 1 and all(line.count(separator) == len(cells) - 1 for line in lines)


def _split_with_stray_quotes(line: str, separator: str) -> list[str]:
    """Quotes count only where they enclose a whole cell."""
    mark = re.escape(separator)
    padding = "" if separator == SPACES else " *"
    cell = re.compile(rf'(?:{padding}"((?:[^"\\]|\\.?|"")*+)"{padding}|([^{mark}]*))(?:{mark}|\n)')
    return [
        plain or quoted.replace('""', '"').replace('\\"', '"')
        for quoted, plain in cell.findall(line + "\n")
    ]


class _Fit(NamedTuple):
    width: int  # the commonest number of cells
    even: int  # rows of that width
    split: int  # rows of more than one cell
    rows: int


def find_separator(text: str) -> str:
    """The one that splits the most lines, and into the same number of cells."""
    lines = [line for line in text.split("\n", 100)[:100] if line.strip()]
    sample = "\n".join([line for line in lines if not line.startswith("#")] or lines)
    fits = {one: _fit(sample, one) for one in _SEPARATORS if one in sample}
    fits = {one: fit for one, fit in fits.items() if 4 * fit.split >= fit.rows and fit.split}
    best = max(fits, key=lambda one: fits[one].even + fits[one].split, default=None)
    spaces = _fit(single_spaced(sample), SPACES)
    if spaces.even < 0.7 * spaces.rows:
        return best or ","
    if best is None or (spaces.even > 1.5 * fits[best].even and spaces.width > fits[best].width):
        return SPACES
    # In "36,6 yes 1,5" the commas are decimal marks.
    decimal = best == "," and not re.search(r"\D,|,\D|,\d+,|\.\d+,|,\d+\.", sample)
    return SPACES if decimal and spaces.width >= fits[best].width - 1 else best


def _fit(sample: str, separator: str) -> _Fit:
    widths = [len(record.cells) for record in islice(records(sample, separator), 100)]
    split = [width for width in widths if width > 1]
    width, even = Counter(split).most_common(1)[0] if split else (1, 0)
    return _Fit(width, even, len(split), len(widths))
