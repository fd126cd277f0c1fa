"""From a path to cells, without reading or parsing anything twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...progress import Progress
from ...study import DataChoices
from ..cells import Request
from ..readers import read_cells
from ..source import Source, read_source
from ..table import level_key
from ..typed.kinds import TypeInference


@dataclass(frozen=True, eq=False)
class Parsed:
    """A source's cells, kept so that another choice need not parse it again."""

    request: Request
    inference: TypeInference


def held_source(path: str, held: Sequence[Source]) -> Source:
    return next((one for one in held if one.path == Path(path)), None) or read_source(Path(path))


def parse(request: Request, earlier: Sequence[Parsed], progress: Progress) -> Parsed:
    for parsed in earlier:
        if parsed.request == request:
            return parsed
    return Parsed(request, TypeInference(read_cells(replace(request, progress=progress))))


def with_stated_names(parsed: Parsed, choices: DataChoices, progress: Progress) -> Parsed:
    """Under a header of several rows, a choice may name a column by the lowest alone."""
    if (parsed.inference.cells.reading.header_rows or 1) == 1:
        return parsed
    stated = {*choices.columns, *(one.column for one in choices.filters), choices.outcome or ""}
    names = frozenset(map(level_key, stated - {"", *(one.name for one in choices.derived)}))
    if names <= set(map(level_key, parsed.inference.names)):
        return parsed
    cells = read_cells(replace(parsed.request, names=names, progress=progress))
    return Parsed(parsed.request, TypeInference(cells))
