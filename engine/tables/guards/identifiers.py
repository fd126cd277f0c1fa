"""Columns that say who a row is about, and nothing about how they are."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..cells import RawColumn
from ..offers import holds_readings
from ..table import Column
from ..values import distinct, is_whole
from .headings import Hint, hint

DOZENS = 24
_FEW_ROWS = 12  # for each value, on average
_HEAD = 200  # rows
_SERIAL = re.compile(r"(\D{0,12})(\d{2,})")


@dataclass(frozen=True)
class Identifier:
    reason: str
    serial: bool = False  # the values were handed out one after another


def names_a_patient(name: str) -> bool:
    return hint(name) == "patient"


def could_be_labels(column: Column) -> bool:
    """Whether the values are texts or whole numbers, as every identifier is."""
    head = column.values[:_HEAD]
    return column.has_levels or is_whole(column, head[~np.isnan(head)])


def find_identifier(
    column: Column, raw: RawColumn, position: int, by_values: bool
) -> Identifier | None:
    """`by_values` is off for a table so small that serial numbers look like a measurement."""
    if not could_be_labels(column):
        return None
    found = None
    if by_values:
        found = _labels(column, position) if column.has_levels else _numbers(column, raw, position)
    elif not column.has_levels and _are_long(distinct(column.values)):
        found = Identifier(tr("An identifier: long whole numbers, all of one length."))
    if not found and (hinted := hint(column.name) or hint(raw.description)):
        return _hinted(column, hinted, position)
    return found


def _variety(column: Column) -> tuple[int, int]:
    """The number of distinct values, and of rows that have one."""
    count = len(column.levels) if column.has_levels else len(distinct(column.values))
    return count, int(np.count_nonzero(~np.isnan(column.values)))


def _labels(column: Column, position: int) -> Identifier | None:
    count, filled = _variety(column)
    if count < 15 or holds_readings(column):
        return None
    if filled <= (50 if position <= 1 else _FEW_ROWS) * count and serial_numbers(column):
        return Identifier(tr("An identifier: serial codes."), serial=True)
    if column.kind == "text":
        return Identifier(tr("Free text, or labels that few rows share, such as names."))
    # A diagnosis or a country has many rare values too, but most of its rows hold a common one.
    if count >= DOZENS and _share_in_rare_values(column.values) > 0.6:
        return Identifier(tr("Dozens of labels that few rows share, such as names."))
    return None


def _share_in_rare_values(values: Floats) -> float:
    sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1]
    return float(sizes[sizes <= _FEW_ROWS].sum() / sizes.sum())


def serial_numbers(column: Column) -> bool:
    """Whether the labels are one prefix with a number, such as P001 and P002."""
    codes = [_SERIAL.fullmatch(level) for level in column.levels[:_HEAD]]
    if all(level.isdecimal() for level in column.levels[:_HEAD]):
        # Diagnoses such as 01882 lie far apart, and some are common.
        steps = np.diff(sorted(float(level) for level in column.levels[:_HEAD]))
        return (
            bool(len(steps) and np.median(steps) <= 2) or _share_in_rare_values(column.values) > 0.9
        )
    return all(codes) and len({code[1] for code in codes if code}) == 1


def _numbers(column: Column, raw: RawColumn, position: int) -> Identifier | None:
    head = column.values[:_HEAD]
    head = head[~np.isnan(head)]
    # Most columns are cleared by their first rows: short numbers that tie.
    if position > 2 and not raw.padded and len(distinct(head)) < len(head) and head.min() < 1e5:
        return None
    values = column.values[~np.isnan(column.values)]
    found = distinct(values)
    if len(found) < 15 or found[0] < 0:
        return None
    nearly_all_different = len(found) >= 0.8 * len(values)
    if raw.padded and _share_in_rare_values(values) > 0.9:
        return Identifier(tr("An identifier: long numbers with leading zeros."))
    if len(found) == len(values) and _run_on(found, values, position):
        reason = tr("An identifier: whole numbers that run on and never repeat.")
        return Identifier(reason, serial=True)
    if len(values) <= 20 * len(found) and (_are_long(found) or _have_six_digits(found)):
        return Identifier(tr("An identifier: long whole numbers, all of one length."))
    # Numbers that were handed out come in runs. Large measurements are spread more evenly.
    gaps = np.diff(np.log1p(found))  # or a skewed one, such as a viral load, would seem to
    in_runs = (10 if position == 0 else 30) * np.median(gaps) < gaps.mean()
    in_runs = in_runs and not _is_rounded(found)
    if nearly_all_different and in_runs and np.quantile(found, 0.5 * (position == 0)) >= 1e5:
        return Identifier(tr("An identifier: long whole numbers that seldom repeat."))
    steps = np.diff(values)
    in_blocks = found[0] <= 1 and np.all((steps == 0) | (steps == 1))
    if position == 0 and in_blocks and len(values) <= 20 * len(found):
        return Identifier(tr("An identifier: it numbers blocks of rows in turn."), serial=True)
    return None


def _run_on(found: Floats, values: Floats, position: int) -> bool:
    """Measurements that are packed this closely would sometimes tie. Serial numbers never do."""
    neighbours = np.count_nonzero(np.diff(found) == 1)
    rising = position == 0 and np.array_equal(found, values) and np.median(np.diff(found)) <= 10
    return bool(neighbours >= 25 or (rising and len(found) >= 30))


def _are_long(found: Floats) -> bool:
    """Seven digits or more and of one length. A cell count that is as large is rounded."""
    if len(found) < 5 or _is_rounded(found):
        return False
    digits = np.log10(found.clip(1)).astype(int) + 1
    # A spreadsheet drops the leading zero of one number in ten, and a few are mistyped.
    return bool(np.median(digits) >= 7 and np.mean(digits == np.median(digits)) >= 0.8)


def _have_six_digits(found: Floats) -> bool:
    """Unlike a platelet count or a cost, which has a hump or goes in steps."""
    if found[0] < 1e5 or found[-1] >= 1e6 or _is_rounded(found):
        return False
    in_steps = np.gcd.reduce(np.diff(found).astype(np.int64)) > 1
    return bool(found[-1] < 1.2 * found[0] or (is_flat(found) and not in_steps))


def _is_rounded(found: Floats) -> bool:
    return bool(np.mean(found % 10 == 0) >= 0.5)


def is_flat(found: Floats) -> bool:
    """Whether distinct values, in order, are spread evenly, with neither a tail nor a hump."""
    places = (found - found[0]) / (found[-1] - found[0])
    distance = np.abs(places - np.linspace(0, 1, len(found))).max()
    hump = np.mean(np.abs(places - 0.5) < 0.25) - 0.5
    return bool(max(distance / 1.8, hump / 1.4) < 1 / np.sqrt(len(found)))


def _hinted(column: Column, hinted: Hint, position: int) -> Identifier | None:
    """A heading settles it only where the values could be an identifier's."""
    count, filled = _variety(column)
    if not filled or (count <= 2 and filled > 2 * count):
        return None  # "patient" as yes and no
    if hinted == "counter":
        counts = np.all(np.diff(column.values) == 1) or count == filled >= DOZENS
        reason = tr("An identifier: it only numbers the rows.")
        return Identifier(reason, serial=True) if counts else None
    if hinted == "name":
        personal = column.has_levels or np.nanmedian(column.values) > 1e5
        return Identifier(tr("A name or contact details.")) if personal else None
    # A few values that many rows share are codes, as in admission_type_id.
    coded = position == 0 or column.has_levels or np.nanmedian(column.values) >= 1000
    many = count >= 0.9 * filled or (coded and count >= 20 and filled <= 20 * count)
    return Identifier(tr("An identifier."), serial=True) if hinted == "patient" or many else None
