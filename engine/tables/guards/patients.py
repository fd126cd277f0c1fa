"""Finding the column that names the patient: many values, a few rows each, and rows alike."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..table import Column, Table
from ..values import distinct
from .agreement import examined
from .headings import hint
from .identifiers import DOZENS, Identifier, could_be_labels, is_flat

_LEAST_PATIENTS = 10
_MOST_ROWS = 100  # of a patient, on average
_HEAD = 5_000  # rows, which are enough to tell a measurement from a label
_MOST_PAIRS = 2_000
_CONSTANT = 0.95  # of the way from chance agreement to full agreement
_CLOSE = 0.5  # the same, for the distance between two values of a measurement


def patient_numbers(table: Table, column: Column) -> Floats:
    """[row]: the column's values, carried down if they are only on each patient's first row."""
    values = column.values
    blank = np.isnan(values)
    if blank[0] or blank.mean() < 0.1:
        return values
    written = values[~blank]
    if len(distinct(written)) < 0.9 * len(written):
        return values
    starts = np.flatnonzero(~blank)
    carried: Floats = values[starts[np.cumsum(~blank) - 1]]
    sizes = np.diff(starts, append=len(values))
    # IDs that are merely missing leave gaps in the numbering, and are followed by strangers.
    unbroken = not column.has_levels and np.mean(np.diff(written) == 1) > 0.95
    others = [other for other in examined(table.columns) if other is not column]
    if unbroken or np.mean(sizes > 1) > 0.9 or _likeness(carried, others)[0]:
        return carried
    together = sum(np.array_equal(np.isnan(other.values), blank) for other in others)
    return carried if together else values


def find_patient_column(
    table: Table, candidates: Sequence[Column], identifiers: Mapping[str, Identifier]
) -> str | None:
    """The candidate whose rows are most alike. Headings rank those that the rows cannot."""
    ranks = {}
    for column in filter(could_be_labels, examined(candidates)):
        identifier = identifiers.get(column.name)
        if not identifier and not _could_be_handed_out(column, table):
            continue
        values = patient_numbers(table, column)
        count, filled = len(distinct(values)), int(np.count_nonzero(~np.isnan(values)))
        hinted = hint(column.name)
        if count == filled:
            continue
        named = bool(identifier) and hinted == "patient"
        if not named and (count < _LEAST_PATIENTS or filled > _MOST_ROWS * count):
            continue
        others = [other for other in examined(table.columns) if other is not column]
        alike, constant = _likeness(values, others)
        if identifier:
            plausible = alike or named or identifier.serial or not column.has_levels
            plausible = plausible or hinted == "record" or _in_blocks(values)
        else:
            # It would be lost as a predictor, so it takes more: a drug also decides its class.
            plausible = constant > column.has_levels or (alike and _in_blocks(values))
            plausible = plausible or (column.has_levels and count >= DOZENS and _in_blocks(values))
        if plausible and (identifier or filled >= 1.2 * count):
            # Of a patient's number and an admission's, the patient's has fewer values.
            ranks[column.name] = (named, bool(alike), bool(constant), bool(identifier), -count)
    return max(ranks, key=ranks.__getitem__, default=None)


def _could_be_handed_out(column: Column, table: Table) -> bool:
    """Unlike an age or a birth weight, which also stay the same from one visit to the next."""
    head = column.values[:_HEAD]
    head = head[~np.isnan(head)]
    found = distinct(head)
    if len(found) < _LEAST_PATIENTS or len(head) > _MOST_ROWS * len(found):
        return False
    if column.has_levels:
        return len(head) <= _MOST_ROWS / 2 * len(found) or _in_blocks(column.values)
    if found[0] < 0:
        return False
    gaps = np.diff(found)
    consecutive = np.mean(gaps == gaps.min()) > 0.9
    # Numbers are handed out in runs, or drawn evenly. A measurement has a hump or a tail.
    even = consecutive or is_flat(found)
    from_start = found[0] % 100 <= 1 or found[0] == gaps.min()
    if (column is table.columns[0] and consecutive) or (from_start and even):
        return bool(gaps.min() == 1 or len(found) >= DOZENS)
    in_runs = np.median(gaps) * 5 < gaps.mean() and found[0] >= 100
    many = len(found) >= DOZENS or column is table.columns[0]
    return bool(many and found[-1] >= 300 and np.mean(found % 10 == 0) < 0.5 and (even or in_runs))


def _in_blocks(values: Floats) -> bool:
    """Whether each value's rows come together, and not because the table is sorted on it."""
    known = values[~np.isnan(values)]
    starts = known[np.diff(known, prepend=np.nan) != 0]
    sizes = np.diff(np.flatnonzero(np.diff(known, prepend=np.nan, append=np.nan) != 0))
    together = len(starts) <= 1.05 * len(distinct(starts)) and len(known) >= 1.5 * len(starts)
    in_order = np.all(np.diff(starts) > 0) or np.all(np.diff(starts) < 0)
    return bool(together and (not in_order or sizes.var() < sizes.mean() / 2))


def _likeness(values: Floats, others: Sequence[Column]) -> tuple[int, int]:
    """Among rows that share a value: how many other columns are alike, and how many constant."""
    rng = np.random.default_rng(0)
    order = rng.permutation(len(values))
    order = order[values[order].argsort()]
    # One value proves nothing: 0 days in hospital is shared by all who had no event.
    found_values, sizes = np.unique(values, return_counts=True, equal_nan=False)
    order = order[values[order] != found_values[sizes.argmax()]]
    same = np.flatnonzero(np.diff(values[order]) == 0)
    same = rng.permutation(same)[:_MOST_PAIRS]
    # Strangers are taken from the next value up, so that a mere correlation counts for nothing.
    ordered = values[order]
    strangers = order[ordered.searchsorted(ordered[same], "right").clip(max=len(order) - 1)]
    pairs, anyone = (order[same], order[same + 1]), rng.integers(len(values), size=len(same))
    count = len(distinct(values))
    found = [
        share
        for one in others
        if (share := likeness(one, *pairs, strangers)) >= _CLOSE
        and not _restates(one, count, pairs[0], strangers, anyone)
    ]
    return len(found), sum(share >= _CONSTANT for share in found)


def _restates(column: Column, count: int, rows: Ints, next_up: Ints, anyone: Ints) -> bool:
    """Whether it follows from another column's `count` values, as a band does from an age."""
    own = column.values[rows]
    steps = np.abs(column.values[np.array([next_up, anyone])] - own)
    near, far = np.nansum(np.sign(steps) if column.has_levels else steps, axis=1)
    return bool(near < far / 2 or (count < DOZENS and len(column.levels) == count))


def likeness(column: Column, rows: Ints, partners: Ints, strangers: Ints) -> float:
    """1 if rows equal their partners, and 0 if they are not clearly closer than to strangers."""
    own, near, far = (column.values[each] for each in (rows, partners, strangers))
    known: Bools = ~np.isnan(own + near + far)
    to_partner, to_stranger = np.abs(own - near)[known], np.abs(own - far)[known]
    if column.has_levels:
        to_partner, to_stranger = np.sign(to_partner), np.sign(to_stranger)
    closer, further = (to_partner < to_stranger).sum(), (to_partner > to_stranger).sum()
    if closer - further <= 4 * np.sqrt(closer + further):
        return 0.0
    return float(1 - to_partner.sum() / to_stranger.sum())
