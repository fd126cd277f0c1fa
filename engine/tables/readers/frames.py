"""Columns of formats that store each column's type."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...arrays import Floats, Ints
from ..cells import RawColumn
from ..durations import SECONDS, clock_text
from ..numbers import EXACT_DIGITS

_MILLISECONDS_A_DAY = 86_400_000
_TEN_THOUSAND_YEARS = 3.2e11  # seconds


def raw_column(series: pl.Series, unit: str = "h") -> RawColumn:
    """`unit` is that in which a duration is given."""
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
    elif dtype in (pl.Duration, pl.Time):
        unit = "h" if dtype == pl.Time else unit
        return RawColumn(name, _seconds(series).to_numpy() / SECONDS[unit], unit=unit)
    texts, codes = numbered(as_text(series))
    column = RawColumn(name, codes=codes, texts=tuple(texts.to_list()))
    if isinstance(dtype, pl.Enum):
        return replace(column, kind="category", levels=tuple(dtype.categories))
    if dtype.is_nested():
        return replace(column, kind="text")
    return replace(column, kind="category") if dtype == pl.Categorical else column


def _seconds(series: pl.Series) -> pl.Series:
    lengths = series.cast(pl.Duration("ms")) if series.dtype == pl.Time else series
    return lengths.dt.total_milliseconds().cast(pl.Float64) / 1000


def moments(seconds: Floats) -> pl.Series:
    """Seconds since 1970 as dates, with times if any has one. What no calendar holds is missing."""
    times = lengths(seconds).cast(pl.Int64).cast(pl.Datetime("ms"))
    return times if np.any(seconds[np.isfinite(seconds)] % 86_400) else times.cast(pl.Date)


def lengths(seconds: Floats) -> pl.Series:
    held = np.where(np.abs(seconds) < _TEN_THOUSAND_YEARS, seconds, np.nan)
    return pl.Series(np.round(held * 1000), nan_to_null=True).cast(pl.Int64).cast(pl.Duration("ms"))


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
    if series.dtype == pl.Duration:
        clocks = [None if one is None else clock_text(one) for one in _seconds(series).to_list()]
        return pl.Series(series.name, clocks, pl.String)
    if not (series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object)):
        return series.cast(pl.String)
    texts = [None if cell is None else _cell_text(cell) for cell in series.to_list()]
    return pl.Series(series.name, texts, pl.String)


def _cell_text(cell: object) -> str:
    try:
        return cell.decode() if isinstance(cell, bytes) else str(cell)
    except UnicodeDecodeError:  # such as a UUID, of which no two may become one
        assert isinstance(cell, bytes)
        return cell.hex()


def as_written(series: Sequence[pl.Series], names: Sequence[str]) -> pl.DataFrame:
    """The cells as text, like those of every other format."""
    return pl.DataFrame([as_text(one).alias(name) for one, name in zip(series, names, strict=True)])
