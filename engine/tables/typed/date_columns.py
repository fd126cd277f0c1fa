"""Columns of dates."""

import re
from contextlib import suppress

import numpy as np
from msgspec import structs

from ...arrays import Bools, Floats
from ...language import tr
from ..cells import RawColumn
from ..marks import NO_VALUE
from ..numbers import number_text
from ..table import CellRules, Column
from ..values import name_words
from .dates import Date, parse_date
from .habits import Habits
from .remarks import Remarks, Typed
from .texts import Texts, seldom_parses

_SPREADSHEET_EPOCH = 25_569  # the number that a spreadsheet holds for 1 January 1970
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896  # of the years 1 and 9999
_DATE_NAME = re.compile(
    r"\b(?:dob|dod|doa|dt|fecha)\b|(?<!candi)(?:date|datum|日期)\b|^(?:admitted|admission"
    r"|discharged?|born|enrolled|randomi[sz]ed|diagnosed|onset|visit|seen)(?: on| at)?$"
)
_ISO_LINES = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?\n)*+", re.ASCII)


def holds_numbered_dates(raw: RawColumn) -> bool:
    """Whether a column that is named as a date holds 20240331, or a spreadsheet's 45382."""
    if raw.numbers is None or not _DATE_NAME.search(" ".join(name_words(raw.name))):
        return False
    numbers = raw.numbers[~np.isnan(raw.numbers)]
    return bool(len(numbers) and np.mean(np.isnan(_numbered_dates(numbers))) < 0.05)


def as_dates(raw: RawColumn, rules: CellRules, habits: Habits, insist: bool) -> Typed | None:
    """The column as dates. Unless the caller insists, None if that is not what it holds."""
    if not insist and seldom_parses(raw, parse_date):
        return None
    texts = Texts(raw, rules, NO_VALUE, habits.progress)
    day_first, month_first = _both_readings(texts)
    dated = ~(np.isnan(day_first) & np.isnan(month_first))
    others = texts.counts[~dated & ~texts.missing].sum() + raw.number_count()
    if not insist and texts.counts[dated].sum() <= 2 * others:
        return None
    remarks = texts.remarks()
    order, doubt = _order(day_first, month_first, habits), ""
    if order is None:
        unclear = np.abs(day_first - month_first) > 0
        order, doubt = rules.day_first, _doubt(texts, unclear, habits, remarks)
    wanted, other = (day_first, month_first) if order else (month_first, day_first)
    numbers = raw.numbers
    if numbers is not None and raw.kind != "date":
        numbers = _numbered_dates(numbers)
        remarks.rows(tr("Numbers such as 45382 or 20240331 were read as dates"), ~np.isnan(numbers))
    values = raw.spread(np.where(np.isnan(wanted), other, wanted), numbers)
    values = np.where((values >= _FIRST_DAY) & (values <= _LAST_DAY), values, np.nan)
    unreadable = np.isnan(values) & ~raw.blank() & ~raw.holding(texts.missing)
    remarks.rows(tr("Cells that are no date were read as missing"), unreadable)
    codes = [date.value(order) for code in rules.missing_codes if (date := parse_date(code))]
    coded = np.isin(values, codes)
    texts.remark_coded(remarks, coded)
    values[coded] = np.nan
    rules = structs.replace(rules, day_first=order)
    column = Column(raw.name, "date", values, rules=rules, doubt=doubt)
    return Typed(column, remarks, int(unreadable.sum()))


def _both_readings(texts: Texts) -> tuple[Floats, Floats]:
    """Each text's date if the day comes first, and if the month does."""
    readings = np.full((2, len(texts.clean)), np.nan)
    positions = np.flatnonzero(~texts.missing)
    cells = [texts.clean[position] for position in positions.tolist()]
    # Times seldom repeat, so there may be millions, and programs write them in one way.
    if _ISO_LINES.fullmatch("\n".join([*cells, ""])):
        with suppress(ValueError):
            readings[:, positions] = np.array(cells, "datetime64[ms]").astype(float) / 86_400_000
            return readings[0], readings[1]
    dates = [date or Date(np.nan, np.nan) for date in texts.each(parse_date, cells)]
    readings[:, positions] = np.array(dates).T
    return readings[0], readings[1]


def _order(day_first: Floats, month_first: Floats, habits: Habits) -> bool | None:
    """Whether the day comes first. The column's cells decide, else the rest of the file's."""
    only_day = bool(np.any(np.isnan(month_first) & ~np.isnan(day_first)))
    only_month = bool(np.any(np.isnan(day_first) & ~np.isnan(month_first)))
    if only_day != only_month:
        return only_day
    return None if only_day else habits.day_first


def _doubt(texts: Texts, unclear: Bools, habits: Habits, remarks: Remarks) -> str:
    if not unclear.any():
        return ""
    remarks.texts(tr("Dates such as 01/02/2024 could be read in two ways"), texts.raw, unclear)
    doubt = tr(
        'In "{name}", {text} could have the day or the month first, and nothing settles which. '
        "Write dates with the year first, as in 2024-03-31."
    )
    if not habits.typed_in:
        doubt += " " + tr("Or choose the order (--date-order on the command line).")
    return doubt.format(name=texts.raw.name, text=texts.clean[unclear.argmax()])


def _numbered_dates(numbers: Floats) -> Floats:
    serial = (numbers > 3000) & (numbers < 80_000)  # smaller ones are years or codes
    packed = np.where((numbers > 19e6) & (numbers < 21e6), np.floor(numbers), 0)
    found, positions = np.unique(packed, return_inverse=True)
    dates = (parse_date(number_text(number)) for number in found.tolist())
    days = np.array([date.day_first if date else np.nan for date in dates])
    return np.where(serial, numbers - _SPREADSHEET_EPOCH, days[positions])
