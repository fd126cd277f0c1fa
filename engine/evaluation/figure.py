"""A named figure with its interval, written the same way wherever it is shown."""

from msgspec import Struct

from ..language import tr
from .counts import defined
from .sampling import Interval


class Figure(Struct, frozen=True):
    key: str  # never translated
    name: str
    explanation: str  # one line
    value: float | None  # None: undefined
    interval: Interval | None = None  # 95 %
    percent: bool = False

    @property
    def value_text(self) -> str:
        return tr("undefined") if self.value is None else self._text(self.value)

    @property
    def interval_text(self) -> str:
        if self.interval is None:
            return ""
        low, high = map(self._text, self.interval)
        return tr("{low} to {high}").format(low=low.removesuffix(PERCENT), high=high)

    @property
    def text(self) -> str:
        return f"{self.value_text} ({self.interval_text})" if self.interval else self.value_text

    def _text(self, value: float) -> str:
        if self.percent:
            return percent_text(value, decimals=1)
        size = abs(value)
        return f"{value:z,.{3 if size < 2 else 2 if size < 10 else 1}f}"


PERCENT = " %"


def percent_text(share: float, decimals: int | None = None) -> str:
    """To three digits, or to so many decimals; never rounded to none or all."""
    if defined(share) is None:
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
