"""Which column is the outcome, which of its values are the event, and each row's label."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from msgspec import structs

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..language import tr
from ..names import Names
from .dataset import Outcome, is_bare
from .limits import MAX_CLASSES
from .marks import NO_WORDS, UNKNOWN, YES_WORDS, cell_key
from .table import Column, Table, listed, value_text
from .values import distinct, find_level, is_whole, name_words

NO_LABEL = -1
_MOST_NUMBERED_CLASSES = 20  # more distinct numbers than this are a measurement
_PROPOSED_CLASSES = 12

_YES = frozenset(f"{YES_WORDS} t positive pos + present checked 是 有 阳性 да".split())
_NO = frozenset(f"{NO_WORDS} -1 f negative neg - absent unchecked 否 无 阴性 нет".split())
_NEGATIONS = ("not", "no", "non")
_OUTCOME_NAMES = frozenset({"outcome", "target", "class", "label", "y", "endpoint", "结局"})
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
    r"|readmit|readmitted|readmission)\b"
)
_HISTORY = frozenset({"family", "history", "hx", "prior", "previous", "past", "father", "mother"})
_NEVER = re.compile(  # REDCap ends each form with a column that says whether it is complete
    r"sex|gender|site|cent(?:re|er)|hospital|split|fold|notes?|comments?|remarks?|.*_complete|complete\?",
    re.IGNORECASE,
)


class NoOutcomeError(Exception):
    """The column cannot be the outcome as things stand. The table opens all the same."""


def propose_outcome(columns: Sequence[Column]) -> Column | None:
    """A column that is named like an outcome, else the last one, else the first of two values."""
    columns = [column for column in columns if not _NEVER.fullmatch(column.name)]
    counted = [(column, count) for column in columns if (count := _proposed_count(column))]
    best, best_score = None, 0.0
    for column, count in counted:
        last = column is columns[-1]
        score = _name_score(column.name, count, last)
        if score > best_score or (score and score == best_score and last):
            best, best_score = column, score
    # Where the column that is called the outcome is a measurement, no other may stand in for it.
    if best or any(_is_called_outcome(one.name, one is columns[-1]) for one in columns):
        return best
    pairs = [column for column, count in counted if count == 2]
    categories = [one for one, count in counted if one.kind == "category" and count > 1]
    return next(iter(pairs or categories[::-1]), None)


def _proposed_count(column: Column) -> int:
    """How many classes the column would make; 0 if it would not do as the outcome."""
    count = _class_count(column)
    if not count:
        return 0
    filled = int(np.count_nonzero(~np.isnan(column.values)))
    if _mostly_single(count, filled) and not _proposed_events(outcome_values(column)):
        return 0
    # A named outcome may be entered on only one of each patient's rows.
    named = _is_named(column.name)
    return count if named or (2 * filled >= len(column.values) and count <= MAX_CLASSES) else 0


def _is_called_outcome(name: str, last: bool) -> bool:
    return name.casefold() in (_OUTCOME_NAMES if last else ("outcome", "target"))


def _is_named(name: str) -> bool:
    words = name_words(name)
    return not _TELLING_WORDS.isdisjoint(words) or _is_grave(words)


def _is_grave(words: Sequence[str]) -> bool:
    return bool(_GRAVE.search(" ".join(words))) and _HISTORY.isdisjoint(words)


def _name_score(name: str, count: int, last: bool) -> float:
    words = name_words(name)
    whole = "".join(words)
    if _is_called_outcome(whole, last):
        return 6
    if not 1 + (not last) <= count <= (MAX_CLASSES if last else _PROPOSED_CLASSES):
        return 0
    named = _is_named(name)
    if last:
        return 5 if named else 3 if count == 2 else 2 if count <= _PROPOSED_CLASSES else 0.7
    if whole in _OUTCOME_NAMES | _EVENT_NAMES or words[:1] in (["outcome"], ["death"], ["died"]):
        if count > 2:
            return 1.5
        return 2.5 if whole in _DOUBTFUL_NAMES else 4
    if count == 2 and _is_grave(words):
        return 3.5
    return 1 if named and count == 2 and words[-1] != "status" else 0


def _class_count(column: Column) -> int:
    """How many classes the column would make; 0 for a measurement."""
    if column.has_levels:
        return len(column.levels)
    first = {value for value in column.values[:50].tolist() if not math.isnan(value)}
    if len(first) > _MOST_NUMBERED_CLASSES:  # most columns fail on their first rows
        return 0
    found = distinct(column.values)
    measured = len(found) > (_MOST_NUMBERED_CLASSES if is_whole(column, found) else 2)
    return 0 if measured else len(found)


def _mostly_single(count: int, rows: int) -> bool:
    return count == rows or count > max(5, rows / 2)


def outcome_values(column: Column, rows: Bools | None = None) -> dict[str, int]:
    """The values that the column holds, in order, each with its number of rows."""
    values = column.values if rows is None else column.values[rows]
    found, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return dict(zip(_texts(column, found), counts.tolist(), strict=True))


def _texts(column: Column, values: Floats) -> list[str]:
    return [value_text(column.kind, value + 0.0, column.levels) for value in values.tolist()]


def named_events(column: Column, events: Sequence[str]) -> tuple[str, ...]:
    """The events as the column spells them."""
    if not events:
        return ()
    values = list(outcome_values(column))
    found = set()
    for event in events:
        position = find_level(values, column.rules, event)
        if position is None:
            message = tr('"{name}" has no value "{value}". Its values are: {values}.')
            raise InputError(message.format(name=column.name, value=event, values=listed(values)))
        found.add(position)
    return tuple(values[position] for position in sorted(found))


def define_outcome(column: Column, events: Sequence[str], rows: Bools) -> Outcome:
    """The classes of the included rows. `events` are spelt as the column spells them."""
    counts = outcome_values(column, rows)
    counts = {one: n for one, n in counts.items() if one in events or cell_key(one) not in UNKNOWN}
    values = list(counts)
    if len(values) < 2:
        message = tr('The outcome "{name}" has only one class, or none, in the included rows.')
        raise NoOutcomeError(message.format(name=column.name))
    events = events or _proposed_events(counts)
    _check_class_count(column, counts, merged=bool(events))
    if not events:
        return _outcome(column, tuple((one,) for one in values))
    others = tuple(value for value in values if value not in events)
    if len(others) in (0, len(values)):
        message = tr('The outcome "{name}" has only one class: all rows are events, or none is.')
        raise NoOutcomeError(message.format(name=column.name))
    return _outcome(column, (others, tuple(events)))


def _outcome(column: Column, values: tuple[tuple[str, ...], ...]) -> Outcome:
    classes = tuple(map(_class_name, values))
    naming = column.naming.only(chain(*values))
    return Outcome(column.name, classes, values, column.rules, naming=naming)


def named_outcome(outcome: Outcome, names: Names) -> Outcome:
    """With its classes called by the labels of their values, and the event by its own name."""
    naming = outcome.naming.overlaid(names.columns.get(outcome.name))
    outcome = structs.replace(outcome, naming=naming.only(chain(*outcome.values)))
    if outcome.follow_up:
        time = outcome.time_naming.overlaid(names.columns.get(outcome.follow_up.time))
        outcome = structs.replace(outcome, time_naming=time)
    event = names.event if names.event_of == event_key(outcome) else ""
    return structs.replace(outcome, classes=class_names(outcome, event))


def class_names(outcome: Outcome, event: str = "") -> tuple[str, ...]:
    """`event` is the user's name for the event, if there is one. A horizon is part of the names."""
    classes = [_class_name(list(map(outcome.value_label, each))) for each in outcome.values]
    if outcome.follow_up:
        event = event or structs.replace(outcome, classes=tuple(classes)).title(1)
        return outcome.by_horizon(tr("no event")), outcome.by_horizon(event)
    if not event:
        return tuple(classes)
    unnamed = is_bare(classes[0]) or classes[0] == event
    return tr("not {name}").format(name=event) if unnamed else classes[0], event


