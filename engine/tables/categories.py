"""Columns of categories and of free text."""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Ints
from ..language import tr
from ..study import Kind
from .cells import RawColumn
from .habits import Habits
from .marks import cell_key, is_error, is_missing, literal_marks
from .numbers import canonical, clean, number_text
from .quantities import missing_codes_sentence, remark_missing
from .remarks import Remarks, Typed
from .table import CellRules, Column, level_key, value_text
from .values import distinct

MAX_LEVELS = 1000  # a column with more starts as text


def uses_labels(raw: RawColumn) -> bool:
    """Whether value labels make categories. A scale with only its ends labelled stays numbers."""
    if not raw.labels or raw.numbers is None:
        return False
    values = distinct(raw.numbers)
    if len(values) > 2 * len(raw.labels):
        return False
    labelled = sum(number_text(value) in raw.labels for value in values.tolist())
    return labelled > 2 * (len(values) - labelled)


def as_levels(raw: RawColumn, kind: Kind | None, rules: CellRules, habits: Habits) -> Typed:
    """The column as categories or text, with the spellings of each value merged."""
    raw = _all_as_texts(raw)
    cleaned = [canonical(clean(text)) for text in raw.texts]
    labels = {**dict(rules.labels), **raw.labels}
    shown = [clean(labels.get(text, text)) for text in cleaned] if labels else cleaned
    keys = [text.casefold() for text in shown]
    if habits.training is None:
        literal = _literal_marks(raw, shown)
        used = tuple((code, clean(raw.labels[code])) for code in cleaned if code in raw.labels)
        rules = CellRules(missing_codes=rules.missing_codes, literal_marks=literal, labels=used)
    remarks = Remarks()
    counts = raw.text_counts()
    kept = np.flatnonzero(~_missing(raw, cleaned, keys, rules, remarks))
    # The commonest spelling of each value names it.
    spelling: dict[str, str] = {}
    for position in kept[np.argsort(-counts[kept], kind="stable")].tolist():
        spelling.setdefault(keys[position], shown[position])
    remarks.texts(
        tr("Spellings that differ only in letter case were merged"),
        raw,
        [spelling.get(key, text) != text for key, text in zip(keys, shown, strict=True)],
    )
    levels = list(spelling.values())
    kind = kind or ("text" if _is_free_text(levels, int(counts[kept].sum())) else "category")
    if kind == "category":
        levels = _ordered(levels, [*raw.levels, *labels.values()])
    positions = {level.casefold(): position for position, level in enumerate(levels)}
    by_text = np.full(len(keys), np.nan)
    by_text[kept] = [positions[keys[position]] for position in kept.tolist()]
    return Typed(Column(raw.name, kind, raw.spread(by_text, None), tuple(levels), rules), remarks)


def _all_as_texts(raw: RawColumn) -> RawColumn:
    if raw.numbers is None:
        return raw
    numbers = distinct(raw.numbers)
    codes: Ints = np.searchsorted(numbers, raw.numbers) + len(raw.texts)
    codes = np.where(np.isnan(raw.numbers), -1 if raw.codes is None else raw.codes, codes)
    texts = tuple(
        value_text("date", number) if raw.kind == "date" else number_text(number)
        for number in numbers.tolist()
    )
    return RawColumn(raw.name, None, codes, raw.texts + texts, levels=raw.levels, labels=raw.labels)


def _literal_marks(raw: RawColumn, shown: Sequence[str]) -> tuple[str, ...]:
    declared = {key for level in raw.levels if (key := level_key(level)) and is_missing(key)}
    inferred = literal_marks(shown) if len(shown) <= MAX_LEVELS else ()
    return tuple(sorted({*inferred, *declared} - {"?"}))


def _missing(
    raw: RawColumn, cleaned: Sequence[str], keys: Sequence[str], rules: CellRules, remarks: Remarks
) -> Bools:
    """Which of the texts stand for a missing value."""
    missing = np.array([is_missing(key) and key not in rules.literal_marks for key in keys], bool)
    errors, marks = np.zeros_like(missing), np.zeros_like(missing)
    for position in np.flatnonzero(missing).tolist():
        (errors if is_error(keys[position]) else marks)[position] = bool(keys[position])
    remark_missing(remarks, raw, marks, errors)
    if codes := {cell_key(code) for code in rules.missing_codes}:
        pairs = zip(cleaned, keys, strict=True)
        coded = np.array([text.casefold() in codes or key in codes for text, key in pairs], bool)
        remarks.texts(missing_codes_sentence(), raw, coded)
        missing |= coded
    return missing


def _is_free_text(levels: Sequence[str], filled: int) -> bool:
    count = len(levels)
    if count > MAX_LEVELS or count >= max(8, 0.9 * filled) or count > max(30, filled / 2):
        return True
    words = sum(level.count(" ") + 1 for level in levels) / max(count, 1)
    return words >= 5 and (count > 25 or count > filled / 3)


def _ordered(levels: Sequence[str], declared: Sequence[str]) -> list[str]:
    """In the file's own order if it has one, else with 2 before 10."""
    ranks = {cell_key(level): rank for rank, level in enumerate(declared)}

    def place(level: str) -> tuple[int, list[str | float]]:
        parts = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", level.casefold())
        natural = [float(part) if odd % 2 else part for odd, part in enumerate(parts)]
        return ranks.get(level.casefold(), len(declared)), natural

    return sorted(levels, key=place)
