"""The functions that a formula may call, each in terms of the tree's few operations."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from ...errors import InputError
from ...language import tr
from ..table import value_text
from .parts import Part, alike, as_date, as_number, as_truth, constant, mismatch, step, tidied
from .tree import MAX_STEPS, Operation


@dataclass(frozen=True)
class Function:
    example: str
    build: Callable[..., Part]
    least: int = 1  # arguments
    most: int = 1


def _numeric(op: Operation) -> Callable[..., Part]:
    return lambda *parts: step(op, "number", *map(as_number, parts))


def _extreme(op: Operation) -> Callable[..., Part]:
    def build(*parts: Part) -> Part:
        if any(one.type == "date" for one in parts):
            return step(op, "date", *map(as_date, parts))
        return _numeric(op)(*parts)

    return build


def _over(part: Part, divisor: float) -> Part:
    return step("divide", "number", part, constant(divisor))


def _elapsed(op: Operation, divisor: float, unit: str) -> Callable[..., Part]:
    def build(start: Part, end: Part) -> Part:
        time = step(op, "number", as_date(start), as_date(end))
        return replace(time if divisor == 1 else _over(time, divisor), unit=unit)

    return build


def _fixed(part: Part, example: str) -> float:
    if not (part.is_constant and part.type == "number" and isinstance(part.node.value, float)):
        raise InputError(tr("A plain number is needed, as in {example}.").format(example=example))
    return part.node.value


def _round(part: Part, decimals: Part | None = None) -> Part:
    places = 0.0 if decimals is None else _fixed(decimals, FUNCTIONS["round"].example)
    if not (places.is_integer() and abs(places) <= 12):
        raise InputError(tr("A number can be rounded to a whole number of decimals, up to 12."))
    scaled = step("multiply", "number", as_number(part), constant(10**places))
    return _over(step("round", "number", tidied(scaled)), 10**places)


def _if(*parts: Part) -> Part:
    if len(parts) % 2 == 0:
        raise wrong_arguments("if")
    (*results, otherwise), kind = alike([*parts[1::2], parts[-1]])
    branches = zip(map(as_truth, parts[:-1:2]), results, strict=True)
    return step("if", kind, *chain(*branches), otherwise)


def _firstknown(*parts: Part) -> Part:
    same, kind = alike(parts)
    return step("firstknown", kind, *same)


def _bands(part: Part, *limits: Part) -> Part:
    cuts = [_fixed(one, FUNCTIONS["bands"].example) for one in limits]
    if any(low >= high for low, high in pairwise(cuts)):
        raise InputError(tr("The limits of the bands must rise, each above the one before."))
    # These become a model's categories, so they are written in signs, and never translated.
    texts = [value_text("number", cut) for cut in cuts]
    names = [f"< {texts[0]}", *(f"{low} – < {high}" for low, high in pairwise(texts))]
    value = tidied(as_number(part))
    below = (step("less", "truth", value, constant(cut)) for cut in cuts)
    branches = zip(below, map(constant, names), strict=True)
    return step("if", "text", *chain(*branches), constant(f"≥ {texts[-1]}"))


def _part(reading: Part, which: Part) -> Part:
    if reading.type != "text":
        raise mismatch(reading, tr("a reading such as 120/80"))
    if _fixed(which, FUNCTIONS["part"].example) not in (1, 2):
        raise InputError(tr("A reading such as 120/80 has a part 1 and a part 2."))
    return step("part", "number", reading, which)


FUNCTIONS = {
    "if": Function('if(age >= 65, "older", "younger")', _if, 3, MAX_STEPS),
    "isblank": Function("isblank(died_on)", lambda one: step("isblank", "truth", one)),
    "firstknown": Function("firstknown(died_on, last_seen)", _firstknown, 2, MAX_STEPS),
    "bands": Function("bands(age, 40, 65)", _bands, 2, 50),
    "days": Function("days(admitted, left)", _elapsed("days", 1, "days"), 2, 2),
    "months": Function("months(admitted, left)", _elapsed("months", 1, "months"), 2, 2),
    "years": Function("years(born, admitted)", _elapsed("months", 12, "years"), 2, 2),
    "part": Function("part(BP, 1)", _part, 2, 2),
    "min": Function("min(a, b)", _extreme("min"), 2, MAX_STEPS),
    "max": Function("max(a, b)", _extreme("max"), 2, MAX_STEPS),
    "sum": Function("sum(a, b)", _numeric("add"), 2, MAX_STEPS),
    "mean": Function(
        "mean(a, b)", lambda *parts: _over(_numeric("add")(*parts), len(parts)), 2, MAX_STEPS
    ),
    "log": Function("log(a)", _numeric("log")),
    "ln": Function("ln(a)", _numeric("log")),
    "log10": Function("log10(a)", lambda one: _over(_numeric("log")(one), math.log(10))),
    "exp": Function("exp(a)", _numeric("exp")),
    "sqrt": Function("sqrt(a)", lambda one: _numeric("power")(one, constant(0.5))),
    "abs": Function("abs(a)", _numeric("abs")),
    "round": Function("round(a, 1)", _round, 1, 2),
    "floor": Function("floor(a)", lambda one: step("floor", "number", tidied(as_number(one)))),
}


def wrong_arguments(name: str) -> InputError:
    message = tr("{name} has too many or too few values in its brackets. It is used as {example}.")
    return InputError(message.format(name=name, example=FUNCTIONS[name].example))
