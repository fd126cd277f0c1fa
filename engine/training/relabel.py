"""Giving the user's newest words to records that were made with earlier ones."""

from dataclasses import fields, is_dataclass, replace
from operator import is_
from typing import Any, TypeVar

from msgspec import Struct, structs

from ..model.model import Feature
from ..names import Names
from ..tables.dataset import Outcome
from ..tables.outcomes import named_outcome
from ..tables.table import Column

Record = TypeVar("Record")

# Long, and without a column that is ever shown.
_PASSED_OVER = ("rounds", "_parsed", "history", "roles")


def relabelled(record: Record, names: Names) -> Record:
    """A cohort, a run, a model or whatever holds them, with `names` throughout.

    No array is copied. What does not change stays the same object, and what was shared stays so.
    """
    seen: dict[int, Any] = {}

    def visit(value: Any) -> Any:
        if id(value) not in seen:
            seen[id(value)] = changed(value)
        return seen[id(value)]

    def changed(value: Any) -> Any:
        if isinstance(value, Names):
            return value if value == names else names
        if isinstance(value, Outcome):
            outcome = named_outcome(value, names)
            return value if outcome == value else outcome
        if isinstance(value, Column | Feature):
            naming = value.naming.overlaid(names.columns.get(value.name))
            named = value if naming == value.naming else value.with_naming(naming)
            return value if named.naming == value.naming else named
        if type(value) is tuple and value and _is_record(value[0]):
            parts = tuple(map(visit, value))
            return value if all(map(is_, parts, value)) else parts
        return with_parts(value) if _is_record(value) else value

    def with_parts(value: Any) -> Any:
        is_struct = isinstance(value, Struct)
        own = value.__struct_fields__ if is_struct else [one.name for one in fields(value)]
        old = {name: getattr(value, name) for name in own if name not in _PASSED_OVER}
        new = {name: part for name in old if (part := visit(old[name])) is not old[name]}
        return (structs.replace if is_struct else replace)(value, **new) if new else value

    result: Record = visit(record)
    return result


def _is_record(value: object) -> bool:
    return isinstance(value, Struct) or (is_dataclass(value) and not isinstance(value, type))
