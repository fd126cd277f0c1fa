"""The order of a column's categories, where the file or their names give one."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from .table import Column, level_key

# A stem that all levels must share, then what orders them.
Rank = tuple[float | str, ...]

_LADDERS = (
    "none|absent|no|nil|normal, minimal|trace|slight, mild|minor, moderate, severe|major|marked, "
    "very severe, critical|extreme",
    "none|no, very low|minimal, low, borderline, "
    "medium|moderate|intermediate|mid|middle|average|normal, high, very high, extreme|critical",
    "very poor, poor, fair, good, very good, excellent",
    "never, rarely, sometimes, often, always",
    "negative|neg|-|no|n|false|absent|normal, equivocal|borderline|indeterminate|+/-, "
    "positive|pos|+|yes|y|true|present|abnormal, ++, +++, ++++",
)
_ROMAN = ("0", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:[.,]\d+)?")
_BELOW = re.compile(r"[<≤]|\b(?:under|below|less than|up to)\b")
_ABOVE = re.compile(r"[>≥]|\b(?:over|above|more than)\b")


def level_order(column: Column) -> list[int] | None:
    """As `evident_order`, but two levels always have one: the other only mirrors an AUC."""
    count = len(column.levels)
    return evident_order(column) or (list(range(count)) if count <= 2 else None)


def evident_order(column: Column) -> list[int] | None:
    """The positions of the levels, from the lowest up; None if their order cannot be told.

    The alphabet is no guide: it puts high before low, and IX before V.
    """
    keys = [level_key(level) for level in column.levels]
    codes = {level_key(label): code for code, label in column.rules.labels}
    grades = _without_shared_words(keys)
    readings: list[tuple[Sequence[str], Callable[[str], Rank | None]]] = [
        *((grades, _ladder(steps).get) for steps in _LADDERS),
        (grades, _by_roman_numeral),
        (grades, _by_number),
        (grades, lambda grade: ("", grade) if re.fullmatch("[a-h]", grade) else None),
        ([codes.get(key, "") for key in keys], _by_number),
    ]
    for texts, rank_of in readings:
        ranks = [rank for text in texts if (rank := rank_of(text)) is not None]
        if len(set(ranks)) == len(keys) and len({stem for stem, *_ in ranks}) == 1:
            return sorted(range(len(keys)), key=ranks.__getitem__)
    return None


def _without_shared_words(keys: Sequence[str]) -> list[str]:
    """ "low risk" and "high risk" differ in "low" and "high"."""
    words = [re.sub(r"(?<=[a-z])[-_](?=[a-z])", " ", key).split() for key in keys]
    shared = set.intersection(*map(set, words)) if words else set()
    return [" ".join(word for word in each if word not in shared) for each in words]


@cache
def _ladder(steps: str) -> dict[str, Rank]:
    return {
        word: ("", rank) for rank, step in enumerate(steps.split(", ")) for word in step.split("|")
    }


def _by_roman_numeral(grade: str) -> Rank | None:
    found = re.fullmatch(r"(0|[ivx]+) ?([a-d]?\d?)", grade)
    return ("", _ROMAN.index(found[1]), found[2]) if found and found[1] in _ROMAN else None


def _by_number(grade: str) -> Rank | None:
    """For 2b, T3 and bands such as <50 or 50-59, but not for codes such as J45 beside C18."""
    found = _NUMBER.search(grade)
    if found is None:
        return None
    side = -1 if _BELOW.search(grade) else 1 if _ABOVE.search(grade) else 0
    stem = _ABOVE.sub("", _BELOW.sub("", grade[: found.start()])).strip(" =([")
    return stem, float(found[0].replace(",", ".")), side, grade[found.end() :]
