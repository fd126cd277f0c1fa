"""A part of a formula with its type, and what may be done with parts of each type."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np

from ...errors import InputError
from ...language import tr
from ..marks import cell_key, two_answers
from ..table import Column, listed, value_text
from ..values import find_level
from .syntax import too_deep
from .tree import MAX_DEPTH, MAX_STEPS, Node, Operation

Type = Literal["number", "truth", "text", "date", "blank"]


@dataclass(frozen=True, eq=False)
class Part:
    node: Node
    type: Type
    column: Column | None = None  # if it is nothing but that
    unit: str = ""
    depth: int = 1
    steps: int = 1

    @property
    def is_constant(self) -> bool:
        return self.node.op == "constant"


BLANK = Part(Node("constant"), "blank")


def constant(value: float | str) -> Part:
    if isinstance(value, str):
        return Part(Node("constant", value=value), "text")
    return Part(Node("constant", value=float(value)), "number")


def of_column(column: Column) -> Part:
    kind: Type = "text" if column.has_levels else "date" if column.kind == "date" else "number"
    return Part(Node("column", value=column.name), kind, column)


def step(op: Operation, result: Type, *parts: Part) -> Part:
    depth, steps = 1 + max(one.depth for one in parts), 1 + sum(one.steps for one in parts)
    if depth > MAX_DEPTH:
        raise too_deep()
    if steps > MAX_STEPS:
        message = tr("A formula may have {limit:,} steps. Split it into two columns.")
        raise InputError(message.format(limit=MAX_STEPS))
    return Part(Node(op, tuple(one.node for one in parts)), result, depth=depth, steps=steps)


def tidied(part: Part) -> Part:
    """Rid of the rounding of binary arithmetic, in which 1.2 - 0.9 falls short of 0.3."""
    exact = part.type != "number" or part.node.op in ("column", "constant", "tidy")
    return part if exact else step("tidy", "number", part)


def as_number(part: Part) -> Part:
    if part.type in ("number", "truth", "blank"):
        return part
    if answer := _yes_or_no(part):
        return answer
    raise mismatch(part, tr("a number"))


def as_truth(part: Part) -> Part:
    if part.type in ("truth", "blank"):
        return part
    if answer := _yes_or_no(part):
        return answer
    raise mismatch(part, tr("a condition such as age >= 65"))


def as_date(part: Part) -> Part:
    if part.type in ("date", "blank"):
        return part
    if part.type == "text" and part.is_constant:
        try:
            day = date.fromisoformat(str(part.node.value))
        except ValueError:
            pass
        else:
            return replace(constant((day - date(1970, 1, 1)).days), type="date")
    raise mismatch(part, tr('a date column, or a date in quotes such as "2024-03-31",'))


def _yes_or_no(part: Part) -> Part | None:
    """A column of yes and no, or of 1 and 0, as a truth. Any other value of it is blank."""
    column = part.column
    if column is None or column.kind in ("date", "text"):
        return None
    yes, no = constant(1), constant(0)
    if column.has_levels:
        answers = two_answers([cell_key(level) for level in column.levels])
        words = {answers.get(cell_key(level)): level for level in column.levels}
        if not words.keys() & {"yes", "no"}:
            return None
        yes, no = (constant(words.get(answer, answer)) for answer in ("yes", "no"))
    elif not np.all((column.values == 0) | (column.values == 1) | np.isnan(column.values)):
        return None
    is_yes, is_no = (step("equal", "truth", part, each) for each in (yes, no))
    return step("if", "truth", is_yes, constant(1), is_no, constant(0), BLANK)


def alike(parts: Sequence[Part]) -> tuple[list[Part], Type]:
    """The parts as one type, so that any of them can stand in for another."""
    types = {one.type for one in parts} - {"blank"}
    if "date" in types:
        return [as_date(one) for one in parts], "date"
    if len(types) <= 1:
        return list(parts), types.pop() if types else "blank"
    numbers = [as_number(one) for one in parts]
    return numbers, "number" if "number" in types else "truth"


def equal(left: Part, options: Sequence[Part]) -> Part:
    """Whether `left` is any of the options."""
    if any(one.type == "blank" for one in (left, *options)):
        raise InputError(tr("Nothing equals a blank. Ask with isblank( ) instead."))
    if left.is_constant and len(options) == 1:
        left, options = options[0], [left]
    if left.column and left.type == "text":
        options = [_level(left.column, one) if one.is_constant else one for one in options]
    return step("equal", "truth", *comparable([left, *options]))


def comparable(parts: Sequence[Part]) -> list[Part]:
    same, kind = alike(parts)
    if kind == "date" and any(one.is_constant for one in same):  # which stands for its whole day
        return [one if one.is_constant else step("floor", "date", one) for one in same]
    return [tidied(one) for one in same]


def _level(column: Column, wanted: Part) -> Part:
    """A value that the column lacks is most likely mistyped."""
    value = wanted.node.value
    text = value if isinstance(value, str) else value_text("number", value or 0.0)
    if column.kind == "text":
        raise identifier_quoted(column.name)
    position = find_level(column.levels, column.rules, text)
    if position is None:
        message = tr('"{name}" has no value "{value}". Its values are: {values}.')
        raise InputError(message.format(name=column.name, value=text, values=listed(column.levels)))
    return constant(column.levels[position])


def identifier_quoted(name: str) -> InputError:
    message = tr(
        'The values of "{name}" could name a patient, and a formula is saved with the model, so '
        "it cannot quote them. To leave patients out, use a filter."
    )
    return InputError(message.format(name=name))


def mismatch(part: Part, wanted: str) -> InputError:
    held = {
        "number": tr("a number"),
        "truth": tr("a condition"),
        "text": tr("a category or text"),
        "date": tr("a date"),
        "blank": tr("a blank"),
    }[part.type]
    if part.node.op in ("column", "constant") and part.node.value is not None:
        value = part.node.value
        name = value if isinstance(value, str) else value_text("number", value)
        message = tr('"{name}" is {held}, but {wanted} is needed there.')
        return InputError(message.format(name=name, held=held, wanted=wanted))
    message = tr("A part of the formula gives {held}, but {wanted} is needed there.")
    return InputError(message.format(held=held, wanted=wanted))
