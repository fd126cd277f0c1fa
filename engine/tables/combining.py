"""One row a patient, in which no predictor knows of anything after the outcome."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..language import tr
from ..study import VisitSummary
from .formulas.tree import made_from
from .marks import UNKNOWN, cell_key
from .new_columns import worked_out
from .table import Column, Table, value_text
from .transform import Transform
from .values import distinct, find_level
from .visits import Visits


def combined(table: Table, transform: Transform, visits: Visits) -> Table:
    """`table` has a row for each visit, with its new columns."""
    combining, when = transform.combining, visits.when
    assert combining is not None
    columns = by_visit(table, transform, visits)
    outcome = columns.get(transform.outcome or "")
    event = np.zeros(len(table), bool)
    own: dict[str, Floats] = {}
    if outcome is not None:
        # Of many classes none is the event, so the first that is recorded is the outcome.
        event = _holding(outcome, transform.events) if transform.events else _recorded(outcome)
        deciding = _deciding_rows(outcome, event, visits)
        own[outcome.name] = _at(outcome.values, deciding)
        if time := columns.get(transform.time or ""):
            own[time.name] = _follow_up(time.values, deciding, event, visits)
    # A visit counts as earlier than an event only if both have a place.
    ends = np.full(visits.patients, np.inf)
    np.minimum.at(ends, visits.patient[event], np.nan_to_num(when[event], nan=-np.inf))
    earlier = when < ends[visits.patient]
    for name, how in combining.summaries.items():
        if name in columns and name not in own:
            own[name] = _summary(columns[name], how, earlier, visits)

    first = when == _at(when, visits.first(~np.isnan(when)))[visits.patient]
    starts = visits.first(first)
    spread_out = np.count_nonzero(first) > np.count_nonzero(starts >= 0)

    def at_first_visit(column: Column) -> Floats:
        if column.name == combining.patient:
            return _at(column.values, visits.first(~np.isnan(column.values)))
        rows = visits.first(first & ~np.isnan(column.values)) if spread_out else starts
        return _at(column.values, rows)

    patients = [
        replace(one, values=own[name] if name in own else at_first_visit(one))
        for name, one in columns.items()
    ]
    # From the combined row, as the case form does it.
    again = worked_out((one for one in transform.derived if one.name not in own), patients)
    named = (new.with_naming(old.naming) for new, old in zip(again, patients, strict=True))
    notes = table.notes + _notes(transform, visits)
    return replace(table, columns=tuple(named), notes=notes, visit_rows=len(table))


def by_visit(table: Table, transform: Transform, visits: Visits) -> dict[str, Column]:
    """The columns, in which a new outcome or time has used what is written once, on an earlier row.

    The date of enrolment is, and a later date of death is counted from it.
    """
    columns = {column.name: column for column in table.columns}
    wanted = {transform.outcome or "", transform.time or ""} & transform.new_names
    steps = wanted | made_from(transform.derived, wanted)
    sources = [
        _carried_on(columns[name], visits) for name in transform.sources(wanted) & set(columns)
    ]
    for one in worked_out((one for one in transform.derived if one.name in steps), sources):
        if one.name in wanted:
            columns[one.name] = one.with_naming(columns[one.name].naming)
    return columns


def _carried_on(column: Column, visits: Visits) -> Column:
    values, known = column.values, ~np.isnan(column.values)
    rows = visits.first(known)[visits.patient]
    once = _at(values, rows)
    if np.any(known & (values != once)):
        return column
    return replace(column, values=np.where(visits.when > _at(visits.when, rows), once, values))


def _at(values: Floats, rows: Ints) -> Floats:
    return np.where(rows < 0, np.nan, values[rows])


def _holding(column: Column, wanted: Sequence[str]) -> Bools:
    values = distinct(column.values)
    texts = [value_text(column.kind, value + 0.0, column.levels) for value in values.tolist()]
    found = (find_level(texts, column.rules, one) for one in wanted)
    return np.isin(column.values, values[[at for at in found if at is not None]])


def _recorded(outcome: Column) -> Bools:
    unknown = [at for at, level in enumerate(outcome.levels) if cell_key(level) in UNKNOWN]
    return ~np.isnan(outcome.values) & ~np.isin(outcome.values, unknown)


def _deciding_rows(outcome: Column, event: Bools, visits: Visits) -> Ints:
    """[patient]: the first event, or else the last word on the outcome; -1 if there is none."""
    first_event, recorded = visits.first(event), _recorded(outcome)
    return np.where(first_event >= 0, first_event, visits.first(recorded, backwards=True))


def _follow_up(times: Floats, deciding: Ints, event: Bools, visits: Visits) -> Floats:
    """[patient]: the time on the row that gives the outcome, or else the only one, or the last."""
    lowest, highest = (_extreme(each, times, visits) for each in (np.fmin, np.fmax))
    fallback = np.where((lowest == highest) | ~event[deciding], highest, np.nan)
    own = _at(times, deciding)
    return np.where(np.isnan(own), fallback, own)


def _extreme(pick: np.ufunc, values: Floats, visits: Visits) -> Floats:
    starts = np.flatnonzero(np.diff(visits.patient[visits.rows], prepend=-1))
    return np.asarray(pick.reduceat(values[visits.rows], starts))


def _summary(column: Column, how: VisitSummary, earlier: Bools, visits: Visits) -> Floats:
    used = earlier & ~np.isnan(column.values)
    if how == "last":
        return _at(column.values, visits.first(used, backwards=True))
    if column.has_levels:
        message = tr('"{name}" holds categories, so it can only come from the first or last visit.')
        raise InputError(message.format(name=column.name))
    if how == "mean":
        counts = np.bincount(visits.patient[used], minlength=visits.patients)
        sums = np.bincount(visits.patient[used], column.values[used], visits.patients)
        return np.asarray(sums / np.where(counts, counts, np.nan))
    values = np.where(used, column.values, np.nan)
    return _extreme(np.fmin if how == "lowest" else np.fmax, values, visits)


def _notes(transform: Transform, visits: Visits) -> tuple[str, ...]:
    combining = transform.combining
    assert combining is not None
    order = tr("the file") if combining.order is None else f'"{combining.order}"'
    if combining.visits:
        order += f" ({' → '.join(combining.visits)})"
    notes = [
        tr(
            '{rows:,} rows were combined into {patients:,} patients by "{name}", in the order of '
            "{order}. Row numbers now refer to patients."
        ).format(
            rows=len(visits.when), patients=visits.patients, name=combining.patient, order=order
        )
    ]
    if unplaced := int(np.count_nonzero(np.isnan(visits.when))):
        note = tr('Rows with no place in "{name}", used only for the outcome: {count:,}.')
        notes.append(note.format(name=combining.order, count=unplaced))
    return tuple(notes)
