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


def odds_factor(log_odds: float) -> float:
    return math.exp(min(log_odds, 700))  # exp overflows a little past this


def factor_text(log_odds: float) -> str:
    """What the odds are multiplied by: "× 2.4"."""
    factor = odds_factor(log_odds)
    style = ",.0f" if 10 <= factor < 1e6 else ".2f" if 0.1 <= factor < 10 else ".2g"
    if 1e-6 <= factor < 1e-4:
        style = ".6f"  # or it would come out as 3.8e-05
    return "×\N{NO-BREAK SPACE}" + format(factor, style)


def p_text(p: float | None) -> str:
    if p is None:
        return tr("undefined")
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
