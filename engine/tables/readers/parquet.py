"""Parquet files."""

from dataclasses import replace

import polars as pl

from ...language import tr
from ..cells import Cells, Request
from ..limits import check_shape
from . import damaged
from .frames import as_written, raw_column
from .tidy import unique_names

_BATCH_CELLS = 8_000_000  # between two reports of progress


def read(request: Request) -> Cells:
    columns, written = [], []
    try:
        scan = pl.scan_parquet(request.source.content)
        rows, width = scan.select(pl.len()).collect().item(), scan.collect_schema().len()
        check_shape(rows, width)
        step = max(2, _BATCH_CELLS // max(rows, 1))
        for start in range(0, width, step):
            request.progress(tr("Reading the file"), start / width)
            batch = scan.select(pl.nth(range(start, min(start + step, width)))).collect()
            columns += [raw_column(series) for series in batch.get_columns()]
            written += batch.get_columns() if request.keep_written else []
    except pl.exceptions.PolarsError as error:
        raise damaged(request, error) from error
    notes: list[str] = []
    names = unique_names([column.name for column in columns], notes)
    return Cells(
        tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True)),
        notes=tuple(notes),
        written=as_written(written, names) if request.keep_written else None,
    )
