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
from .tables.table import Table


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
    names = [name for name, role in cohort.roles.items() if not role.numbers_rows]
    moved = _new_positions(cohort.table, now.table, names)
    if cohort.test_table is not None and now.test_table is not None:
        later = _new_positions(cohort.test_table, now.test_table, names)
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


def _new_positions(old: Table, new: Table, names: Sequence[str]) -> Ints:
    """[old row]: where it stands in the new table, or -1. Equal rows are paired in their order."""
    import polars as pl

    from .tables.export import column_values

    kinds = {column.name: column.kind for column in new.columns}
    shared = {column.name for column in old.columns if kinds.get(column.name) == column.kind} & set(
        names
    )
    if not shared:
        return np.full(len(old), -1)

    def keyed(table: Table) -> pl.DataFrame:
        columns = sorted(
            (one for one in table.columns if one.name in shared), key=lambda one: one.name
        )
        keys = pl.DataFrame(
            {"key": pl.DataFrame({one.name: column_values(one) for one in columns}).hash_rows()}
        )
        return keys.with_columns(turn=pl.int_range(pl.len()).over("key"))

    paired = keyed(old).join(
        keyed(new).with_row_index("row"), on=["key", "turn"], how="left", maintain_order="left"
    )
    return paired["row"].cast(pl.Int64).fill_null(-1).to_numpy()
