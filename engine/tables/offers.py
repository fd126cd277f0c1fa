"""What a table's values suggest doing before it is trained on."""

import numpy as np

from ..language import tr
from .formulas.evaluation import reading_parts
from .formulas.syntax import written_name
from .table import Column, Table

_SAMPLE_ROWS = 200
_MOSTLY = 0.8
_LEAST_READINGS = 8  # different ones. Fewer are categories, such as the genotypes 1/1 and 1/2


def unsplit_readings(table: Table) -> list[Column]:
    """Columns of two numbers, such as 120/80, that no new column takes apart yet."""
    nodes = (node for one in table.transform.derived for node in one.tree.walk())
    split = {node.args[0].value for node in nodes if node.op == "part"}
    return [one for one in table.columns if one.name not in split and holds_readings(one)]


def holds_readings(column: Column) -> bool:
    if len(column.levels) < _LEAST_READINGS:
        return False
    codes = column.values[~np.isnan(column.values)][:_SAMPLE_ROWS].astype(np.intp).tolist()
    pairs = [pair for code in codes if (pair := reading_parts(column.levels[code]))]
    if sum(max(pair) < 1000 for pair in pairs) <= _MOSTLY * len(codes):
        return False
    # Case numbers such as 17/21 count up within a few years. Two measurements both vary.
    return all(len(set(numbers)) >= _LEAST_READINGS for numbers in zip(*pairs, strict=True))


def reading_notes(table: Table) -> tuple[str, ...]:
    note = tr(
        '"{name}" holds readings of two numbers, as in 120/80. New column makes two numbers of '
        'them (on the command line, --derive "first = part({written}, 1)", and the same with 2).'
    )
    found = unsplit_readings(table)[:3]
    return tuple(note.format(name=one.name, written=written_name(one.name)) for one in found)
