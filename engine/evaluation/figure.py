"""A named figure with its interval, written the same way wherever it is shown."""

from msgspec import Struct

from ..language import tr
from ..present.formats import PERCENT, percent_text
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
