"""Orange's letters for types and roles, its one-line header ("cD#died") and its missing mark."""

import re
from dataclasses import replace

from ...study import Kind, Role
from ..cells import Cells, RawColumn
from .tidy import unique_names

KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous", "numeric", "n"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "outcome"),
    **dict.fromkeys(("m", "meta", "i", "ignore"), "ignored"),
    **dict.fromkeys(("w", "weight"), "weight"),
}
_FLAGGED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")


def with_flags(cells: Cells) -> Cells:
    """The cells as a one-line header declares them, if it is Orange's."""
    found = [_FLAGGED.fullmatch(column.name) for column in cells.columns]
    flags = [one[1] for one in found if one]
    if len(flags) < 2 and not any(len(one) == 2 or one == "c" for one in flags):  # as in "S#no"
        return cells
    notes, columns = list(cells.notes), []
    pairs = list(zip(cells.columns, found, strict=True))
    names = unique_names([one[2] if one else column.name for column, one in pairs], notes)
    for name, (column, one) in zip(names, pairs, strict=True):
        letters = one[1] if one else ""
        kind = next((KINDS[letter.lower()] for letter in letters if letter.isupper()), None)
        role = next((ROLES[letter] for letter in letters if letter.islower()), None)
        columns.append(without_tildes(replace(column, name=name, kind=kind, role=role)))
    written = cells.written
    if written is not None:
        written = written.rename(dict(zip(written.columns, names, strict=True)))
    return replace(cells, columns=tuple(columns), notes=tuple(notes), written=written)


def without_tildes(column: RawColumn) -> RawColumn:
    return replace(column, texts=tuple("?" if one.strip() == "~" else one for one in column.texts))
