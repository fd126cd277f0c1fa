"""Taking a study's files as they are now, with the same choices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from .arrays import Ints
from .errors import InputError
from .progress import Progress, silent
from .tables.cohort import Cohort, open_cohort
from .tables.source import Source, read_source
from .tables.table import Column, Table


class Reloaded(NamedTuple):
    cohort: Cohort
    lost: int  # rows that were left out by position, and are no longer in the file as they were


def changed_sources(sources: Sequence[Source]) -> list[Source]:
    """The files that now hold other bytes. One that is gone has not changed."""
    changed = []
    for source in (one for one in sources if not one.pasted):
        try:
            now = read_source(source.path)
        except InputError:
            continue
        if now.content != source.content:
            changed.append(now)
    return changed


def reload(cohort: Cohort, changed: Sequence[Source], progress: Progress = silent) -> Reloaded:
    """Rows that were left out by their position are found again by their cells."""
    before = cohort.choices
    choices = replace(before, dropped_rows=(), untrained_rows=(), guarded=True)
    now = open_cohort(choices, progress, cohort, changed)
    if not (before.dropped_rows or before.untrained_rows):
        return Reloaded(now, 0)
    moved = _new_positions(cohort.table, now.table)
    if cohort.test_table is not None and now.test_table is not None:
        later = _new_positions(cohort.test_table, now.test_table)
        moved = np.append(moved, np.where(later < 0, -1, later + len(now.table)))
    dropped, untrained = (
        moved[[row for row in rows if row < len(moved)]]
        for rows in (before.dropped_rows, before.untrained_rows)
    )
    choices = replace(
        now.choices,
        dropped_rows=tuple(np.sort(dropped[dropped >= 0]).tolist()),
        untrained_rows=tuple(np.sort(untrained[untrained >= 0]).tolist()),
    )
    return Reloaded(
        open_cohort(choices, progress, now), int((dropped < 0).sum() + (untrained < 0).sum())
    )


def _new_positions(old: Table, new: Table) -> Ints:
    """[old row]: where it stands in the new table, or -1. Equal rows are paired in their order."""
    import polars as pl

    from .tables.export import column_values

    later = {column.name: column for column in new.columns}
    pairs = [
        (one, other)
        for one in old.columns
        if (other := later.get(one.name)) and one.kind == other.kind
        if not (_counts_rows(one) and _counts_rows(other))
    ]
    if not pairs:
        return np.full(len(old), -1)

    def keyed(columns: Sequence[Column]) -> pl.DataFrame:
        cells = pl.DataFrame({one.name: column_values(one) for one in columns})
        keys = pl.DataFrame({"key": cells.hash_rows()})
        return keys.with_columns(turn=pl.int_range(pl.len()).over("key"))

    before, after = map(keyed, zip(*pairs, strict=True))
    paired = before.join(
        after.with_row_index("row"), on=["key", "turn"], how="left", maintain_order="left"
    )
    return paired["row"].cast(pl.Int64).fill_null(-1).to_numpy()


def _counts_rows(column: Column) -> bool:
    """A row counter is written anew after a sort, so it does not say who is who."""
    return column.kind == "number" and bool((np.diff(column.values) == 1).all())
