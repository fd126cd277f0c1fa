"""Excel and OpenDocument workbooks."""

from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
from msgspec import structs

from ...language import tr
from ..cells import RAW_COLUMNS, RAW_ROWS, Cells, RawRows, Request
from ..table import listed
from .collector import Collector
from .footer import TAIL_ROWS, count_footers, cut_off_notes, footer_notes
from .header import Header, find_header
from .row_shapes import HEAD_ROWS, RowShapes
from .sheets import Sheet, load_sheet
from .tidy import tidied

_BLOCK_CELLS = 500_000


def read(request: Request) -> Cells:
    sheet, asked = load_sheet(request), request.reading
    grid = sheet.grid
    head = _rows(grid.head(HEAD_ROWS + max(asked.header_row or 0, asked.first_row or 0)))
    header = find_header(head, request)
    end, notes = _end(grid, RowShapes(head[header.data_start :]), header.data_start, request)
    rows = range(header.data_start, end)
    hidden = sorted(row for row in sheet.marks.hidden_rows if row in rows)
    body = grid.slice(rows.start, len(rows))
    if asked.skip_hidden:
        body = body.filter(~np.isin(rows, hidden))
    sample = _rows(body.gather_every(max(1, body.height * body.width // 50_000)))
    collector = Collector(sample, header.names, grid.width, request)
    collector.expected_rows = body.height
    for block in body.iter_slices(max(1, _BLOCK_CELLS // grid.width)):
        request.progress(tr("Reading the file"), 0.8 + 0.2 * collector.rows / body.height)
        collector.add_frame(block)
    columns = [
        replace(column, unit="h") if position in sheet.timed else column
        for position, column in enumerate(collector.columns())
    ]
    notes = [*_sheet_notes(sheet, request), *header.notes, *notes]
    notes += _hidden_notes(hidden, asked.skip_hidden) + _formula_notes(sheet, header, rows)
    reading = structs.replace(header.reading(asked, end), sheet=sheet.name)
    cells = tidied(columns, collector.written, reading, notes)
    return replace(cells, sheets=sheet.names, hidden_rows=len(hidden))


def raw_rows(request: Request) -> RawRows:
    grid = load_sheet(request).grid[:, :RAW_COLUMNS]
    head = range(min(RAW_ROWS, grid.height))
    rows = [*head, *range(max(head.stop, grid.height - TAIL_ROWS), grid.height)]
    return RawRows(tuple(row + 1 for row in rows), tuple(_rows(grid[rows])))


def _rows(grid: pl.DataFrame) -> list[list[str]]:
    return [[cell or "" for cell in row] for row in grid.rows()]


def _end(
    grid: pl.DataFrame, profile: RowShapes, start: int, request: Request
) -> tuple[int, list[str]]:
    """The position after the last row of data, and notes on what lies below."""
    if last_row := request.reading.last_row:
        return last_row, cut_off_notes(grid.height - last_row, request.reading)
    filled = grid.select(pl.any_horizontal(pl.all().is_not_null())).to_series().arg_true()
    end = max(filled[-1] + 1 if len(filled) else 0, start)
    tail = _rows(grid[max(start, end - TAIL_ROWS) : end])
    footers = count_footers(tail, profile)
    return end - footers, footer_notes(tail[len(tail) - footers :])


def _sheet_notes(sheet: Sheet, request: Request) -> list[str]:
    if len(sheet.names) == 1 or request.reading.sheet is not None:
        return []
    message = tr('The sheet "{name}" was read. The sheets are: {names}.')
    return [message.format(name=sheet.name, names=listed(sheet.names))]


def _hidden_notes(hidden: list[int], skipped: bool) -> list[str]:
    message = (
        tr("Rows that are hidden in Excel, which were left out: {count:,} (sheet rows {rows}).")
        if skipped
        else tr(
            "Rows that are hidden in Excel, and are included here: {count:,} (sheet rows {rows}). "
            "To leave them out, use Import options (--skip-hidden on the command line)."
        )
    )
    rows = listed([row + 1 for row in hidden], 5)
    return [message.format(count=len(hidden), rows=rows)] if hidden else []


def _formula_notes(sheet: Sheet, header: Header, rows: range) -> list[str]:
    cells = sheet.marks.uncalculated
    counts = Counter(column - sheet.margin for row, column in cells if row >= rows.start)
    names = dict(enumerate(header.names))
    places = [f"{names.get(at) or f'Column {at + 1}'} ({n:,})" for at, n in sorted(counts.items())]
    message = tr(
        "Formulas that have no stored value, and were read as missing: {count:,}, in {columns}. "
        "Open the file in Excel and save it, so that they are calculated."
    )
    return [message.format(count=counts.total(), columns=listed(places))] if counts else []
