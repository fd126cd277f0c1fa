"""Columns of categories and of free text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...language import tr
from ...study import Kind
from ..cells import RawColumn
from ..codes import spelling_matters
from ..durations import SECONDS, clock_text
from ..marks import MISSING, cell_key, literal_marks, two_answers
from ..numbers import canonical, clean, number_text
from ..table import CellRules, Column, level_key, value_text
from ..values import distinct
from .habits import Habits
from .labels import level_names
from .remarks import Remarks, Typed
from .texts import Texts

MAX_LEVELS = 1000  # a column with more starts as text
_NUMBER_LIKE = re.compile(r"""^[\s"'=+\-−.,\d]+(?:[eE][+-]?\d+)?$""", re.MULTILINE)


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
    spelt = rules.keeps_spelling if habits.training else spelling_matters(raw)
    raw = _all_as_texts(raw, spelt)
    labels = level_names(raw.labels, dict(rules.labels))
    if not spelt:
        labels = {canonical(code): label for code, label in labels.items()}
    if habits.training is None:
        used = tuple((code, labels[code]) for code in raw.texts if code in labels)
        rules = CellRules(
            missing_codes=rules.missing_codes,
            literal_marks=_literal(raw),
            labels=used,
            keeps_spelling=spelt,
        )
    texts = _labelled_texts(raw, labels, rules, habits)
    remarks = texts.remarks()
    texts.remark_coded(remarks, np.zeros(len(raw), bool))
    _unify_answers(texts, habits, remarks)
    levels, by_text = _merged(texts, remarks)
    filled = int(texts.counts[~texts.missing].sum())
    kind = kind or ("text" if _is_free_text(levels, filled, len(raw)) else "category")
    if kind == "category":
        order = _order(levels, [*raw.levels, *labels.values()])
        levels = [levels[position] for position in order]
        by_text = np.append(np.argsort(order), np.nan)[np.nan_to_num(by_text, nan=-1).astype(int)]
    return Typed(Column(raw.name, kind, raw.spread(by_text, None), tuple(levels), rules), remarks)


def _all_as_texts(raw: RawColumn, spelt: bool) -> RawColumn:
    """With one spelling for each number, unless they are codes that keep how they are `spelt`."""
    texts = raw.texts
    if not spelt and _NUMBER_LIKE.search("\n".join(texts)):
        texts = tuple(canonical(clean(text)) for text in texts)
    if raw.numbers is None:
        return replace(raw, texts=texts)
    numbers = distinct(raw.numbers)
    codes: Ints = np.searchsorted(numbers, raw.numbers) + len(texts)
    codes = np.where(np.isnan(raw.numbers), -1 if raw.codes is None else raw.codes, codes)
    texts += tuple(_number_as_level(raw, number) for number in numbers.tolist())
    return replace(raw, numbers=None, codes=codes, texts=texts)


def _number_as_level(raw: RawColumn, number: float) -> str:
    if raw.unit == "h":
        return clock_text(number * SECONDS["h"])
    return value_text("date", number) if raw.kind == "date" else number_text(number)


def _literal(raw: RawColumn) -> tuple[str, ...]:
    declared = MISSING.intersection(map(level_key, raw.levels)) - {"", "?"}
    few = len(raw.texts) <= MAX_LEVELS
    inferred = literal_marks([clean(text) for text in raw.texts]) if few else set()
    return tuple(sorted(declared | inferred))


def _labelled_texts(
    raw: RawColumn, labels: Mapping[str, str], rules: CellRules, habits: Habits
) -> Texts:
    if labels:
        codes = [
            labels.get(code) or labels.get(cell_key(code), code) for code in rules.missing_codes
        ]
        rules = CellRules(
            missing_codes=tuple(codes),
            literal_marks=rules.literal_marks,
            keeps_spelling=rules.keeps_spelling,
        )
        raw = replace(raw, texts=tuple(labels.get(clean(text), text) for text in raw.texts))
    return Texts(raw, rules, MISSING.difference(rules.literal_marks), habits.progress)


def _unify_answers(texts: Texts, habits: Habits, remarks: Remarks) -> None:
    """Give Y and yes one word: training's, or else the commonest."""
    if max(len(texts.keys), len(habits.levels)) > MAX_LEVELS:
        return
    kept = [at for at in np.argsort(-texts.counts, kind="stable").tolist() if not texts.missing[at]]
    known = habits.levels if habits.training else [texts.clean[at] for at in kept]
    answers = two_answers([*map(level_key, known), *(texts.keys[at] for at in kept)])
    words = {answers[key]: one for one in reversed(known) if (key := level_key(one)) in answers}
    trained = set(map(level_key, habits.levels))
    reworded = np.zeros(len(texts.keys), bool)
    for at in kept:
        word = words.get(answers.get(texts.keys[at], ""))
        if word and texts.keys[at] not in (level_key(word), *trained):
            texts.clean[at], texts.keys[at], reworded[at] = word, level_key(word), True
    remarks.texts(tr("Words for one answer, such as Y and yes, were merged"), texts.raw, reworded)


def _merged(texts: Texts, remarks: Remarks) -> tuple[list[str], Floats]:
    """The levels, each named by its commonest spelling, and each text's position among them."""
    kept = np.flatnonzero(~texts.missing)
    by_text = np.full(len(texts.keys), np.nan)
    if len(set(texts.keys)) == len(texts.keys):
        by_text[kept] = np.arange(len(kept))
        return [texts.clean[position] for position in kept.tolist()], by_text
    levels: list[str] = []
    positions: dict[str, int] = {}
    respelt = np.zeros(len(by_text), bool)
    for text in kept[np.argsort(-texts.counts[kept], kind="stable")].tolist():
        by_text[text] = position = positions.setdefault(texts.keys[text], len(levels))
        if position == len(levels):
            levels.append(texts.clean[text])
        respelt[text] = levels[position] != texts.clean[text]
    remarks.texts(tr("Spellings such as Yes and YES were merged"), texts.raw, respelt)
    return levels, by_text


def _is_free_text(levels: Sequence[str], filled: int, rows: int) -> bool:
    count = len(levels)
    if 2 <= count == filled <= rows / 10:  # a legend or a few remarks beside the table
        return True
    if count > MAX_LEVELS or count >= max(8, 0.9 * filled) or count > max(30, filled / 2):
        return True
    words = sum(level.count(" ") + 1 for level in levels) / max(count, 1)
    return words >= 5 and (count > 25 or count > filled / 3)


def _order(levels: Sequence[str], declared: Sequence[str]) -> list[int]:
    """The file's own order if it has one, else the alphabet's, with 2 before 10."""
    ranks = {cell_key(level): rank for rank, level in enumerate(declared)}

    def place(position: int) -> tuple[int, list[str | float]]:
        key = level_key(levels[position])
        parts = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", key)
        natural = [float(part) if odd % 2 else part for odd, part in enumerate(parts)]
        return ranks.get(key, len(declared)), natural

    return sorted(range(len(levels)), key=place)
