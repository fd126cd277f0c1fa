"""Columns of numbers and of dates."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from msgspec import structs

from ..arrays import Bools, Floats
from ..errors import InputError
from ..language import tr
from .cells import RawColumn
from .dates import SPREADSHEET_EPOCH, parse_date
from .habits import Habits, spaced_sample
from .marks import cell_key, is_error, is_no_value, is_unknown, is_missing
from .numbers import Number, clean, is_plain, number_text, parse_number, proven_mark
from .remarks import Remarks, Typed
from .table import CellRules, Column, Mark, level_key
from .values import distinct

Parsed = TypeVar("Parsed")

_MEASURED = 10  # distinct values from which numbers are a measurement rather than codes
_STRAY_SHARE = 0.05
_CODE = re.compile(r"[^\W\d_]+[-_ ]?\d[\w.-]*|\d+[^\W\d_]\w*|\d{16,}|\d+(?:,\d\d?){2,}")
_INFINITE = re.compile(r"[+-]?(?:inf|infinity|∞)")
_TRUTH = {"true": Number(1, 1), "false": Number(0, 0)}
_DATE_RANGE = (-719_162, 2_932_896)  # the years 1 to 9999


class _Texts:
    """A column's distinct texts, sorted into those that are missing and those that are not."""

    def __init__(self, raw: RawColumn, rules: CellRules) -> None:
        self.raw = raw
        self.clean = [clean(text) for text in raw.texts]
        self.keys = [level_key(text) for text in self.clean]
        self.counts = raw.text_counts()
        codes = {cell_key(code) for code in rules.missing_codes}
        self.coded = np.array([key in codes for key in self.keys], bool)
        self.marked = np.array([is_no_value(key) for key in self.keys], bool)
        self.missing = self.coded | self.marked

    def parse(self, parser: Callable[[str], Parsed | None]) -> list[Parsed | None]:
        pairs = zip(self.clean, self.missing.tolist(), strict=True)
        return [None if missing else parser(text) for text, missing in pairs]

    def strays(self, parsed: Sequence[object]) -> Bools:
        return np.array([one is None for one in parsed], bool) & ~self.missing

    def remarks(self) -> Remarks:
        remarks = Remarks()
        errors = np.array([is_error(key) for key in self.keys], bool)
        marks = self.marked & ~errors & np.array([bool(key) for key in self.keys], bool)
        remark_missing(remarks, self.raw, marks, errors)
        return remarks


def remark_missing(remarks: Remarks, raw: RawColumn, marks: Bools, errors: Bools) -> None:
    remarks.texts(tr("Marks such as NA or ? were read as missing"), raw, marks)
    remarks.texts(tr("Spreadsheet errors such as #DIV/0! were read as missing"), raw, errors)


def _out_of_the_question(raw: RawColumn, parser: Callable[[str], object]) -> bool:
    """Spares a column of a million names from being parsed."""
    if len(raw.texts) < 200 or raw.numbers is not None:
        return False
    sample = spaced_sample(raw.texts, 100)
    return 4 * sum(parser(clean(text)) is not None for text in sample) < len(sample)


def as_numbers(raw: RawColumn, rules: CellRules, habits: Habits, insist: bool) -> Typed | None:
    """The column as numbers. Unless the caller insists, None if that is not what it holds."""
    if not raw.texts:
        values = raw.spread(np.zeros(0), raw.numbers)
        rules = CellRules(raw.decimal or habits.decimal or ".", rules.missing_codes)
        return _number_column(raw, values, rules, habits, Remarks())
    if not insist and _out_of_the_question(raw, parse_number):
        return None
    texts = _Texts(raw, rules)
    parsed = texts.parse(_parse_leniently if insist else _parse_strictly)
    unit = _keep_one_unit(parsed, texts, habits, insist)
    if habits.chosen:
        fitting = (None, habits.decimal)
        parsed = [one if one and one.proves in fitting else None for one in parsed]
    if not insist and not _holds_numbers(texts, parsed):
        return None
    remarks = texts.remarks()
    decimal = _decimal_mark(texts, parsed, habits, remarks)
    _remark_spellings(texts, parsed, decimal, remarks)
    by_text = np.array([one.value(decimal) if one else np.nan for one in parsed])
    rules = CellRules(decimal, rules.missing_codes, unit=unit)
    unreadable = int(texts.counts[texts.strays(parsed)].sum())
    coded = np.append(texts.coded, False)[raw.codes]
    typed = _number_column(raw, raw.spread(by_text, raw.numbers), rules, habits, remarks, coded)
    return Typed(typed.column, remarks, unreadable)


