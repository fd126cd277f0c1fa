"""The five methods on offer, each with its usual settings, and lists of settings to try."""

import math
import re

from msgspec import structs

from .errors import InputError
from .language import tr
from .study import PRESETS, Method, RuleName

MOST_RUNS = 10  # from one list: as many as a plot has colours
METHODS: dict[RuleName, Method] = {
    "discrete": PRESETS["textbook"],
    **{
        rule: structs.replace(PRESETS["recommended"], rule=rule)
        for rule in ("gentle", "real", "logit", "gradient")
    },
}
# What the user knows of the predictors holds whichever method learns from them.
_STEERING = "increasing", "decreasing", "max_predictors", "forced"


def switched(method: Method, rule: RuleName) -> Method:
    """Another method with its usual settings, and the same steering."""
    kept = {name: value for name, value in structs.asdict(method).items() if name in _STEERING}
    return structs.replace(METHODS[rule], **kept)


def listed_numbers(text: str, low: float, high: float, whole: bool = False) -> list[float]:
    """The distinct numbers of "1, 0.5, 0.1" or "1; 0,5; 0,1", in their order.

    A comma between digits is a decimal mark, unless the text has a point. Among whole numbers it
    could group thousands or part two numbers, so there it is refused.
    """
    numbers = []
    for word in filter(
        None, re.split(r"[\s;,]+" if "." in text and not whole else r",?[\s;]+|,$", text)
    ):
        plain = re.fullmatch(r"\d+" if whole else r"\d*[.,]?\d+", word)
        number = float(word.replace(",", ".")) if plain else math.nan
        if not low <= number <= high:
            message = tr("“{word}” is no {kind} from {low:g} to {high:g}. Put spaces between them.")
            kind = tr("whole number") if whole else tr("number")
            raise InputError(message.format(word=word, kind=kind, low=low, high=high))
        numbers.append(number)
    numbers = list(dict.fromkeys(numbers))
    if not 0 < len(numbers) <= MOST_RUNS:
        raise InputError(tr("Give from 1 to {count} numbers.").format(count=MOST_RUNS))
    return numbers
