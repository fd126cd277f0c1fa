"""Whether 1.234, or 1,234, is a little over one or a little over a thousand."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..numbers import NumberByMark, proven_mark
from ..table import Mark
from .habits import BY_SEPARATOR, FEWEST_PROOFS, Habits, count_fractions
from .remarks import Remarks
from .texts import Texts

_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}
_CODES = (0, 9, 99, 999, 9999)  # these stand beside numbers of any size
_HALFWAY = np.sqrt(1000)  # between the two readings
_NEAR, _FAR = 2, 10  # times outside the training range: a likely value, and a possible one


def settle_decimal_mark(
    texts: Texts, parsed: Sequence[NumberByMark | None], habits: Habits, remarks: Remarks
) -> tuple[Mark, str]:
    """The mark and, if nothing settles it, the column's doubt."""
    own = [texts.raw.decimal, *(one.proves for one in parsed if one)]
    proven = proven_mark(own) if any(own) and not habits.chosen else habits.decimal
    unclear = [bool(one and one.ambiguous) for one in parsed]
    if habits.chosen or not any(unclear):
        return proven or ".", ""
    example = texts.clean[unclear.index(True)]
    mark: Mark = "," if "," in example else "."
    fractions = np.abs([one.value(mark) for one in parsed if one and one.ambiguous])
    by_range = _by_range(fractions, mark, habits.span)
    if proven and not by_range and not _is_odd(texts, own, len(fractions), habits):
        return proven, ""
    decimal = _by_evidence(texts, parsed, mark, fractions, by_range, habits)
    if decimal is None:
        sentence = tr("Numbers such as 1{mark}234 could be read in two ways").format(mark=mark)
        remarks.texts(sentence, texts.raw, unclear)
        doubt = (
            tr('In "{name}", {text} could be read in two ways. Leave out thousands marks.')
            if habits.typed_in
            else tr(
                'In "{name}", {text} could have a decimal mark or a thousands mark, and nothing '
                "in the file settles which. Choose the decimal mark (--decimal on the command "
                "line), or save the file without thousands marks and with decimal points."
            )
        )
        return ".", doubt.format(name=texts.raw.name, text=example)
    return decimal, ""


def _is_odd(texts: Texts, own: Sequence[Mark | None], unclear: int, habits: Habits) -> bool:
    """Whether only a cell or two of the column go against the separator, as 1,2 among 1.010."""
    count = count_fractions(texts.raw) if own[0] else sum(map(bool, own))
    against = BY_SEPARATOR.get(habits.separator) not in (None, *own)
    return against and 0 < count < min(FEWEST_PROOFS, unclear)


def _by_evidence(
    texts: Texts,
    parsed: Sequence[NumberByMark | None],
    mark: Mark,
    fractions: Floats,
    by_range: Mark | None,
    habits: Habits,
) -> Mark | None:
    if habits.typed_in:  # the form asks for no thousands marks, so it never reads one
        usual = mark == "." or (habits.training and habits.training.decimal == mark)
        return mark if (by_range == mark or (usual and not by_range)) else None
    if by_range:
        return by_range
    sure = [one.value(mark) for one in parsed if one and not one.ambiguous]
    sizes = np.abs(sure if texts.raw.numbers is None else np.append(texts.raw.numbers, sure))
    by_size = _by_size(fractions, sizes[(sizes > 0) & ~np.isin(sizes, _CODES)], mark)
    by_separator = BY_SEPARATOR.get(habits.separator)
    if (habits.separator, mark) == (";", "."):  # programs write decimal points there too
        return by_size
    if by_size or by_separator:
        return proven_mark([by_size, by_separator])
    trained_with_commas = habits.training and habits.training.decimal == ","
    return "." if mark == "." and not trained_with_commas else None


def _by_range(fractions: Floats, mark: Mark, span: tuple[float, float] | None) -> Mark | None:
    """The reading that is of the size that training met, if the other is far from it."""
    if span is None:
        return None
    low, high = max(span[0], -span[1], 0), max(map(abs, span))
    typical = np.median(fractions)
    readings = {mark: typical, _OTHER[mark]: 1000 * typical}
    found = proven_mark(one for one, size in readings.items() if low / _FAR <= size <= high * _FAR)
    return found if found and low / _NEAR <= readings[found] <= high * _NEAR else None


def _by_size(fractions: Floats, sizes: Floats, mark: Mark) -> Mark | None:
    """Beside 987, 1,234 is a thousand and more. Beside 2 it is not."""
    if not len(sizes):
        return None
    halfway = _HALFWAY * np.median(fractions)
    # Among many whole numbers, a few with a mark are high results rather than fractions.
    mostly_whole = len(sizes) > len(fractions)
    if (sizes.max() if mostly_whole else np.median(sizes)) >= halfway:
        return _OTHER[mark]
    return None if mostly_whole else mark
