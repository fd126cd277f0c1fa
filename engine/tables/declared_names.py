"""The labels, units and orders that a file gives its own columns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from ..names import MAX_LABEL_LENGTH, Named, Naming
from .cells import Cells, RawColumn
from .limits import MAX_CLASSES
from .ordinal import level_order
from .table import Column, Table

_BRACKETED = re.compile(r"(.*\S)\s*[(\[（]\s*(?:in )?([^()\[\]（）=,;]{1,20}?)\s*[)\]）]")
# Other words in brackets, as in "Pain (week 2)", tell columns apart and stay in the label.
_MEASURE = (
    r"(?:[kdcmµμunpf]?(?:g|l|m|s|mol|eq|iu|u|pa|cal|j|v|hz|gy|osm)|mm ?hg|cm ?h2o|bpm|lbs?|oz|in|ft"
    r"|(?:year|yr|month|week|wk|day|hour|hr|minute|min|second|sec|gram|pound|beat|cell)s?|inches|h|d"
    r"|%|‰|[°º] ?[cf]?|℃|[x×]? ?10[\^*e]?[\d⁰-⁹³]+|岁|年|月|周|天|小时|次|分|公斤|厘米)\^?[23²³]?"
)
_UNIT = re.compile(rf"{_MEASURE}(?: ?/ ?[\d.]* ?{_MEASURE})*", re.IGNORECASE)


def with_declared_names(table: Table, cells: Cells) -> Table:
    """`cells` has the same columns as `table`."""
    namings = [_declared(*pair) for pair in zip(table.columns, cells.columns, strict=True)]
    said = [(one.label or name, one.unit) for one, name in zip(namings, table.names, strict=True)]
    repeats = Counter(said)
    columns = []
    for column, naming, words in zip(table.columns, namings, said, strict=True):
        if naming.label and repeats[words] > 1:
            naming = structs.replace(naming, label=f"{naming.label} [{column.name}]")
        columns.append(column if naming == column.naming else replace(column, naming=naming))
    return replace(table, columns=tuple(columns))


def named_like(table: Table, others: Iterable[Named]) -> Table:
    """A second file's columns go by the words of the first."""
    namings = {column.name: column.naming for column in others}
    columns = (replace(one, naming=namings.get(one.name, one.naming)) for one in table.columns)
    return replace(table, columns=tuple(columns))


def _declared(column: Column, raw: RawColumn) -> Naming:
    label, unit = " ".join(raw.description.split())[:MAX_LABEL_LENGTH] or column.name, ""
    if column.kind == "number":
        unit = column.rules.unit
        found = _BRACKETED.fullmatch(label)
        if found and (found[2] == unit or (not unit and _UNIT.fullmatch(found[2]))):
            label, unit = found[1], found[2]
    order = None
    if column.kind == "category" and 2 < len(column.levels) <= MAX_CLASSES:
        positions = level_order(column)
        order = positions and tuple(column.levels[position] for position in positions)
    return Naming(None if label == column.name else label, unit or None, order=order or None)
