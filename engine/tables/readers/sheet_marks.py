"""What a workbook says about a sheet besides its values, and what that does to the cells."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

Cell = tuple[int, int]  # row and column, both from 0


class Merge(NamedTuple):
    rows: range
    columns: range


@dataclass
class SheetMarks:
    merges: list[Merge] = field(default_factory=list)
    errors: set[Cell] = field(default_factory=set)  # such as #DIV/0!
    uncalculated: set[Cell] = field(default_factory=set)  # formulas without a stored value
    times: dict[Cell, str] = field(default_factory=dict)  # durations that fastexcel leaves blank
    hidden_rows: set[int] = field(default_factory=set)


def marked(grid: pl.DataFrame, marks: SheetMarks, margin: int) -> pl.DataFrame:
    """The grid with its errors, and each merged cell's value in every cell that it covers.

    `margin` is the number of the sheet's columns that lie to the left of the grid.
    """
    changes: dict[int, dict[int, str | None]] = {}
    texts = dict.fromkeys(marks.errors, "#N/A") | marks.times | dict.fromkeys(marks.uncalculated)
    for (row, column), text in texts.items():
        if row < grid.height and 0 <= column - margin < grid.width:
            changes.setdefault(column - margin, {})[row] = text
    grid, changes = _changed(grid, changes), {}
    if not marks.merges:
        return grid
    filled = grid.select(pl.sum_horizontal(pl.all().is_not_null())).to_series().to_list()
    columns = grid.get_columns()
    for rows, covered in marks.merges:
        left, right = covered.start - margin, min(covered.stop - margin, grid.width)
        if rows.start >= grid.height or not 0 <= left < right:
            continue
        # A title or a remark across the table stays one cell, or it would pass for a patient.
        wide = left == 0 or 2 * (right - left) > grid.width + 1
        if right - left > 1 and wide and filled[rows.start] == 1:
            continue
        values = dict.fromkeys(rows[: grid.height - rows.start], columns[left][rows.start])
        for column in range(left, right):
            changes.setdefault(column, {}).update(values)
    return _changed(grid, changes)


def _changed(grid: pl.DataFrame, changes: dict[int, dict[int, str | None]]) -> pl.DataFrame:
    for column, cells in changes.items():
        rows = sorted(cells)
        texts = pl.Series([cells[row] for row in rows], dtype=pl.String)
        grid = grid.with_columns(grid[:, column].scatter(rows, texts))
    return grid
