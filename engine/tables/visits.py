"""Whose each row is, and the order of each patient's visits."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..language import tr
from ..study import Combining
from .guards.agreement import examined
from .guards.patients import patient_numbers
from .table import Column, Table, level_key, listed
from .values import distinct, find_level

MAX_VISIT_NAMES = 100
_NEARLY_ALL = 0.95
_SAMPLE_ROWS = 50_000  # enough to tell which column orders the visits


@dataclass(frozen=True, eq=False)
class Visits:
    patient: Ints  # [row], from 0, in the order in which the file first has them
    when: Floats  # [row]; NaN for a visit whose place is unknown
    rows: Ints  # all of them, by patient and then by visit. Rows of one visit keep the file's order

    @property
    def patients(self) -> int:
        return int(self.patient.max(initial=-1)) + 1

    def first(self, marked: Bools, backwards: bool = False) -> Ints:
        """[patient]: their first marked row, or their last; -1 if they have none."""
        rows = self.rows[marked[self.rows]]
        rows = rows[::-1] if backwards else rows
        rows = rows[np.diff(self.patient[rows], prepend=-1) != 0]
        found = np.full(self.patients, -1)
        found[self.patient[rows]] = rows
        return found


def patients_of(table: Table, name: str) -> Ints:
    """[row]. A row without an ID is a patient of its own."""
    ids = patient_numbers(table.as_read, table.column(name).settled())
    _, firsts, numbers = np.unique(ids, return_index=True, return_inverse=True, equal_nan=False)
    return np.argsort(np.argsort(firsts))[numbers]


def visits_of(table: Table, combining: Combining, patient: Ints) -> Visits:
    """`combining` has its order worked out. Nobody's only row needs a place."""
    alone = np.bincount(patient)[patient] == 1
    if combining.order is None or alone.all():
        when = np.arange(len(table), dtype=np.float64)
    else:
        when = _places(table.column(combining.order).settled(), combining.visits)
        when = np.where(alone, 0, when)
    return Visits(patient, when, np.lexsort((when, patient)))


def _places(column: Column, names: tuple[str, ...]) -> Floats:
    if not column.has_levels:
        return column.values
    ranks = {level_key(name): rank for rank, name in enumerate(names)}
    places = np.array([*(ranks.get(level_key(level), np.nan) for level in column.levels), np.nan])
    return places[np.nan_to_num(column.values, nan=-1).astype(np.intp)]


def ordered(table: Table, combining: Combining, outcomes: Collection[str | None]) -> Combining:
    """With the table's spellings, and the order of the visits worked out, or else refused."""
    name = table.column(combining.patient).name
    patient = patients_of(table, name)
    if patient.max() + 1 == len(table):
        message = tr('No two rows share a value of "{name}", so there are no rows to combine.')
        raise InputError(message.format(name=name))
    summaries = {table.column(one).name: how for one, how in combining.summaries.items()}
    combining = structs.replace(combining, patient=name, summaries=summaries)
    if combining.file_order:
        return structs.replace(combining, order=None, visits=())
    if combining.order is None:
        column = find_order(table, patient, {name, *outcomes})
    else:
        column = table.column(combining.order)
    if column is None:
        raise InputError(
            tr(
                "No one column shows the order of a patient's rows. Name the visit or date column "
                "(on the command line, --order-by), or take the file's order (--file-order)."
            )
        )
    before, after = _successive(patient)
    if not np.any(np.abs(column.values[after] - column.values[before]) > 0):
        message = tr('"{name}" cannot order the visits: it never differs within a patient.')
        raise InputError(message.format(name=column.name))
    visits = _named_visits(column, patient, combining.visits)
    return structs.replace(combining, order=column.name, visits=visits)


