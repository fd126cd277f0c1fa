"""Orange's .tab, whose three header rows give names, types and roles."""

import re
from dataclasses import replace
from itertools import zip_longest

from ..cells import Cells, RawColumn, RawRows, Request
from . import ROW_OPTIONS, delimited
from .declared import declared_cells
from .dialect import records
from .orange_flags import KINDS, ROLES, without_tildes
from .text import open_text


def read(request: Request) -> Cells:
    text = open_text(request)
    with text.stream as stream:
        names, kinds, flags = (stream.readline(2**24).rstrip("\n").split("\t") for _ in range(3))
        typed = all(not kind or kind in KINDS or " " in kind for kind in kinds)
        flagged = all(flag in ROLES or "=" in flag for cell in flags for flag in _words(cell))
        pointed = any(
            getattr(request.reading, one) is not None for one in (*ROW_OPTIONS, "separator")
        )
        if pointed or not (typed and flagged and any(kinds + flags)):
            cells = delimited.read(request)  # other programs use .tab for plain tab-separated text
        else:
            declared = [_column(*one) for one in zip_longest(names, kinds, flags, fillvalue="")]
            rows = records(stream.read(), "\t", 4)
            cells = text.described(declared_cells(declared, rows, request))
    return replace(cells, columns=tuple(map(without_tildes, cells.columns)))


def raw_rows(request: Request) -> RawRows:
    return delimited.raw_rows(request)


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell.strip()) if word]


def _column(name: str, kind: str, flags: str) -> RawColumn:
    role = next((ROLES[flag] for flag in _words(flags) if flag in ROLES), None)
    if kind and kind not in KINDS:
        return RawColumn(name, kind="category", role=role, levels=tuple(_words(kind)))
    return RawColumn(name, kind=KINDS.get(kind), role=role)
