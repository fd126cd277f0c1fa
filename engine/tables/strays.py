"""A row or two whose outcome is none of the two classes that every other row has."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..language import tr
from ..study import DataChoices
from .marks import UNKNOWN, cell_key
from .table import Column, Table, level_key, listed
from .values import distinct

_MOST_ROWS = 2  # of one stray value
_MOST_SHARE = 0.02  # of the rows, where there are several such values
_FEWEST_IN_CLASS = 5
_COLUMNS_LOOKED_AT, _ROWS_LOOKED_AT = 50, 5000
_USUAL = 0.9  # the share of a column's cells that makes a habit


@dataclass(frozen=True)
class Stray:
    value: str
    rows: tuple[int, ...]  # positions in the table
    classes: tuple[str, ...]  # the two that the other rows have
    like: str = ""  # the class for which it may be a slip


def stray_values(column: Column, rows: Bools | None = None) -> list[Stray]:
    """The rare values of a column that holds two classes but for them."""
    values = column.values if rows is None else np.where(rows, column.values, np.nan)
    found, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    rare = counts <= _MOST_ROWS
    if not 0 < counts[rare].sum() <= max(_MOST_ROWS, _MOST_SHARE * counts.sum()):
        return []
    if np.count_nonzero(~rare) > 2 + len(UNKNOWN):
        return []

    def text(value: float) -> str:
        return column.text(int(np.argmax(values == value)))

    common = {
        name: count
        for name, count in zip(map(text, found[~rare]), counts[~rare], strict=True)
        if cell_key(name) not in UNKNOWN
    }
    if len(common) != 2 or min(common.values()) < _FEWEST_IN_CLASS:
        return []
    keys = {level_key(name): name for name in common if column.has_levels}
    strays = []
    for value in found[rare]:
        if cell_key(name := text(value)) not in UNKNOWN:
            like = [keys[key] for key in get_close_matches(level_key(name), keys, 1, 0.65)]
            places = tuple(np.flatnonzero(values == value).tolist())
            strays.append(Stray(name, places, tuple(common), *like))
    return strays


def sort_strays(
    table: Table, column: Column, rows: Bools, choices: DataChoices
) -> tuple[list[int], tuple[Stray, ...]]:
    """The stray rows that are no patients, and the values about which the user must be asked."""
    stated = [*choices.events, *(choices.follow_up.competing if choices.follow_up else ())]
    name = level_key(column.name)
    stated += [one.read_as for one in table.reading.mapped if level_key(one.column) == name]
    left_out: list[int] = []
    asked = []
    for stray in stray_values(column, rows):
        if cell_key(stray.value) in map(cell_key, stated):
            continue
        if not stray.like and _are_no_patients(table, column, np.array(stray.rows)):
            left_out += stray.rows
        # Once the event is named, any other value is no event, unless it is a slip for it.
        elif not choices.events or stray.like in choices.events:
            asked.append(stray)
    return sorted(left_out), tuple(asked)


def _are_no_patients(table: Table, outcome: Column, rows: Ints) -> bool:
    """Whether most other cells of each row are unlike their columns, as a total's or a label's."""
    others = np.ones(min(len(table), _ROWS_LOOKED_AT), bool)
    others[rows[rows < len(others)]] = False
    foreign, telling = np.zeros(len(rows)), 0
    for column in table.columns[:_COLUMNS_LOOKED_AT]:
        usual = column.values[: len(others)][others]
        if column is not outcome and column.kind != "text" and np.isnan(usual).mean() < 1 - _USUAL:
            foreign += _are_foreign(column, column.values[rows], distinct(usual), len(usual))
            telling += 1
    return bool(np.all(2 * foreign > telling))


def _are_foreign(column: Column, cells: Floats, usual: Floats, rows: int) -> Bools:
    """`usual` holds the distinct values of so many other rows. Text among numbers is NaN."""
    if column.has_levels:
        return np.isnan(cells) | (~np.isin(cells, usual) & (len(usual) < (1 - _USUAL) * rows))
    reach = usual[-1] - usual[0]
    near = (cells >= usual[0] - reach) & (cells <= usual[-1] + reach)
    return np.asarray(~near | ((cells % 1 > 0) & np.all(usual % 1 == 0)))


def left_out_notes(rows: Sequence[int]) -> tuple[str, ...]:
    note = tr(
        "Rows that were left out, as neither their outcome nor their other cells are a patient's: "
        "row {rows}."
    )
    return (note.format(rows=listed([row + 1 for row in rows])),) if rows else ()


def stray_problem(name: str, strays: Sequence[Stray]) -> str:
    stray = strays[0]
    return tr(
        'The outcome "{name}" is "{value}" in row {rows}, where nearly every other row has '
        '"{classes[0]}" or "{classes[1]}". Correct the file, or say what it means when you confirm '
        'the outcome (on the command line, --map "{name}" "{value}" "{like}").'
    ).format(
        name=name,
        value=stray.value,
        rows=listed([row + 1 for row in stray.rows]),
        classes=stray.classes,
        like=stray.like or stray.classes[1],
    )
