"""Whether 1.234, or 1,234, is a little over one or a little over a thousand."""

from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...language import tr
from ..numbers import Number, proven_mark
from ..table import Mark
from .habits import Habits
from .remarks import Remarks
from .texts import Texts


def settle_decimal_mark(
    texts: Texts, parsed: Sequence[Number | None], habits: Habits, remarks: Remarks
) -> Mark:
    """Ask the user's choice, the column's other cells, the rest of the file, and last custom."""
    own = [texts.raw.decimal, *(one.proves for one in parsed if one)]
    proven = proven_mark(own) if any(own) and not habits.chosen else habits.decimal
    unclear = [bool(one and one.ambiguous) for one in parsed]
    if proven or not any(unclear):
        return proven or "."
    example = texts.clean[unclear.index(True)]
    mark: Mark = "," if "," in example else "."
    if habits.typed_in and mark == "," and habits.training and habits.training.decimal != ",":
        message = tr('In "{name}", {text} could be read in two ways. Leave out thousands marks.')
        raise InputError(message.format(name=texts.raw.name, text=example))
    decimal = _by_size(texts, parsed, mark) or _by_custom(mark, habits)
    if (mark, decimal) != (".", ".") or habits.separator == ";":
        sentence = tr(
            "Numbers such as 1{mark}234 are ambiguous here, and were read as {value}. "
            "If that is wrong, set the decimal mark"
        ).format(mark=mark, value="1.234" if decimal == mark else "1234")
        remarks.texts(sentence, texts.raw, unclear)
    return decimal


def _by_size(texts: Texts, parsed: Sequence[Number | None], mark: Mark) -> Mark | None:
    """Beside 987, 1,234 is a thousand and more. Beside 2 it is not."""
    sure = [one.value(mark) for one in parsed if one and not one.ambiguous]
    sizes = np.abs(sure if texts.raw.numbers is None else np.append(texts.raw.numbers, sure))
    sizes = sizes[sizes > 0]
    if not len(sizes):
        return None
    as_fractions = np.median([abs(one.value(mark)) for one in parsed if one and one.ambiguous])
    if np.median(sizes) < np.sqrt(1000) * as_fractions:
        return mark
    return "." if mark == "," else ","


def _by_custom(mark: Mark, habits: Habits) -> Mark:
    trained = habits.training.decimal if habits.training else None
    if mark == ",":
        return "," if trained == "," or habits.separator == ";" else "."
    return "," if trained == "," and habits.separator == ";" else "."
