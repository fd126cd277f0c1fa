"""Arrays and data frames as cells, so that they are typed and matched as a file's are."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from ..cells import Cells, RawColumn
from .frames import raw_column


def cells_of(table: Any, names: Sequence[str]) -> Cells:
    """`table` is a polars or pandas frame, or a [row, column] array."""
    if isinstance(table, pl.DataFrame):
        columns = table.get_columns()
    elif hasattr(table, "iloc"):
        columns = [_of_pandas(table.iloc[:, at]) for at in range(table.shape[1])]
    else:
        columns = [_of_array(column) for column in table.T]
    return Cells(tuple(_raw(one, name) for one, name in zip(columns, names, strict=True)))


def _raw(series: pl.Series, name: str) -> RawColumn:
    """A type that the caller gave is believed: 20240131 is a number, and "1" a category."""
    raw = raw_column(series.alias(name))
    return replace(raw, kind=raw.kind or ("number" if series.dtype.is_numeric() else "category"))


def _of_pandas(column: Any) -> pl.Series:
    """polars would need pyarrow for pandas' own types."""
    if column.dtype.name == "category":
        levels = [_text(level) for level in column.cat.categories]
        codes = pl.Series(column.cat.codes.to_numpy()).replace(-1, None)
        return pl.Series(levels, dtype=pl.Enum(levels)).gather(codes)
    if column.dtype.kind == "M":
        return pl.Series(column.dt.tz_localize(None).to_numpy("datetime64[ms]"))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
        return _of_array(column.to_numpy())
    if column.dtype.kind in "iuf":
        return pl.Series(column.to_numpy(float, na_value=np.nan))
    return _of_array(column.to_numpy(object, na_value=None))


def _of_array(values: np.ndarray) -> pl.Series:
    if values.dtype.kind != "O":
        return pl.Series(values)
    cells = [None if _is_blank(cell) else cell for cell in values.tolist()]
    if all(isinstance(cell, Real | None) and not isinstance(cell, bool) for cell in cells):
        return pl.Series(np.array(cells, dtype=float))
    return pl.Series([None if cell is None else _text(cell) for cell in cells], dtype=pl.String)


def _is_blank(cell: object) -> bool:
    """pandas' NA is neither equal nor unequal to itself, and NaN is unequal."""
    return cell is None or not isinstance(same := cell == cell, bool | np.bool_) or not same


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
