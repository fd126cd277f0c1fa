"""Columns of formats that store each column's type."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...arrays import Ints
from ..cells import RawColumn
from ..numbers import EXACT_DIGITS

_MILLISECONDS_A_DAY = 86_400_000


def raw_column(series: pl.Series) -> RawColumn:
    name, dtype = series.name, series.dtype
    series = series.alias("")  # polars takes a name such as ^x$ for a pattern
    if dtype.is_numeric():
        numbers = _as_float64(series).to_numpy()
        if not dtype.is_integer() or not (np.abs(numbers) >= 10.0**EXACT_DIGITS).any():
            return RawColumn(name, numbers)
    elif dtype in (pl.Date, pl.Datetime):
        local = series.dt.replace_time_zone(None) if dtype == pl.Datetime else series
        days = local.dt.epoch("ms").cast(pl.Float64).to_numpy() / _MILLISECONDS_A_DAY
        return RawColumn(name, days, kind="date")
    elif dtype == pl.Duration:
        days = series.dt.total_milliseconds().cast(pl.Float64).to_numpy() / _MILLISECONDS_A_DAY
        return RawColumn(name, days)
    texts, codes = numbered(as_text(series))
    column = RawColumn(name, codes=codes, texts=tuple(texts.to_list()))
    if isinstance(dtype, pl.Enum):
        return replace(column, kind="category", levels=tuple(dtype.categories))
    if dtype.is_nested():
        return replace(column, kind="text")
    return replace(column, kind="category") if dtype == pl.Categorical else column


def numbered(cells: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct texts, and each cell's position among them; -1 for a null."""
    texts = cells.drop_nulls().unique(maintain_order=True)
    return texts, cells.cast(pl.Enum(texts)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()


def _as_float64(series: pl.Series) -> pl.Series:
    """Single precision holds 0.1 as 0.100000001, which would match no code, filter or export."""
    if series.dtype == pl.Float64:
        return series
    wide = series.cast(pl.Float64)
    if series.dtype != pl.Float32:
        return wide
    for part in (series.head(20), series):
        rounded = part.cast(pl.Float64).round_sig_figs(6)
        if not rounded.cast(pl.Float32).equals(part):
            return wide
    return rounded


def as_text(series: pl.Series) -> pl.Series:
    """As the program that wrote the file shows it: 13 and not 13.0, and no idle zeros in a time."""
    if series.dtype.is_float():
        return series.cast(pl.String).str.strip_suffix(".0")
    if series.dtype in (pl.Datetime, pl.Time):
        return series.dt.to_string().str.replace(r"\.0+($|[+-])", "$1")
    if not (series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object, pl.Duration)):
        return series.cast(pl.String)
    texts = [
        cell.decode(errors="replace")
        if isinstance(cell, bytes)
        else None
        if cell is None
        else str(cell)
        for cell in series.to_list()
    ]
    return pl.Series(series.name, texts, pl.String)


def as_written(series: Sequence[pl.Series], names: Sequence[str]) -> pl.DataFrame:
    """The cells as text, like those of every other format."""
    return pl.DataFrame([as_text(one).alias(name) for one, name in zip(series, names, strict=True)])
