"""From a formula's text to its tree. Only what is listed here can be said, and it only computes."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from ...errors import InputError
from ...language import tr
from ...study import Kind
from ..table import Column, NameIndex
from .functions import FUNCTIONS, wrong_arguments
from .parts import (
    BLANK,
    Part,
    as_date,
    as_number,
    as_truth,
    comparable,
    constant,
    equal,
    mismatch,
    of_column,
    step,
    tidied,
)
from .syntax import Token, decimal_comma, parse, too_deep
from .tree import MAX_DEPTH, NO, YES, Derived, Operation

_ARITHMETIC: dict[type, Operation] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
}
_TRUE, _FALSE = (replace(constant(value), type="truth") for value in (1, 0))
_WORDS = {"blank": BLANK, "true": _TRUE, "false": _FALSE}  # unless a column has that name
_KINDS: dict[str, Kind] = {"truth": "category", "text": "category", "date": "date"}


def compile_formula(name: str, formula: str, columns: Sequence[Column]) -> Derived:
    """A mistake is refused by name. Types and spellings are settled here, once and for all."""
    part = _Compiler(formula, columns).whole()
    tree = tidied(part).node
    if part.type == "truth":
        tree = step("if", "text", part, constant(YES), constant(NO)).node
    derived = Derived(name, _KINDS.get(part.type, "number"), tree, part.unit)
    if not derived.sources:
        raise InputError(tr("The formula uses no column, so every row would get the same value."))
    return derived


class _Compiler:
    def __init__(self, formula: str, columns: Sequence[Column]) -> None:
        self._parsed, self._columns = parse(formula), columns
        self._index = NameIndex([column.name for column in columns])

    def whole(self) -> Part:
        return self._part(self._parsed.expression, 0)

    def _part(self, node: ast.expr, depth: int) -> Part:
        if depth > MAX_DEPTH:
            raise too_deep()

        def each(nodes: Sequence[ast.expr]) -> list[Part]:
            return [self._part(one, depth + 1) for one in nodes]

        match node:
            case ast.Name():
                return self._leaf(self._parsed.token(node))
            case ast.BinOp(op=ast.Add()):
                return _sum(each(_summands(node)))
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return _arithmetic(_ARITHMETIC[type(op)], *each([left, right]))
            case ast.UnaryOp(op, operand):
                return _unary(op, *each([operand]))
            case ast.BoolOp(op, values):
                truths = map(as_truth, each(values))
                return step("min" if isinstance(op, ast.And) else "max", "truth", *truths)
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
                options = right.elts if isinstance(right, ast.Tuple) and right.elts else [right]
                found = equal(each([left])[0], each(options))
                return found if isinstance(op, ast.In) else _negated(found)
            case ast.Compare(left, ops, rights):
                sides = each([left, *rights])
                links = list(map(_comparison, ops, sides, sides[1:]))
                return step("min", "truth", *links) if len(links) > 1 else links[0]
            case ast.Call(ast.Name() as called, arguments, []):
                return _call(self._parsed.token(called), each(arguments))
            case ast.Tuple([_, *_]):
                raise decimal_comma()
        raise InputError(tr("A sign or a value is missing next to a bracket or a comma."))

    def _leaf(self, token: Token) -> Part:
        if token.kind in ("number", "text"):
            if not token.text.strip():
                return BLANK
            return constant(float(token.text) if token.kind == "number" else token.text.strip())
        if (position := self._index.find(token.text)) is not None:
            return of_column(self._columns[position].settled())
        if token.kind == "word" and token.text.casefold() in _WORDS:
            return _WORDS[token.text.casefold()]
        names = {column.name.casefold(): column.name for column in self._columns}
        close = get_close_matches(token.text.casefold()[:200], names, 1)
        message = tr('There is no column "{name}". Did you mean "{close}"?')
        if not close:
            message = tr('There is no column "{name}". If it is a value, put it in quotes.')
        raise InputError(message.format(name=token.text, close=close and names[close[0]]))


def _summands(node: ast.expr) -> list[ast.expr]:
    """A long sum, as of a questionnaire's items, is one step."""
    found = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        found.append(node.right)
        node = node.left
    return [node, *reversed(found)]


def _sum(parts: Sequence[Part]) -> Part:
    """Days may be added to one date."""
    dates = [one for one in parts if one.type == "date"][:1]
    numbers = (one if one in dates else as_number(one) for one in parts)
    return step("add", "date" if dates else "number", *numbers)


def _arithmetic(op: Operation, left: Part, right: Part) -> Part:
    if op == "subtract" and "date" in (left.type, right.type):
        if right.type == "number":
            return step(op, "date", left, right)
        return replace(step("days", "number", as_date(right), as_date(left)), unit="days")
    return step(op, "number", as_number(left), as_number(right))


def _unary(op: ast.unaryop, part: Part) -> Part:
    if isinstance(op, ast.Not):
        return _negated(as_truth(part))
    number = as_number(part)
    if isinstance(op, ast.UAdd):
        return number
    if isinstance(number.node.value, float):
        return constant(-number.node.value)
    return step("subtract", "number", constant(0), number)


def _negated(truth: Part) -> Part:
    return step("subtract", "truth", constant(1), truth)


def _comparison(op: ast.cmpop, left: Part, right: Part) -> Part:
    if isinstance(op, ast.Eq | ast.NotEq):
        found = equal(left, [right])
        return found if isinstance(op, ast.Eq) else _negated(found)
    if isinstance(op, ast.In | ast.NotIn):
        raise InputError(tr('Join "in" to another comparison with "and".'))
    sides = comparable([left, right] if isinstance(op, ast.Lt | ast.LtE) else [right, left])
    if text := next((one for one in sides if one.type == "text"), None):
        raise mismatch(text, tr("a number"))
    return step("less" if isinstance(op, ast.Lt | ast.Gt) else "at_most", "truth", *sides)


def _call(token: Token, arguments: Sequence[Part]) -> Part:
    name = token.text.casefold()
    if token.kind != "word":
        raise InputError(tr('A sign is missing after "{text}".').format(text=token.written))
    if name not in FUNCTIONS:
        message = tr('There is no function "{name}". The functions are: {names}.')
        raise InputError(message.format(name=token.text, names=", ".join(sorted(FUNCTIONS))))
    function = FUNCTIONS[name]
    if not function.least <= len(arguments) <= function.most:
        raise wrong_arguments(name)
    return function.build(*arguments)
