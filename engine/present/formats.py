"""Numbers as text, written the same way wherever they are shown."""

import math

from ..language import tr

PERCENT = " %"


def percent_text(share: float, decimals: int | None = None) -> str:
    """To three digits, or to so many decimals; never rounded to none or all."""
    if not math.isfinite(share):
        return tr("undefined")
    for extra in range(13):
        style = f".{3 + extra}g" if decimals is None else f".{decimals + extra}f"
        text = format(100 * share, style)
        if float(text) not in (0, 100) or share in (0, 1):
            break
    return text + PERCENT


def count_text(count: float) -> str:
    """A count, or the mean of one over repeats."""
    return f"{count:,.0f}" if count == round(count) else f"{count:,.1f}"


def ratio_text(cost_ratio: float) -> str:
    return f"{cost_ratio:.3g}" if cost_ratio < 100 else f"{cost_ratio:,.0f}"
