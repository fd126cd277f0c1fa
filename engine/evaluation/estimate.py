"""A number with its confidence interval. Model files hold metrics in this form."""

import math

from msgspec import Struct

Interval = tuple[float, float]


class Estimate(Struct, frozen=True):
    value: float | None  # None: undefined on these rows
    low: float | None = None  # the 95% CI, where there is one
    high: float | None = None

    @classmethod
    def of(cls, value: float | None, interval: Interval | None = None) -> "Estimate":
        """NaN and the infinities are undefined."""
        if value is None or not math.isfinite(value):
            return cls(None)
        return cls(float(value), *map(float, interval or ()))

    @property
    def interval(self) -> Interval | None:
        return None if self.low is None or self.high is None else (self.low, self.high)


Estimates = dict[str, Estimate]  # by the metric's key, which is never translated