def _parse_strictly(text: str) -> Number | None:
    return Number(np.inf, np.inf) if _INFINITE.fullmatch(text.lower()) else parse_number(text)


def _parse_leniently(text: str) -> Number | None:
    return _TRUTH.get(text.lower()) or _parse_strictly(text)


def _keep_one_unit(parsed: list[Number | None], texts: _Texts, habits: Habits, insist: bool) -> str:
    """The column's unit. Cells in any other are struck out: 150 lb is not 150 kg, nor 4a 4."""
    units = Counter(one.unit for one in parsed if one and one.unit)
    if not units:
        return ""
    unit, spellings = units.most_common(1)[0]
    bare = sum(1 for one in parsed if one and not one.unit) + _plain_count(texts.raw)
    common = spellings >= max(bare, _MEASURED / 2) or (insist and not habits.typed_in and not bare)
    spaced = any(" " in text for text, one in zip(texts.clean, parsed, strict=True) if one)
    accepted = not unit.isalpha() or common or (spaced and bare >= _MEASURED)
    if len(units) > 1 and units.total() - spellings > _STRAY_SHARE * spellings:
        accepted = False
    if habits.training and habits.training.unit in units:
        unit, accepted = habits.training.unit, True
    unit = unit if accepted else ""
    parsed[:] = [one if one and one.unit in ("", unit) else None for one in parsed]
    return unit


def _plain_count(raw: RawColumn) -> int:
    return 0 if raw.numbers is None else np.count_nonzero(~np.isnan(raw.numbers))


def _holds_numbers(texts: _Texts, parsed: Sequence[Number | None]) -> bool:
    raw = texts.raw
    exact = np.array(
        [bool(one and not one.limit and np.isfinite(one.value("."))) for one in parsed]
    )
    strays = texts.strays(parsed)
    limits = sum(1 for one in parsed if one and one.limit)
    count = int(texts.counts[exact].sum()) + _plain_count(raw)
    if not count:
        return all(is_missing(key) for key in texts.keys)
    if not limits and not strays.any():
        return True
    plain = 0 if raw.numbers is None else len(distinct(raw.numbers[:100_000]))
    variety = plain + int(exact.sum())
    if limits > variety or (limits == variety and count > variety):
        return False  # bands, such as <50 and >=50
    words = [text for text, stray in zip(texts.clean, strays, strict=True) if stray]
    stray_count = int(texts.counts[strays].sum())
    codes = sum(bool(_CODE.fullmatch(word)) for word in words)
    if variety < _MEASURED and variety < 0.8 * count:
        return not codes and stray_count <= _STRAY_SHARE * count  # 4a is a stage, like 4
    if codes >= 3 and 2 * codes > len(words):
        return False  # diagnoses such as 250.1 and V45
    return stray_count <= (count if len(words) <= 5 else 4 * _STRAY_SHARE * count) and (
        count > 2 or not words
    )


