"""Which of a study's mapped values could name a patient, and so are hidden when it is shared."""

from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from ..study import DataChoices, Mapped, Reading
from .filters import RARE
from .hidden_values import hidden
from .source import Source
from .table import Column, NameIndex, Table
from .values import find_level

if TYPE_CHECKING:
    from .cohort import Cohort

_PRIVATE = ("text", "date")


def with_hidden_values(choices: DataChoices, cohort: "Cohort") -> DataChoices:
    if choices.reading.mapped:
        reading = _shareable(choices.reading, cohort.table, cohort.sources[0], cohort)
        choices = replace(choices, reading=reading)
    if cohort.test_table is None:  # what was mapped in an earlier test file is of no use
        return replace(choices, test_reading=replace(choices.test_reading, mapped=()))
    reading = _shareable(choices.test_reading, cohort.test_table, cohort.sources[1], cohort)
    return replace(choices, test_reading=reading)


def _shareable(reading: Reading, table: Table, source: Source, cohort: "Cohort") -> Reading:
    """`reading` made `table` from `source`: the cohort's own table, or its test table."""
    index, mapped = NameIndex(cohort.table.names), []
    for at, one in enumerate(reading.mapped):
        position = index.find(one.column)
        column = None if position is None else cohort.table.columns[position]
        if (
            column is None
            or column.kind in ("text", "date")
            or cohort.roles[column.name].identifies
        ):
            hide_value = hide_result = True
        else:
            hide_value = sum(table.mapped_counts[at : at + 1]) < RARE
            hide_result = hide_value and (one.value == one.read_as or _is_rare(column, one.read_as))
        value = hidden(one.value, source) if hide_value else one.value
        read_as = hidden(one.read_as, source) if hide_result else one.read_as
        mapped.append(Mapped(one.column, value, read_as))
    return replace(reading, mapped=tuple(mapped))


def _is_rare(column: Column, text: str) -> bool:
    if not column.has_levels:
        return False
    level = find_level(column.levels, column.rules, text)
    return bool(np.count_nonzero(column.values == level) < RARE)
