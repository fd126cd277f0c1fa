"""Orange's .tab, whose three header rows give names, types and roles."""

import re
from itertools import zip_longest

from ...study import Kind, Role
from ..cells import Cells, RawColumn, Request
from . import delimited
from .declared import declared_cells
from .dialect import records
from .text import open_text

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("d", "discrete"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "outcome"),
    **dict.fromkeys(("m", "meta", "i", "ignore"), "ignored"),
    **dict.fromkeys(("w", "weight"), "weight"),
}


def read(request: Request) -> Cells:
    stream, encoding, _ = open_text(request)
    with stream:
        names, kinds, flags = (stream.readline(2**24).rstrip("\n").split("\t") for _ in range(3))
        typed = all(not kind or kind in _KINDS or " " in kind for kind in kinds) and any(kinds)
        flagged = all(flag in _ROLES or "=" in flag for cell in flags for flag in _words(cell))
        if not (typed and flagged):
            return delimited.read(request)  # other programs use .tab for plain tab-separated text
        declared = [_column(*header) for header in zip_longest(names, kinds, flags, fillvalue="")]
        return declared_cells(declared, records(stream.read(), "\t", 4), request, encoding)


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell.strip()) if word]


def _column(name: str, kind: str, flags: str) -> RawColumn:
    role = next((_ROLES[flag] for flag in _words(flags) if flag in _ROLES), None)
    if kind and kind not in _KINDS:
        return RawColumn(name, kind="category", role=role, levels=tuple(_words(kind)))
    return RawColumn(name, kind=_KINDS.get(kind), role=role)
