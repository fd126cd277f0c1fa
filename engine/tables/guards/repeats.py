"""Which rows are one patient's, beyond what a patient column says."""

from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Ints
from ..table import Column
from .agreement import examined
from .blocks import link_blocks
from .keys import link_by_key
from .linking import components, link_rows
from .neighbours import link_neighbours


def find_repeats(
    columns: Sequence[Column], rows: Ints, labels: Ints, named: Ints | None
) -> Ints | None:
    """[one of the rising `rows`]: its patient, from 0; None if each row is a patient.

    `labels` and the `named` patients have an entry for each of `rows`. Equal values are the surest
    evidence, so the other kinds are sought only while most rows stand alone.
    """
    groups = link_rows([column.values for column in columns], rows, named)
    columns = examined(columns)
    every = [column.values for column in columns]
    numbers = [column.values for column in columns if not column.has_levels]
    searches: tuple[Callable[[], Ints | None], ...] = (
        lambda: link_blocks(every, rows, labels),
        lambda: link_neighbours(numbers, rows),
        lambda: link_by_key(numbers, every, rows, labels),
    )
    for search in searches if named is None else ():
        if groups is not None and np.mean(np.bincount(groups)[groups] > 1) > 0.5:
            break
        if (found := search()) is not None:
            groups = found if groups is None else _joined(groups, found)
    return groups


def _joined(sure: Ints, others: Ints) -> Ints | None:
    """Rows that are together in either. Where a set grows too large, `others` gives way."""
    rows = np.arange(len(sure))
    firsts = [np.unique(each, return_index=True)[1][each] for each in (sure, others)]
    trust = np.repeat([1.0, 0.0], len(rows))
    return components(np.tile(rows, 2), np.concatenate(firsts), trust, len(rows))
