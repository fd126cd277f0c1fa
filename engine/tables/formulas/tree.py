"""A formula as plain data, which is all that scoring needs. docs/formulas.md defines each step.

A value is a number, a text or blank. A date is days since 1970, and true and false are 1 and 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from ...study import Kind

MAX_LENGTH = 10_000  # characters of one formula
MAX_DEPTH = 60  # steps inside each other
MAX_STEPS = 2_000  # of one formula's tree
MAX_NEW_COLUMNS = 200

YES, NO = "yes", "no"  # the values of a column that holds a comparison

Operation = Literal[
    "column", "constant",
    "add", "subtract", "multiply", "divide", "power",
    "log", "exp", "abs", "floor", "round", "tidy", "min", "max",
    "less", "at_most", "equal",
    "if", "isblank", "firstknown",
    "days", "months", "part",
]  # fmt: skip
# How many arguments each takes. The others take two or more.
_PARTS = {
    **dict.fromkeys(("column", "constant"), 0),
    **dict.fromkeys(("log", "exp", "abs", "floor", "round", "tidy", "isblank"), 1),
    **dict.fromkeys(
        ("subtract", "divide", "power", "less", "at_most", "days", "months", "part"), 2
    ),
}


class Node(Struct, frozen=True, omit_defaults=True):
    op: Operation
    args: tuple["Node", ...] = ()
    value: float | str | None = None  # a column's name, or a constant; None is blank

    def __post_init__(self) -> None:
        count = len(self.args)
        if count != _PARTS.get(self.op, max(count, 2)) or (self.op == "if" and count % 2 == 0):
            raise ValueError(f'"{self.op}" cannot have {count} arguments')

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting.extend(reversed(node.args))


class Derived(Struct, frozen=True):
    """A new column, checked against the table that it was made for."""

    name: str
    kind: Kind
    tree: Node
    unit: str = ""

    @property
    def sources(self) -> list[str]:
        """The columns that it reads, in the order in which it names them."""
        return list(dict.fromkeys(str(one.value) for one in self.tree.walk() if one.op == "column"))


def made_from(derived: Sequence[Derived], names: Iterable[str]) -> set[str]:
    """Every column that goes into any of these, however indirectly."""
    wanted, found = set(names), set[str]()
    for one in reversed(derived):
        if one.name in wanted or one.name in found:
            found.update(one.sources)
    return found
