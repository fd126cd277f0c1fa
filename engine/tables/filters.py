"""Who is included."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools
from ..errors import InputError
from ..language import tr
from ..study import RowFilter
from .table import Column, Table
from .typed.kinds import typed_value
from .values import find_level

# A value that fewer rows hold could single out a patient.
RARE = 5


def included(table: Table, filters: Sequence[RowFilter]) -> Bools:
    """The rows that meet every condition."""
    rows = np.ones(len(table), bool)
    for condition in filters:
        rows &= _meets(table.column(condition.column), condition)
    return rows


def check_filter(table: Table, condition: RowFilter) -> None:
    """Refuse a category that the table lacks, which is most likely mistyped."""
    column = table.column(condition.column)
    if condition.comparison != "is known" and np.isnan(_wanted(column, condition)):
        message = tr('The filter cannot be used: "{name}" has no value "{value}".')
        raise InputError(message.format(name=column.name, value=condition.value))


def could_name_a_patient(table: Table, condition: RowFilter, identifies: bool) -> bool:
    column = table.column(condition.column)
    if condition.comparison == "is known":
        return False
    if identifies or column.kind in ("text", "date"):
        return True
    if condition.comparison in ("is", "is not"):
        return bool(np.count_nonzero(column.values == _wanted(column, condition)) < RARE)
    return bool(np.count_nonzero(_meets(column, condition)) < RARE)


def _wanted(column: Column, condition: RowFilter) -> float:
    if not column.has_levels:
        return float(typed_value(column, condition.value).values[0])
    if condition.comparison in ("at least", "at most"):
        message = tr('"{name}" holds categories, so the filter can only use "is" or "is not".')
        raise InputError(message.format(name=column.name))
    level = find_level(column.levels, column.rules, condition.value)
    return np.nan if level is None else level


def _meets(column: Column, condition: RowFilter) -> Bools:
    if condition.comparison == "is known":
        return ~np.isnan(column.values)
    wanted = _wanted(column.settled(), condition)
    # A date without a time stands for its whole day.
    whole_day = column.kind == "date" and wanted.is_integer()
    values = np.floor(column.values) if whole_day else column.values
    compare = {
        "is": np.equal,
        "is not": np.not_equal,
        "at least": np.greater_equal,
        "at most": np.less_equal,
    }[condition.comparison]
    return np.asarray(compare(values, wanted))
