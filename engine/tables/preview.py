"""A file's raw rows beside the table that one reading makes of them, or why it makes none."""

from dataclasses import dataclass

from ..errors import InputError
from .cells import RawRows, Request
from .readers import ALL_OPTIONS, options_of, read_cells, read_raw_rows
from .table import Table
from .typed.kinds import TypeInference


@dataclass(frozen=True, eq=False)
class Preview:
    options: frozenset[str]  # the fields of Reading that apply to the file's format
    raw: RawRows | None  # None where there is nothing to point at
    table: Table | None
    problem: str = ""  # why there is no table


def preview(request: Request, raw: RawRows | None = None) -> Preview:
    """`raw` spares the work, if those rows are known already."""
    options = ALL_OPTIONS
    try:
        options = options_of(request)
        raw = raw or read_raw_rows(request)
        table, _ = TypeInference(read_cells(request)).table({}, {}, request.progress)
    except InputError as error:
        return Preview(options, raw, None, str(error))
    return Preview(options, raw, table)
