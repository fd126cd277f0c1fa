"""Reading a formula as people write one. Python's parser gives it its shape, and nothing is run.

Each name, number and text is swapped for a stand-in first, so that the parser sees only stand-ins
and the few signs below.
"""

import ast
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from ...errors import InputError
from ...language import tr
from .tree import MAX_DEPTH, MAX_LENGTH

_BRACKETED = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]|`(?:[^`]|``)*`"
_WORD = r"[^\W\d²³](?:[^\W²³]|\.)*"
_TOKEN = re.compile(
    rf"""(?P<column>{_BRACKETED})
    |(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”|‘[^’]*’)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<power>[²³])
    |(?P<word>{_WORD})
    |(?P<sign><=|>=|<>|!=|==|\*\*|&&|\|\||\S)""",
    re.VERBOSE,
)
_KEYWORDS = ("and", "or", "not", "in")
_SIGNS = {
    sign: sign
    for sign in ["+", "-", "*", "/", "**", "(", ")", ",", "<", "<=", ">", ">=", "==", "!="]
} | {
    **{"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "^": "**", ";": ","},
    **{"×": "*", "÷": "/", "−": "-", "（": "(", "）": ")", "，": ","},
    **{"&": "and", "&&": "and", "|": "or", "||": "or"},
}
_DEFINITION = re.compile(rf"((?:{_BRACKETED})\s*|[^=]*)=(?!=)(.*)", re.DOTALL)
_POWERS = {"²": "2", "³": "3"}


class Token(NamedTuple):
    kind: Literal["column", "text", "number", "word", "sign"]  # a word may be a column too
    text: str  # without its quotes or brackets
    written: str


@dataclass(frozen=True)
class Parsed:
    expression: ast.expr  # each of its names stands for a token
    tokens: tuple[Token, ...]

    def token(self, stand_in: ast.Name) -> Token:
        return self.tokens[int(stand_in.id[1:])]


def split_definition(text: str) -> tuple[str, str]:
    """The two sides of NAME = FORMULA."""
    found = _DEFINITION.fullmatch(text.strip())
    name = found[1].strip() if found else ""
    if not found or not name or name[-1] in "<>!":
        message = tr('A new column is written as NAME = FORMULA, which "{text}" is not.')
        raise InputError(message.format(text=text[:80]))
    return _unwrapped(name) if re.fullmatch(_BRACKETED, name) else name, found[2].strip()


def written_name(name: str) -> str:
    """A column's name as a formula has to write it."""
    if re.fullmatch(_WORD, name) and name.casefold() not in _KEYWORDS:
        return name
    return f"[{name}]" if re.fullmatch(_BRACKETED, f"[{name}]") else _wrapped(name, "`")


def reworded(formula: str, word_for: Callable[[str], str | None]) -> str:
    """For people to read: with other words for the columns that have them."""

    def swapped(found: re.Match[str]) -> str:
        called = formula[found.end() :].lstrip().startswith("(")
        if found.lastgroup not in ("column", "word") or called:
            return found[0]
        word = word_for(_unwrapped(found[0]) if found.lastgroup == "column" else found[0])
        return found[0] if word is None else written_name(word)

    return _TOKEN.sub(swapped, formula)


def written_text(text: str) -> str:
    return _wrapped(text, '"')


def _wrapped(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark


def _unwrapped(written: str) -> str:
    mark, inside = written[0], written[1:-1]
    return inside.replace(mark * 2, mark) if mark in "`\"'" else inside


def parse(formula: str) -> Parsed:
    if len(formula) > MAX_LENGTH:
        message = tr("A formula may have {limit:,} characters, and this one has {count:,}.")
        raise InputError(message.format(limit=MAX_LENGTH, count=len(formula)))
    tokens = _tokens(formula)
    if not tokens:
        raise InputError(tr("The formula is empty."))
    _check_brackets(tokens)
    _check_neighbours(tokens)
    words = [_for_python(token, position) for position, token in enumerate(tokens)]
    try:
        return Parsed(ast.parse(" ".join(words), mode="eval").body, tuple(tokens))
    except SyntaxError as error:
        position = " ".join(words)[: (error.offset or 0) - 1].count(" ")
        last = not error.offset or position >= len(tokens) - 1
        message = (
            tr('Something is missing at the end of the formula, next to "{text}".')
            if last
            else tr('Something is missing or out of place next to "{text}".')
        )
        raise InputError(message.format(text=tokens[-1 if last else position].written)) from error
    except (RecursionError, MemoryError) as error:  # how the parser says "too deep"
        raise too_deep() from error


def too_deep() -> InputError:
    message = tr("A formula may have {limit} steps inside each other. Split it into two columns.")
    return InputError(message.format(limit=MAX_DEPTH))


def _tokens(formula: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(formula):
        written = found[0]
        if found.lastgroup == "column":
            tokens.append(Token("column", _unwrapped(written), written))
        elif found.lastgroup == "text":
            tokens.append(Token("text", _unwrapped(written), written))
        elif found.lastgroup == "number":
            if not math.isfinite(float(written)):
                raise InputError(tr("The number {text} is too large.").format(text=written[:30]))
            tokens.append(Token("number", written, written))
        elif found.lastgroup == "sign":
            tokens.append(Token("sign", _sign(written), written))
        elif found.lastgroup == "power":
            tokens += [Token("sign", "**", written), Token("number", _POWERS[written], written)]
        elif written.casefold() in _KEYWORDS:
            tokens.append(Token("sign", written.casefold(), written))
        else:
            tokens.append(Token("word", written, written))
    return tokens


def _sign(written: str) -> str:
    if written in _SIGNS:
        return _SIGNS[written]
    if written in "\"'“‘`[":
        raise InputError(tr("A {sign} is opened and never closed.").format(sign=written))
    message = tr(
        'A formula cannot use the sign "{sign}". If it is part of a column\'s name, put the name '
        "in square brackets."
    )
    raise InputError(message.format(sign=written))


def _check_brackets(tokens: list[Token]) -> None:
    depth = 0
    for sign in (token.text for token in tokens if token.kind == "sign"):
        depth += (sign == "(") - (sign == ")")
        if depth < 0:
            raise InputError(tr("A ) closes a bracket that was never opened."))
        if depth > MAX_DEPTH:
            raise too_deep()
    if depth:
        raise InputError(tr("A {sign} is opened and never closed.").format(sign="("))
    if {";", ","} <= {token.written for token in tokens}:
        raise decimal_comma()


def decimal_comma() -> InputError:
    return InputError(
        tr("A comma is out of place. Write decimals with a point, and thousands without a mark.")
    )


def _check_neighbours(tokens: list[Token]) -> None:
    for first, second in pairwise(tokens):
        if first.kind != "sign" and second.kind != "sign":
            message = tr(
                'A sign is missing between "{first}" and "{second}". A name with a space goes in '
                "square brackets, as [weight kg]."
            )
            raise InputError(message.format(first=first.written, second=second.written))


def _for_python(token: Token, position: int) -> str:
    return token.text if token.kind == "sign" else f"_{position}"
