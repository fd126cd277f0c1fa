"""Files hold English, and memory holds the reader's language. This is the door between them."""

from dataclasses import fields, is_dataclass, replace
from operator import is_
from typing import Any, TypeVar

from msgspec import Struct, structs

from ..language import language, speaking
from ..restating import Restater
from ..study import Combining
from ..tables.dataset import Outcome
from ..tables.outcomes import class_names
from ..tables.preparation import summary_label
from ..tables.table import Column
from .model import Feature

Record = TypeVar("Record")

# The fields that hold the program's own sentences, by the name of their record.
_PROSE = {
    "Check": ("text",),
    "Cohort": ("problem", "notes"),
    "Column": ("doubt",),
    "ColumnRole": ("reason", "suspicion"),
    "Plan": ("description", "notes"),
    "Predictions": ("description",),
    "SavedModel": ("notes",),
    "Summary": ("description",),
    "Table": ("notes",),
}
_PASSED_OVER = ("rounds", "_parsed", "history")  # long, and without a sentence that is stored


def in_english(record: Record) -> Record:
    return _restated(record, language(), "en")


def for_reader(record: Record) -> Record:
    return _restated(record, "en", language())


def _restated(record: Record, source: str, target: str) -> Record:
    if source == target:
        return record
    classes: dict[str, str] = {}
    summaries: set[tuple[str, str]] = set()  # a column, and which value of the visits it holds

    def rename(value: Any) -> Any:
        if isinstance(value, Combining):
            summaries.update(value.summaries.items())
        if not isinstance(value, Outcome):
            return value
        names = _class_names(value, source, target)
        classes.update(zip(value.classes, names, strict=True))
        return structs.replace(value, classes=names)

    restate = Restater(source, target, classes)

    def reword(value: Any) -> Any:
        old = {name: getattr(value, name) for name in _PROSE.get(type(value).__name__, ())}
        new = {
            name: restate(text) if isinstance(text, str) else tuple(map(restate, text))
            for name, text in old.items()
            if text
        }
        if isinstance(value, Column | Feature):
            for how in (how for name, how in summaries if name == value.name):
                value = _with_summary_label(value, how, source, target)
        return _with(value, new)

    # The classes first, because sentences quote them.
    result: Record = _changed(_changed(record, rename, {}), reword, {})
    return result


def _class_names(outcome: Outcome, source: str, target: str) -> tuple[str, ...]:
    """Made anew from the outcome's values, and from the user's name for the event if it has one."""
    with speaking(source):
        before, _, after = outcome.by_horizon("\0").partition("\0")
        events = "", outcome.classes[-1].removeprefix(before).removesuffix(after)
        fitting = [one for one in events if class_names(outcome, one) == outcome.classes]
    with speaking(target):
        return class_names(outcome, fitting[0]) if fitting else outcome.classes


def _with_summary_label(column: Column | Feature, how: str, source: str, target: str) -> Any:
    """From "Pulse, mean" to the same in the other language."""
    with speaking(source):
        ending = summary_label(how).format(name="")
    if not column.label.endswith(ending):
        return column
    with speaking(target):
        label = summary_label(how).format(name=column.label.removesuffix(ending))
    return column.with_naming(structs.replace(column.naming, label=label))


def _changed(value: Any, change: Any, seen: dict[int, Any]) -> Any:
    """With `change` applied to every record inside. What was shared stays so."""
    if id(value) in seen:
        return seen[id(value)]
    if type(value) is tuple and value and not isinstance(value[0], str | float | int):
        parts = tuple(_changed(each, change, seen) for each in value)
        return value if all(map(is_, parts, value)) else parts
    if type(value) is dict:
        entries = {key: _changed(each, change, seen) for key, each in value.items()}
        return value if all(map(is_, entries.values(), value.values())) else entries
    if isinstance(value, Struct):
        names = value.__struct_fields__
    elif is_dataclass(value) and not isinstance(value, type):
        names = tuple(one.name for one in fields(value))
    else:
        return value
    old = {name: getattr(value, name) for name in names if name not in _PASSED_OVER}
    new = {
        name: part for name in old if (part := _changed(old[name], change, seen)) is not old[name]
    }
    seen[id(value)] = change(_with(value, new))
    return seen[id(value)]


def _with(record: Any, new: dict[str, Any]) -> Any:
    if not new:
        return record
    return (structs.replace if isinstance(record, Struct) else replace)(record, **new)