def event_key(outcome: Outcome) -> tuple[str, ...] | None:
    """What a name for the event is tied to. Of many classes, none is the event."""
    return (outcome.name, *outcome.values[1]) if len(outcome.values) == 2 else None


def _class_name(values: Sequence[str]) -> str:
    if len(values) == 1 or len(values) > 6:
        return listed(values, 3)
    return tr("{some} or {last}").format(some=", ".join(values[:-1]), last=values[-1])


def _check_class_count(column: Column, counts: dict[str, int], merged: bool) -> None:
    values = list(counts)
    mostly_single = _mostly_single(len(values), sum(counts.values()))
    measured = not column.has_levels and not _class_count(column)
    if not merged and (mostly_single or (measured and len(values) > 5)):
        message = tr(
            'The outcome "{name}" has {count:,} different values, so it looks like a continuous '
            "measurement or a label, not classes. Choose another column, or the event's values."
        )
        raise NoOutcomeError(message.format(name=column.name, count=len(values)))
    if len(values) > MAX_CLASSES:
        message = tr('The outcome "{name}" has {count:,} values. The limit is {limit} classes.')
        raise NoOutcomeError(message.format(name=column.name, count=len(values), limit=MAX_CLASSES))


def _proposed_events(counts: dict[str, int]) -> list[str]:
    """The yes-like value, else the rarer of two. Of more values, none: each is a class."""
    keys = {value: cell_key(value) for value in counts}
    yes = [value for value, key in keys.items() if key in _YES]
    no = [value for value, key in keys.items() if key in _NO or _negates(key, keys.values())]
    if len(counts) > 2:
        spellings_of_two = len(yes) + len(no) == len(counts) and not {"0", "-1"} <= set(no)
        return yes if spellings_of_two and no else []
    if len(yes) == 1 and (no or keys[yes[0]] != "t"):
        return yes
    if len(no) == 1 and keys[no[0]] not in ("f", "n"):  # F may be female, and N normal
        return [value for value in counts if value not in no]
    return [min(reversed(counts), key=counts.__getitem__)]


