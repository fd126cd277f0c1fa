"""Columns of numbers."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats
from ...language import tr
from ..cells import RawColumn
from ..marks import MISSING, NO_VALUE
from ..numbers import NumberByMark, clean, parse_number
from ..table import CellRules, Column, Mark
from ..values import distinct
from .decimal_mark import settle_decimal_mark
from .habits import Habits
from .lab_flags import without_flags
from .labels import labelled_missing
from .remarks import Remarks, Typed
from .texts import Texts, seldom_parses
from .units import (
    MEASURED,
    STRAY_SHARE,
    Parsed,
    check_unit,
    column_unit,
    fractions_among_percentages,
)

_CODE = re.compile(r"[^\W\d_]+[-_ ]?\d[\w.-]*|\d+[^\W\d_]\w*|\d{16,}|\d+(?:,\d\d?){2,}")
_INFINITE = dict.fromkeys(
    (sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")),
    NumberByMark(np.inf, np.inf),
)
_ENDLESS = 1e307  # past it lie the numbers that SPSS and Stata hold for a missing value
_TRUTH = {"true": NumberByMark(1, 1), "false": NumberByMark(0, 0)}
_THOUSANDS = {".": re.compile(r"\d[,'’ ]\d{3}"), ",": re.compile(r"\d[.'’ ]\d{3}")}


def as_numbers(raw: RawColumn, rules: CellRules, habits: Habits, insist: bool) -> Typed | None:
    """The column as numbers. Unless the caller insists, None if that is not what it holds."""
    if _needs_no_change(raw, rules, habits):
        assert raw.numbers is not None
        decimal = (None if habits.chosen else raw.decimal) or habits.decimal or "."
        return Typed(
            Column(raw.name, "number", raw.numbers, rules=CellRules(decimal, unit=raw.unit))
        )
    if not insist and seldom_parses(raw, parse_number):
        return None
    rules = CellRules(missing_codes=(*rules.missing_codes, *labelled_missing(raw)))
    texts = Texts(raw, rules, NO_VALUE, habits.progress)
    bare = without_flags(texts, habits)
    parsed, unit = _parse(texts, bare, habits, insist)
    unit = unit or raw.unit
    strays = np.array([one is None for one in parsed], bool) & ~texts.missing
    if not insist and raw.texts and not _holds_numbers(texts, parsed, strays):
        return None
    remarks = texts.remarks()
    decimal, doubt = settle_decimal_mark(texts, parsed, habits, remarks)
    values = raw.spread(
        np.array([one.value(decimal) if one else np.nan for one in parsed]), raw.numbers
    )
    _remark_spellings(texts, parsed, decimal, values, remarks)
    flagged = [one != text for one, text in zip(bare, texts.clean, strict=True)]
    remarks.texts(tr("Flags such as H, L or * after a result were left off"), raw, flagged)
    remarks.texts(tr("Text among numbers was read as missing"), raw, strays)
    values = _without_codes(texts, values, rules.missing_codes, decimal, remarks)
    doubt = doubt or (fractions_among_percentages(texts, parsed, values) if unit == "%" else "")
    if habits.training:
        check_unit(raw.name, values, unit, habits.training.unit, habits.typed_in)
    rules = habits.training or CellRules(decimal, rules.missing_codes, unit=unit)
    column = Column(raw.name, "number", values, rules=rules, doubt=doubt)
    return Typed(column, remarks, unreadable=int(texts.counts[strays].sum()))


def _needs_no_change(raw: RawColumn, rules: CellRules, habits: Habits) -> bool:
    """Most columns of a very wide table are such, and the steps below would add up."""
    special = (
        raw.texts or raw.labels or rules.missing_codes or habits.training or raw.decimal == ","
    )
    return not (special or raw.numbers is None or _is_endless(raw.numbers).any())


def _parse(texts: Texts, bare: Sequence[str], habits: Habits, insist: bool) -> tuple[Parsed, str]:
    """Each text's number, and the column's unit. 150 lb is no number among kg, nor is 4a a 4."""
    if not texts.keys:
        return [], ""
    words = _TRUTH if insist else _INFINITE
    numbers = texts.each(parse_number, bare)
    parsed = [
        None if missing else number or words.get(key)
        for number, key, missing in zip(numbers, texts.keys, texts.missing.tolist(), strict=True)
    ]
    unit = column_unit(texts, parsed, habits, insist)
    marks = (None, habits.decimal) if habits.chosen else (None, ".", ",")
    fitting = [
        one if one and one.unit in ("", unit) and one.proves in marks else None for one in parsed
    ]
    return fitting, unit


def _holds_numbers(texts: Texts, parsed: Parsed, strays: Bools) -> bool:
    raw = texts.raw
    exact = np.array([bool(one and not one.limit and one.point != np.inf) for one in parsed])
    limits = sum(1 for one in parsed if one and one.limit)
    count = int(texts.counts[exact].sum()) + raw.number_count()
    if not count:
        return bool(np.all(texts.among(MISSING) | texts.errors))
    if not limits and not strays.any():
        return True
    plain = 0 if raw.numbers is None else len(distinct(raw.numbers[:100_000]))
    variety = plain + int(exact.sum())
    if limits > variety or (limits == variety and count > variety):
        return False  # bands, such as <50 and >=50
    words = [text for text, stray in zip(texts.clean, strays, strict=True) if stray]
    stray_count = int(texts.counts[strays].sum())
    codes = sum(bool(_CODE.fullmatch(word)) for word in words)
    if variety < MEASURED and variety < 0.8 * count:
        return not codes and stray_count <= STRAY_SHARE * count  # 4a is a stage, like 4
    if (codes >= 3 and 2 * codes > len(words)) or (words and count <= 2):
        return False  # diagnoses such as 250.1 and V45
    # "Haemolysed" may fill many cells of a lab column, but many different words may not.
    return stray_count <= (count if len(words) <= 5 else 4 * STRAY_SHARE * count)


def _remark_spellings(
    texts: Texts, parsed: Parsed, decimal: Mark, values: Floats, remarks: Remarks
) -> None:
    raw = texts.raw
    pairs = list(zip(texts.clean, parsed, strict=True))
    limits = [bool(one and one.limit) for one in parsed]
    remarks.texts(tr("Limits such as <0.5 or >1000 were read as the limit itself"), raw, limits)
    units = [bool(one and one.unit) for one in parsed]
    remarks.texts(tr("Units, currency signs and % were left off, so 45% is 45"), raw, units)
    grouped = [bool(one and _THOUSANDS[one.proves or decimal].search(text)) for text, one in pairs]
    remarks.texts(tr("Thousands separators were left out"), raw, grouped)
    commas = [bool(one and (one.proves or decimal) == "," and "," in text) for text, one in pairs]
    if any(commas) or raw.decimal == ",":
        rows = raw.holding(commas)
        if raw.decimal == "," and raw.numbers is not None:
            rows |= np.floor(raw.numbers) < values
        remarks.rows(tr("A comma was read as the decimal mark"), rows)


def _is_endless(values: Floats) -> Bools:
    return (values >= _ENDLESS) | (values <= -_ENDLESS)


def _without_codes(
    texts: Texts, values: Floats, codes: Sequence[str], decimal: Mark, remarks: Remarks
) -> Floats:
    """Blank what is no measurement. The file's own array is shared when nothing changes."""
    blanked = _is_endless(values)
    remarks.rows(tr("Infinite or impossibly large values were read as missing"), blanked)
    if codes:
        numbers = [number.value(decimal) for code in codes if (number := parse_number(clean(code)))]
        coded = np.isin(values, numbers)
        texts.remark_coded(remarks, coded)
        blanked |= coded
    return np.where(blanked, np.nan, values) if blanked.any() else values