def _decimal_mark(
    texts: _Texts, parsed: Sequence[Number | None], habits: Habits, remarks: Remarks
) -> Mark:
    """Ask the column's own cells, then the rest of the file, then custom."""
    own = [texts.raw.decimal, *(one.proves for one in parsed if one)]
    proven = proven_mark(own) if any(own) else habits.decimal
    unclear = [bool(one and one.ambiguous) for one in parsed]
    if habits.chosen or proven or not any(unclear):
        return (habits.decimal if habits.chosen else proven) or "."
    mark: Mark = "," if "," in texts.clean[unclear.index(True)] else "."
    other: Mark = "." if mark == "," else ","
    plain = np.zeros(0) if texts.raw.numbers is None else texts.raw.numbers
    sure = np.abs(np.append(plain, [one.value(".") for one in parsed if one and not one.ambiguous]))
    sure = sure[sure > 0]
    unclear_size = np.median([abs(one.value(mark)) for one in parsed if one and one.ambiguous])
    if len(sure):
        # 1,234 beside 987 is a thousand and more; beside 2 or 1.5 it is not.
        decimal = other if np.median(sure) > np.sqrt(1000) * unclear_size else mark
    elif habits.training and habits.training.decimal == mark:
        decimal = mark
    elif habits.typed_in:
        message = tr('In "{name}", {text} could be read in two ways. Leave out thousands marks.')
        if mark == ",":
            raise InputError(message.format(name=texts.raw.name, text=texts.clean[0]))
        decimal = mark
    elif habits.separator == ";":
        decimal = habits.training.decimal if habits.training and mark == "." else mark
    else:
        decimal = "."
    if (mark, decimal) != (".", ".") or habits.separator == ";":
        sentence = tr(
            "Numbers such as 1{mark}234 are ambiguous here, and were read as {value}. "
            "If that is wrong, set the decimal mark"
        ).format(mark=mark, value="1.234" if decimal == mark else "1234")
        remarks.texts(sentence, texts.raw, unclear)
    return decimal


def _remark_spellings(
    texts: _Texts, parsed: Sequence[Number | None], decimal: Mark, remarks: Remarks
) -> None:
    raw = texts.raw
    pairs = list(zip(texts.clean, parsed, strict=True))
    remarks.texts(
        tr("Limits such as <0.5 or >1000 were read as the limit itself"),
        raw,
        [bool(one and one.limit) for one in parsed],
    )
    remarks.texts(
        tr("Percent signs, currency signs and units were left off, so that 45% is 45"),
        raw,
        [bool(one and one.unit) for one in parsed],
    )
    remarks.texts(
        tr("Thousands separators were left out"),
        raw,
        [bool(one and _has_thousands(text, one.proves or decimal)) for text, one in pairs],
    )
    remarks.texts(
        tr("A comma was read as the decimal mark"),
        raw,
        [bool(one and (one.proves or decimal) == "," and "," in text) for text, one in pairs],
    )
    remarks.texts(tr("Text among numbers was read as missing"), raw, texts.strays(parsed))


def _has_thousands(text: str, decimal: Mark) -> bool:
    return bool(re.search(r"\d[,' ]\d{3}" if decimal == "." else r"\d[.' ]\d{3}", text))


def _number_column(
    raw: RawColumn,
    values: Floats,
    rules: CellRules,
    habits: Habits,
    remarks: Remarks,
    coded: Bools | None = None,
) -> Typed:
    """Blank what is no measurement. The file's own array is shared when nothing changes."""
    infinite = np.isinf(values)
    remarks.rows(tr("Infinite values were read as missing"), infinite)
    blanked = infinite
    if rules.missing_codes:
        codes = [parse_number(clean(code)) for code in rules.missing_codes]
        listed = np.isin(values, [code.value(rules.decimal) for code in codes if code])
        remarks.rows(missing_codes_sentence(), listed if coded is None else listed | coded)
        blanked = blanked | listed
    if raw.labels:
        unknown = [code for code, label in raw.labels.items() if _says_missing(level_key(label))]
        labelled = np.isin(values, [float(code) for code in unknown if is_plain(code)])
        remarks.rows(tr("Codes that the file labels as unknown were read as missing"), labelled)
        blanked = blanked | labelled
    if blanked.any():
        values = np.where(blanked, np.nan, values)
    if habits.training and habits.training.unit != rules.unit:
        _check_unit(raw.name, values, rules.unit, habits.training.unit, habits.typed_in)
    return Typed(Column(raw.name, "number", values, rules=habits.training or rules), remarks)


