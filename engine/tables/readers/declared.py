"""Text formats whose header declares each column: ARFF and Orange's .tab."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from ...language import tr
from ...study import Reading
from ..cells import Cells, RawColumn, Request
from ..limits import check_shape
from ..table import level_key
from .collector import Collector
from .dialect import Record
from .ragged import Mender
from .tidy import tidied

_BLOCK_CELLS = 200_000


def declared_cells(
    declared: Sequence[RawColumn], records: Iterable[Record], request: Request
) -> Cells:
    """Fill columns that so far hold only what the header says of them."""
    width, remaining = len(declared), iter(records)
    check_shape(0, width)
    mender = Mender(width, None, strict=request.keep_written)
    collector, names = None, [one.name for one in declared]
    # A date such as 010203 must not lose its zero.
    dates = {level_key(one.name) for one in declared if one.kind == "date"}
    request = replace(request, spelt=request.spelt | dates)
    while block := list(islice(remaining, max(1, _BLOCK_CELLS // width))):
        request.progress(tr("Reading the file"), 0.5)
        rows = mender.mend(block)
        collector = collector or Collector(rows[:200], names, width, request)
        collector.add_rows(rows)
    notes = mender.notes()
    if collector is None:
        return Cells(())
    columns = [
        replace(column, kind=said.kind, role=said.role, levels=said.levels)
        for column, said in zip(collector.columns(), declared, strict=True)
    ]
    return tidied(columns, collector.written, Reading(), notes)
