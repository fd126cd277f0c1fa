"""A few of a column's values, by which a user recognises it."""

import numpy as np

from .table import Column

_SHOWN = 4
_SAMPLE_ROWS = 2_000


def some_values(column: Column) -> list[str]:
    """The commonest categories, or numbers from the lowest to the highest."""
    sample = column.values[:: max(1, len(column.values) // _SAMPLE_ROWS)]
    found, counts = np.unique(sample[~np.isnan(sample)], return_counts=True)
    if column.has_levels:
        found = found[np.argsort(-counts, kind="stable")[:_SHOWN]]
    elif len(found) > _SHOWN:
        found = found[np.linspace(0, len(found) - 1, _SHOWN).round().astype(int)]
    return [column.shown(value, digits=6) for value in found]