def missing_codes_sentence() -> str:
    return tr("Your missing codes were read as missing")


def _says_missing(key: str) -> bool:
    return is_missing(key) or is_unknown(key)


def _check_unit(name: str, values: Floats, unit: str, trained: str, typed_in: bool) -> None:
    """Refuse numbers that may be on another scale than the one that the model learnt."""
    known = values[~np.isnan(values)]
    fractions = trained == "%" and not typed_in and np.all(np.abs(known) <= 1) and np.any(known % 1)
    if unit == "%" or (unit and trained) or (not unit and fractions):
        message = tr(
            '"{name}" is written {now} here, but was {then} in training, so the scale may differ. '
            "Write it as in training."
        )
        now, then = (
            tr("with {unit}").format(unit=one) if one else tr("as plain numbers")
            for one in (unit, trained)
        )
        raise InputError(message.format(name=name, now=now, then=then))


def as_dates(raw: RawColumn, rules: CellRules, habits: Habits, insist: bool) -> Typed | None:
    """The column as dates. Unless the caller insists, None if that is not what it holds."""
    if not insist and _out_of_the_question(raw, parse_date):
        return None
    texts = _Texts(raw, rules)
    parsed = texts.parse(parse_date)
    strays = texts.strays(parsed)
    dated = int(texts.counts[~strays & ~texts.missing].sum())
    if not insist and dated <= 2 * (int(texts.counts[strays].sum()) + _plain_count(raw)):
        return None
    remarks = texts.remarks()
    orders = {one.proves for one in parsed if one} - {None}
    proven = bool(orders.copy().pop()) if len(orders) == 1 else None if orders else habits.day_first
    day_first = rules.day_first if proven is None else proven
    if proven is None:
        sentence = tr("Dates such as 01/02/2024 are ambiguous here, and were read as {date}")
        example = tr("1 February") if day_first else tr("2 January")
        unclear = [bool(one and one.ambiguous) for one in parsed]
        remarks.texts(sentence.format(date=example), raw, unclear)
    by_text = np.array([one.value(day_first) if one else np.nan for one in parsed])
    values = raw.spread(by_text, _numbers_as_dates(raw, remarks))
    values = np.where((values >= _DATE_RANGE[0]) & (values <= _DATE_RANGE[1]), values, np.nan)
    excused = (
        raw.blank()
        if raw.codes is None
        else raw.blank() | np.append(texts.missing, False)[raw.codes]
    )
    unreadable = np.isnan(values) & ~excused
    remarks.rows(tr("Cells that are no date were read as missing"), unreadable)
    codes = [date.value(day_first) for code in rules.missing_codes if (date := parse_date(code))]
    coded = np.isin(values, codes)
    remarks.rows(missing_codes_sentence(), coded)
    values[coded] = np.nan
    rules = structs.replace(rules, day_first=day_first)
    return Typed(Column(raw.name, "date", values, rules=rules), remarks, int(unreadable.sum()))


def _numbers_as_dates(raw: RawColumn, remarks: Remarks) -> Floats | None:
    """Read 20240331, and a spreadsheet's count of days, as the dates that they stand for."""
    if raw.numbers is None or raw.kind == "date":
        return raw.numbers
    serial = (raw.numbers > 3000) & (raw.numbers < 80_000)  # smaller ones are years or codes
    remarks.rows(tr("Numbers were read as a spreadsheet's dates"), serial)
    numbers, positions = np.unique(raw.numbers, return_inverse=True)
    dates = (parse_date(number_text(number)) for number in numbers.tolist())
    packed = np.array([date.day_first if date else np.nan for date in dates])
    return np.where(serial, raw.numbers - SPREADSHEET_EPOCH, packed[positions])
