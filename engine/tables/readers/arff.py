"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...errors import InputError
from ...language import tr
from ..cells import Cells, RawColumn, Request
from ..numbers import clean
from ..table import listed
from .date_patterns import dated, strptime_pattern
from .declared import declared_cells
from .dialect import Record
from .text import open_text

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*+((?:\d+\s+)?(?:{_QUOTED})\s*|[^,]*),")
_WEIGHT = re.compile(r",\s*\{\s*[\d.]+\s*\}$")
_BEFORE_COMMENT = re.compile(rf"""((?:{_QUOTED}|[^'"%]|(?<!\s)%)*+)%""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}

Lines = Iterator[tuple[int, str]]


def read(request: Request) -> Cells:
    text = open_text(request)
    with text.stream as stream:
        stripped = ((number, line.strip("\ufeff \t\n")) for number, line in enumerate(stream, 1))
        lines = ((number, line) for number, line in stripped if line and line[0] != "%")
        (declared, patterns), body = _header(lines), _Body()
        cells = declared_cells(declared, body.records(lines, declared), request)
    columns = tuple(
        dated(column, patterns[column.name]) if column.name in patterns else column
        for column in cells.columns
    )
    return text.described(replace(cells, columns=columns, notes=(*cells.notes, *body.notes())))


def _header(lines: Lines) -> tuple[list[RawColumn], dict[str, str]]:
    """The columns, and the pattern of each date that declares one."""
    columns: list[RawColumn] = []
    patterns: dict[str, str] = {}
    for number, line in lines:
        if line.lower().startswith("@data") and columns:
            return columns, patterns
        if found := _ATTRIBUTE.fullmatch(line):
            name, kind = _unquoted(found[1]), _uncommented(found[2])
            columns.append(_attribute(name, kind, number))
            if kind.lower().startswith("date") and (
                pattern := strptime_pattern(_unquoted(kind[4:]))
            ):
                patterns[clean(name)] = pattern
                columns[-1] = RawColumn(name, kind="date")
        elif not line.lower().startswith("@relation"):
            message = tr("Line {line} is not part of an ARFF header, which ends with @data.")
            raise InputError(message.format(line=number))
    raise InputError(tr("The ARFF file has no @data line, so it seems to be cut short."))


def _uncommented(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return found[1].rstrip() if found else line


def _attribute(name: str, kind: str, line: int) -> RawColumn:
    if kind.startswith("{") and "}" in kind:
        levels = tuple(map(_unquoted, _split(kind[1 : kind.rindex("}")])))
        return RawColumn(name, kind="category", levels=levels)
    kind = kind.lower()
    if kind.startswith(("numeric", "real", "integer")):
        return RawColumn(name, kind="number")
    if kind.startswith(("string", "date")):
        return RawColumn(name)  # the cells say best what they are
    message = tr('Line {line} gives "{name}" a type that cannot be read: {kind}')
    raise InputError(message.format(line=line, name=name, kind=kind[:40]))


def _split(text: str) -> list[str]:
    return _VALUE.findall(text + ",") if "'" in text or '"' in text else text.split(",")


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])


class _Body:
    def __init__(self) -> None:
        self._stray: list[int] = []
        self._weighted = 0

    def records(self, lines: Lines, declared: Sequence[RawColumn]) -> Iterator[Record]:
        zeros = [column.levels[0] if column.levels else "0" for column in declared]
        for row, (number, line) in enumerate(lines, 1):
            line = _uncommented(line)
            if line.endswith("}"):
                line, weights = _WEIGHT.subn("", line)
                self._weighted += weights
            if line.startswith("{"):
                yield Record(number, _sparse(line, zeros, number))
                continue
            values = _split(line) if "," in line else re.findall(rf"{_QUOTED}|\S+", line)
            # ARFF writes a missing value as ?, so an empty field can only be a comma too many.
            filled = [value for value in values if value.strip()]
            if len(values) > len(filled) == len(declared):
                self._stray.append(row)
                values = filled
            yield Record(number, [_unquoted(value) for value in values])

    def notes(self) -> Iterator[str]:
        if self._stray:
            message = tr("Rows with a stray comma, whose empty field was left out: row {rows}.")
            yield message.format(rows=listed(self._stray))
        if self._weighted:
            message = tr("Rows with a weight in braces, which was not used: {count:,}.")
            yield message.format(count=self._weighted)


def _sparse(line: str, zeros: Sequence[str], number: int) -> list[str]:
    cells = list(zeros)
    entries = [entry.split(maxsplit=1) for entry in _split(line[1:-1]) if entry.strip()]
    for entry in entries:
        numbered = len(entry) == 2 and entry[0].isdecimal() and len(entry[0]) < 9
        if not (numbered and int(entry[0]) < len(cells) and line.endswith("}")):
            message = tr(
                "Line {line} is broken: a sparse row lists column numbers and values in braces."
            )
            raise InputError(message.format(line=number))
        cells[int(entry[0])] = _unquoted(entry[1])
    return cells