def _negates(key: str, keys: Collection[str]) -> bool:
    """Whether this is "notckd" beside "ckd", or "no chd" beside "chd"."""
    return any(key.startswith(no) and key[len(no) :].lstrip(" -_") in keys for no in _NEGATIONS)


def outcome_labels(table: Table, outcome: Outcome, rows: Bools | None = None) -> Ints:
    """Each row's position in `outcome.classes`, matched by value; NO_LABEL where it has none.

    Rows outside `rows` get no label. A value that belongs to no class is refused.
    """
    column = table.column(outcome.name)
    values = column.values if rows is None else np.where(rows, column.values, np.nan)
    found = distinct(values)
    texts = _texts(column, found)
    known = {cell_key(one): label for label, ones in enumerate(outcome.values) for one in ones}
    for code, name in outcome.rules.labels:
        if cell_key(name) in known:
            known.setdefault(cell_key(code), known[cell_key(name)])
    keys = [cell_key(text) for text in texts]
    known |= _respelt(known, keys)
    for value, text, key in zip(found, texts, keys, strict=True):
        if key not in known and key not in UNKNOWN:
            message = tr(
                'In row {row}, the outcome "{name}" is "{value}", which is none of the classes '
                "in training: {classes}."
            )
            row, classes = np.argmax(values == value) + 1, "; ".join(outcome.classes)
            raise InputError(message.format(row=row, name=column.name, value=text, classes=classes))
    labels = np.array([known.get(key, NO_LABEL) for key in keys] + [NO_LABEL], np.int64)
    return labels[np.searchsorted(found, values)]  # NaN sorts last


def _respelt(known: dict[str, int], keys: Sequence[str]) -> dict[str, int]:
    """Match a file that writes no and yes another way throughout, such as 0 for -1."""
    if len(known) != 2 or not (known.keys() & _YES and known.keys() & _NO):
        return {}
    matches = {}
    for side in (_YES, _NO):
        spellings = side.intersection(keys)
        if len(spellings) == 1:
            matches[next(iter(spellings))] = next(known[key] for key in known if key in side)
    return matches
