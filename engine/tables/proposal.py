"""Which column to propose as the outcome, going by its values, its name and its place."""

import re
from collections.abc import Sequence

import numpy as np

from .events import gravity, proposed_events
from .limits import MAX_CLASSES
from .marks import UNKNOWN, cell_key
from .outcomes import are_mostly_single, class_count, outcome_values
from .strays import stray_values
from .table import Column
from .values import name_words

_PROPOSED_CLASSES = 12

_OUTCOME_NAMES = frozenset({"outcome", "target", "class", "label", "y", "endpoint"})
_EVENT_NAMES = frozenset(
    {"event", "death", "died", "dead", "deceased", "mortality", "survived", "diagnosis", "status"}
    | {"response", "relapse", "recurrence", "readmitted", "readmission", "result", "disease"}
    | {"malignant", "cancer", "case"}
)
_TELLING_WORDS = (_OUTCOME_NAMES | _EVENT_NAMES) - {"y"}
# These are as often a predictor, so they yield to a last column of two values.
_DOUBTFUL_NAMES = frozenset({"diagnosis", "status", "result", "disease", "case", "class"})
# Wherever it stands in a name, such a word outranks a last column that is not named as an outcome.
_GRAVE = re.compile(
    r"\b(?:death|died|deceased|mort|mortality|expired?|exitus|décès|verstorben|overleden"
    r"|readmit|readmitted|readmission|(?:vital|survival|os) status)\b"
)
_HISTORY = frozenset({"family", "history", "hx", "prior", "previous", "past", "father", "mother"})
# Chinese has no spaces, so its words are picked out of a name, each for an English one.
_CHINESE = {
    "outcome": "[结結]局|[转轉][归歸]|[预預][后後]|[终終][点點]",
    "death": "死亡|病死",
    "survived": "存活|生存",
    "recurrence": "[复復][发發]",
    "readmission": "再[入住]院",
    "malignant": "[恶惡]性",
    "event": "事件|[发發]生|[发發]病|患病",
    "diagnosis": "[诊診][断斷]",
    "result": "[结結]果",
    "label": "[标標][签籤]",
    "class": "[类類][别別]|分[类類]",
    "history": "史|既往|家族|父|母",
    "": "是否|有[无無]|情[况況]|[状狀][态態]|患者|病人",  # "whether", "state", "patient"
}
_CHINESE_WORDS = re.compile("|".join(f"({words})" for words in _CHINESE.values()))
# These describe the patient or the export. REDCap ends each form with a column that says whether
# it is complete, and Qualtrics records how each answer came in.
_NEVER = re.compile(
    r"sex|gender|site|cent(?:re|er)|hospital|split|fold|notes?|comments?|remarks?|.*_complete"
    r"|complete\?.*|redcap_.*|event name|repeat inst\w+|data access group|distribution ?channel"
    r"|user ?language|finished|(?:visit|time ?point|wave|form|sheet|file)(?:[ _]?name)?"
    r"|性[别別]|[备備][注註]|[医醫]院|中心|科室",
    re.IGNORECASE,
)
_REDCAP_EVENT = re.compile(r".*(?:_arm_\d+|\(Arm \d+.*\))")
_SEXES = (
    {"m", "f"},
    {"male", "female"},
    {"man", "woman"},
    {"men", "women"},
    {"男", "女"},
    {"男性", "女性"},
)


def propose_outcome(columns: Sequence[Column]) -> Column | None:
    """One that has an outcome's name or values, else the last, else the first of two values."""
    columns = [column for column in columns if not _is_never(column)]
    counts = {one: _proposed_count(one, last=one is columns[-1]) for one in columns}
    counted = [(column, count) for column, count in counts.items() if count]
    best, best_score = None, 0.0
    for column, count in counted:
        last = column is columns[-1]
        names = (column.name, column.label) if last else (column.name,)
        score = max(_value_score(column, count), *(_name_score(one, count, last) for one in names))
        if score > best_score or (score and score == best_score and last):
            best, best_score = column, score
    # Where the column that is called the outcome is a measurement, no other may stand in for it.
    if best or any(_is_called_outcome(_words(one.name), one is columns[-1]) for one in columns):
        return best
    pairs = [column for column, count in counted if count == 2]
    categories = [one for one, count in counted if one.kind == "category" and count > 1]
    return next(iter(pairs or categories[::-1]), None)