def _named_visits(column: Column, patient: Ints, given: tuple[str, ...]) -> tuple[str, ...]:
    if not column.has_levels:
        if given:
            message = tr('"{name}" holds numbers or dates, which have an order of their own.')
            raise InputError(message.format(name=column.name))
        return ()
    if column.kind == "text" or len(column.levels) > MAX_VISIT_NAMES:
        message = tr('"{name}" cannot order the visits: it has too many different texts.')
        raise InputError(message.format(name=column.name))
    found = [find_level(column.levels, column.rules, one) for one in given]
    names = tuple(column.levels[at] for at in found if at is not None)
    names = names if given else visit_names(column, patient) or ()
    if sorted(names) != sorted(column.levels) or None in found:
        message = tr(
            'Put the visits of "{name}" in order, each once (on the command line, --visits): '
            "{values}."
        )
        raise InputError(message.format(name=column.name, values=listed(column.levels, 20)))
    return names


def _successive(patient: Ints) -> tuple[Ints, Ints]:
    """Each row that has a later one of the same patient in the file, and that next row."""
    rows = np.argsort(patient, kind="stable")
    same = patient[rows[1:]] == patient[rows[:-1]]
    return rows[:-1][same], rows[1:][same]


def visit_names(column: Column, patient: Ints) -> tuple[str, ...] | None:
    """In the order of their names, as V1 to V12, or else in the one that every patient follows.

    The alphabet is no guide: it puts day_30 before enrolment.
    """
    if column.naming.order:
        return column.naming.order
    before, after = (column.values[rows] for rows in _successive(patient))
    moves = np.abs(after - before) > 0
    precedes = np.zeros((len(column.levels),) * 2, bool)
    precedes[before[moves].astype(np.intp), after[moves].astype(np.intp)] = True
    names, left = (
        [],
        list(dict.fromkeys(column.values[~np.isnan(column.values)].astype(int).tolist())),
    )
    while left:
        earliest = next((level for level in left if not precedes[left, level].any()), None)
        if earliest is None:
            return None
        left.remove(earliest)
        names.append(column.levels[earliest])
    return tuple(names)


def find_order(table: Table, patient: Ints, unusable: Collection[str | None]) -> Column | None:
    """A column that every row has, and that moves on from visit to visit.

    Where several do and they disagree about the first visit, the user has to say.
    """
    before, after = (rows[:_SAMPLE_ROWS] for rows in _successive(patient))
    found = []
    for column in examined([one for one in table.columns if one.name not in unusable]):
        values = column.values
        if column.kind == "text" or column.doubt or np.isnan(values).mean() > 1 - _NEARLY_ALL:
            continue
        if column.has_levels:
            names = visit_names(column, patient) if len(column.levels) <= MAX_VISIT_NAMES else None
            values = _places(column, names or ())
        steps = values[after] - values[before]
        # Dates and counted visits say their order in a shuffled file too. Anything else might be
        # a measurement, unless it keeps step with the file.
        speaks = column.kind == "date" or _counts_visits(values, patient)
        moves = np.abs(steps) > 0 if speaks else steps > 0
        if len(steps) and moves.mean() >= (0.5 if speaks else _NEARLY_ALL):
            firsts = Visits(patient, values, np.lexsort((values, patient))).first(~np.isnan(values))
            found.append((not speaks, len(distinct(values)) == len(values), column, firsts))
    # A row number only repeats the order of the file, which may be anything.
    found = [one for one in found if one[2].kind == "date" or not one[1]]
    if not found:
        return None
    *_, best, firsts = min(found, key=lambda one: one[0])
    return best if all(np.mean(one[3] == firsts) >= _NEARLY_ALL for one in found) else None


def _counts_visits(values: Floats, patient: Ints) -> bool:
    """Whether nearly all patients start at one value and, as with 1, 2, 3, never repeat one."""
    rows = np.lexsort((values, patient))
    starts = np.diff(patient[rows], prepend=-1) != 0
    repeats = (np.diff(values[rows], prepend=np.nan) == 0) & ~starts
    alike = np.mean(values[rows[starts]] == np.fmin.reduce(values))
    return bool(alike >= _NEARLY_ALL and repeats.mean() <= 1 - _NEARLY_ALL)
