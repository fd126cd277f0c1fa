"""Parquet files."""

import json
import os
import re
from dataclasses import replace

import numpy as np
import polars as pl

from ...errors import InputError
from ...language import tr
from ..cells import Cells, Request
from ..limits import check_room
from .frames import as_written, moments, raw_column
from .refusals import damaged
from .tidy import ROW_NAMES, unique_names

_BATCH_CELLS = 8_000_000  # between two reports of progress
_LONG_DECIMAL = re.compile(r"(?i)decimal(128|256)|precision.*\b38\b")
_OFFSET = re.compile(r"([+-])(\d\d):?(\d\d)")
# Where each of pandas' periods starts: numpy's unit, and how many of it make one period.
_PERIODS = {
    "Y": ("Y", 1),
    "A": ("Y", 1),
    "Q": ("M", 3),
    "M": ("M", 1),
    "D": ("D", 1),
    "h": ("h", 1),
    "H": ("h", 1),
    "min": ("m", 1),
    "s": ("s", 1),
    "W-SUN": ("D", 7),
}
_FIRST_MONDAY = -10  # the day, from 1970, on which pandas' week 0 starts

# Without this, polars panics at a time zone such as +05:30. `_plain` applies the offset itself.
os.environ["POLARS_IGNORE_TIMEZONE_PARSE_ERROR"] = "1"


def read(request: Request) -> Cells:
    columns, written = [], []
    try:
        scan = pl.scan_parquet(request.source.content)
        rows, width = scan.select(pl.len()).collect().item(), scan.collect_schema().len()
        check_room(rows, width)
        step = max(2, _BATCH_CELLS // max(rows, 1))
        for start in range(0, width, step):
            request.progress(tr("Reading the file"), start / width)
            batch = scan.select(pl.nth(range(start, min(start + step, width)))).collect()
            plain = [_plain(series) for series in batch.get_columns()]
            columns += [raw_column(series, unit="days") for series in plain]
            written += plain if request.keep_written else []
    except pl.exceptions.PolarsError as error:
        if _LONG_DECIMAL.search(str(error)):
            message = tr(
                "{name} has a decimal column of more than 38 digits, which cannot be read. Export "
                "that column as a floating-point number, or as text."
            )
            raise InputError(message.format(name=request.path.name)) from error
        raise damaged(request, error) from error
    notes: list[str] = []
    names = [ROW_NAMES if one.name.startswith("__index_level_") else one.name for one in columns]
    names = unique_names(names, notes)
    return Cells(
        tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True)),
        notes=tuple(notes),
        written=as_written(written, names) if request.keep_written else None,
    )


def _plain(series: pl.Series) -> pl.Series:
    """The column in a type that polars can work with."""
    dtype = series.dtype
    if isinstance(dtype, pl.Datetime) and (zone := _OFFSET.fullmatch(dtype.time_zone or "")):
        minutes = (int(zone[2]) * 60 + int(zone[3])) * (-1 if zone[1] == "-" else 1)
        return series.to_physical().cast(pl.Datetime(dtype.time_unit)).dt.offset_by(f"{minutes}m")
    if not isinstance(dtype, pl.BaseExtension):
        return series
    stored = series.ext.storage()
    if dtype.ext_name() == "pandas.interval":
        ends = stored.to_list()
        texts = [
            one and one["left"] is not None and f"{one['left']} to {one['right']}" for one in ends
        ]
        return pl.Series(series.name, [text or None for text in texts], pl.String)
    if dtype.ext_name() == "pandas.period":
        return _period_starts(stored, json.loads(dtype.ext_metadata() or "{}").get("freq", ""))
    return stored


def _period_starts(counts: pl.Series, frequency: str) -> pl.Series:
    frequency = frequency.removesuffix("-DEC")
    if frequency not in _PERIODS:  # such as business days: their count is all that is known
        return counts
    unit, size = _PERIODS[frequency]
    steps = counts.fill_null(0).to_numpy() * size + (_FIRST_MONDAY if size == 7 else 0)
    seconds = steps.astype(f"datetime64[{unit}]").astype("datetime64[s]").astype(float)
    return moments(np.where(counts.is_null().to_numpy(), np.nan, seconds)).alias(counts.name)