def _is_never(column: Column) -> bool:
    levels = column.levels[:_PROPOSED_CLASSES]
    of_redcap = bool(levels) and all(map(_REDCAP_EVENT.fullmatch, levels))
    return bool(_NEVER.fullmatch(column.name)) or of_redcap or set(map(cell_key, levels)) in _SEXES


def _words(name: str) -> list[str]:
    if name.isascii():
        return name_words(name)
    english = [f" {word} " for word in _CHINESE]
    return name_words(_CHINESE_WORDS.sub(lambda one: english[(one.lastindex or 1) - 1], name))


def _proposed_count(column: Column, last: bool) -> int:
    """How many classes the column would make; 0 if it would not do as the outcome."""
    count = class_count(column)
    if not count and len(set(column.values[:_PROPOSED_CLASSES].tolist())) > 4:
        return 0  # a measurement, as most columns of a wide table are
    named = _is_named(_words(column.name))
    if count != 2 and (named or last or _has_outcome_values(column)) and stray_values(column):
        count = 2
    if not count:
        return 0
    filled = int(np.count_nonzero(~np.isnan(column.values)))
    if are_mostly_single(count, filled) and not proposed_events(outcome_values(column)):
        return 0
    # A named outcome may be entered on only one of each patient's rows.
    return count if named or (2 * filled >= len(column.values) and count <= MAX_CLASSES) else 0


def _has_outcome_values(column: Column) -> bool:
    """Such as dead beside alive, or malignant beside benign."""
    few = len(column.levels) <= _PROPOSED_CLASSES
    return few and {2, -2} <= set(map(gravity, column.levels))


def _value_score(column: Column, count: int) -> float:
    if not _has_outcome_values(column) or not _HISTORY.isdisjoint(_words(column.name)):
        return 0
    known = [level for level in column.levels if cell_key(level) not in UNKNOWN]
    return 4.5 if 2 in (count, len(known)) else 3.2


def _is_called_outcome(words: Sequence[str], last: bool) -> bool:
    return "".join(words) in (_OUTCOME_NAMES if last else ("outcome", "target"))


def _is_named(words: Sequence[str]) -> bool:
    # "Status" alone may be the outcome, but with another word it is that of smoking or marriage.
    telling = _TELLING_WORDS - {"status"} if len(words) > 1 else _TELLING_WORDS
    return (not telling.isdisjoint(words) and _HISTORY.isdisjoint(words)) or _is_grave(words)


def _is_grave(words: Sequence[str]) -> bool:
    return bool(_GRAVE.search(" ".join(words))) and _HISTORY.isdisjoint(words)


def _name_score(name: str, count: int, last: bool) -> float:
    words = _words(name)
    if _is_called_outcome(words, last):
        return 6
    if not 1 + (not last) <= count <= (MAX_CLASSES if last else _PROPOSED_CLASSES):
        return 0
    whole, named = "".join(words), _is_named(words)
    if last and named:
        return 5
    if last:
        plain = count == 2 and "status" not in words
        return 3 if plain else 2 if count <= _PROPOSED_CLASSES else 0.7
    if whole in _OUTCOME_NAMES | _EVENT_NAMES or words[:1] in (["outcome"], ["death"], ["died"]):
        if count > 2:
            return 1.5
        return 2.5 if whole in _DOUBTFUL_NAMES else 4
    if count == 2 and (_is_grave(words) or words[-1:] == ["outcome"]):
        return 3.5
    return 1 if named and count == 2 else 0
