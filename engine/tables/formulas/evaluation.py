"""Working out a formula's tree for every row at once. No row has a say in another's value."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ..marks import cell_key
from ..table import CellRules, Column
from .elapsed import days_between, months_between, within_calendar
from .tree import NO, YES, Derived, Node

_NUMBER = r"([0-9]{1,15}(?:[.,][0-9]{1,15})?)"
_READING = re.compile(rf"{_NUMBER} ?[/\\／] ?{_NUMBER}[^0-9/]*")
_DIGITS = 12  # that `tidy` keeps
_SCALES = 10.0 ** np.arange(23)  # the powers of ten that a float holds exactly
_CANCELLED = 1e-14  # a sum this small beside its first term is only rounding


class _Values(NamedTuple):
    numbers: Floats  # [row], or [1] for a constant. NaN is blank
    levels: tuple[str, ...] = ()  # of texts, whose numbers are positions in these


def evaluate(derived: Derived, columns: Mapping[str, Column]) -> Column:
    """`columns` has at least the formula's sources, by name."""
    with np.errstate(all="ignore"):
        values, levels = _evaluate(derived.tree, columns)
    values = np.broadcast_to(values, len(columns[derived.sources[0]].values)) + 0.0
    if levels == (YES, NO):
        values, levels = 1 - values, (NO, YES)
    values = within_calendar(values) if derived.kind == "date" else values
    return Column(derived.name, derived.kind, values, levels, CellRules(unit=derived.unit))


def reading_parts(text: str) -> tuple[float, float] | None:
    """The two numbers of a reading such as 120/80 or 120/80 mmHg."""
    found = _READING.fullmatch(text)
    return (float(found[1].replace(",", ".")), float(found[2].replace(",", "."))) if found else None


def _evaluate(node: Node, columns: Mapping[str, Column]) -> _Values:
    if node.op == "column":
        column = columns[str(node.value)]
        return _Values(column.values, column.levels)
    if node.op == "constant":
        if isinstance(node.value, str):
            return _Values(np.zeros(1), (node.value,))
        return _Values(np.array([np.nan if node.value is None else node.value]))
    # One at a time, so that a formula of many parts holds only a few columns.
    parts = (_evaluate(one, columns) for one in node.args)
    if node.op in _OF_ANY_TYPE:
        return _OF_ANY_TYPE[node.op](parts, len(node.args))
    numbers = (one.numbers for one in parts)
    found = _OF_ONE[node.op](*numbers) if node.op in _OF_ONE else reduce(_OF_TWO[node.op], numbers)
    return _Values(np.where(np.isfinite(found), found, np.nan))


def _unless_blank(result: Floats | Bools, left: Floats, right: Floats) -> Floats:
    return np.where(np.isnan(left) | np.isnan(right), np.nan, result)


def _add(left: Floats, right: Floats) -> Floats:
    total = left + right
    return np.where(np.abs(total) < _CANCELLED * np.abs(left), 0.0, total)


def _tidy(values: Floats) -> Floats:
    decimals = _DIGITS - 1 - np.floor(np.log10(np.abs(values)))
    within = (decimals >= 0) & (decimals < len(_SCALES))
    scale = _SCALES[np.where(within, decimals, 0).astype(np.intp)]
    return np.where(within, np.rint(values * scale) / scale, values)


class _Texts:
    """The texts of several parts under one numbering. Letter case makes no difference."""

    def __init__(self) -> None:
        self.levels: list[str] = []
        self._positions: dict[str, int] = {}

    def renumbered(self, part: _Values) -> Floats:
        if not part.levels:
            return part.numbers
        return _looked_up([self._position(level) for level in part.levels], part.numbers)

    def _position(self, level: str) -> int:
        position = self._positions.setdefault(cell_key(level), len(self.levels))
        if position == len(self.levels):
            self.levels.append(level)
        return position


def _looked_up(by_level: Sequence[float], codes: Floats) -> Floats:
    return np.array([*by_level, np.nan]).take(np.fmin(codes, len(by_level)).astype(np.intp))


def _equal(parts: Iterator[_Values], _count: int) -> _Values:
    texts = _Texts()
    left = texts.renumbered(next(parts))
    found, blank = np.zeros(1, bool), np.isnan(left)
    for right in map(texts.renumbered, parts):
        found, blank = found | (left == right), blank | np.isnan(right)
    return _Values(np.where(blank, np.nan, found))


def _if(parts: Iterator[_Values], count: int) -> _Values:
    texts, found, waiting = _Texts(), np.full(1, np.nan), np.ones(1, bool)
    for _ in range(count // 2):
        condition = next(parts).numbers
        found = np.where(waiting & (condition == 1), texts.renumbered(next(parts)), found)
        waiting = waiting & (condition == 0)
    return _Values(np.where(waiting, texts.renumbered(next(parts)), found), tuple(texts.levels))


def _firstknown(parts: Iterator[_Values], _count: int) -> _Values:
    texts, found = _Texts(), np.full(1, np.nan)
    for values in map(texts.renumbered, parts):
        found = np.where(np.isnan(found), values, found)
    return _Values(found, tuple(texts.levels))


def _part(parts: Iterator[_Values], _count: int) -> _Values:
    readings, which = parts
    pairs = (reading_parts(level) or (np.nan, np.nan) for level in readings.levels)
    position = int(which.numbers[0]) - 1
    return _Values(_looked_up([pair[position] for pair in pairs], readings.numbers))


_OF_ONE: dict[str, Callable[[Floats], Floats]] = {
    "log": np.log,
    "exp": np.exp,
    "abs": np.abs,
    "floor": np.floor,
    "round": lambda values: np.trunc(values + np.copysign(0.5, values)),
    "tidy": _tidy,
}
_OF_TWO: dict[str, Callable[[Floats, Floats], Floats]] = {
    "add": _add,
    "subtract": lambda left, right: _add(left, -right),
    "multiply": np.multiply,
    "divide": np.divide,
    "power": lambda left, right: _unless_blank(left**right, left, right),
    "min": np.minimum,
    "max": np.maximum,
    "less": lambda left, right: _unless_blank(left < right, left, right),
    "at_most": lambda left, right: _unless_blank(left <= right, left, right),
    "days": days_between,
    "months": months_between,
}
_OF_ANY_TYPE: dict[str, Callable[[Iterator[_Values], int], _Values]] = {
    "equal": _equal,
    "if": _if,
    "isblank": lambda parts, _count: _Values(1.0 * np.isnan(next(parts).numbers)),
    "firstknown": _firstknown,
    "part": _part,
}
