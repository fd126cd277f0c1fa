"""A 2 x 2 matrix and every metric that follows from it. An undefined metric is NaN."""

from dataclasses import dataclass
from typing import Generic, TypeVar, cast

import numpy as np

from ..arrays import Floats

# One matrix, or one for each cut-off, class or resample: the formulas are the same.
Number = TypeVar("Number", float, Floats)


def ratio(part: Number, whole: Number | float) -> Number:
    """A quotient that is NaN where there is nothing to divide by."""
    quotient = part / np.where(whole == 0, np.nan, whole)
    return cast(Number, quotient if quotient.ndim else float(quotient))


def defined(value: float) -> float | None:
    """A metric as it leaves the engine: None where it is undefined."""
    return float(value) if np.isfinite(value) else None


@dataclass(frozen=True)
class Counts(Generic[Number]):
    tp: Number
    fp: Number
    fn: Number
    tn: Number

    @property
    def rows(self) -> Number:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def prevalence(self) -> Number:
        return ratio(self.tp + self.fn, self.rows)

    @property
    def error(self) -> Number:
        return ratio(self.fp + self.fn, self.rows)

    @property
    def accuracy(self) -> Number:
        return ratio(self.tp + self.tn, self.rows)

    @property
    def sensitivity(self) -> Number:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Number:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def precision(self) -> Number:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def npv(self) -> Number:
        return ratio(self.tn, self.tn + self.fn)

    @property
    def positive_likelihood_ratio(self) -> Number:
        return ratio(self.sensitivity, 1 - self.specificity)

    @property
    def negative_likelihood_ratio(self) -> Number:
        return ratio(1 - self.sensitivity, self.specificity)

    def f_score(self, beta: float = 1.0) -> Number:
        found = (1 + beta**2) * self.tp
        return ratio(found, found + beta**2 * self.fn + self.fp)

    def cost(self, miss: float, false_alarm: float) -> Number:
        """The cost-sensitive error: the mean cost of a row."""
        return ratio(miss * self.fn + false_alarm * self.fp, self.rows)

    def net_benefit(self, threshold: Number | float) -> Number:
        """Events found in a row, less false alarms weighed by the odds of the threshold."""
        return ratio(self.tp - ratio(self.fp * threshold, 1 - threshold), self.rows)

    def at_prevalence(self, prevalence: float | None) -> "Counts[Number]":
        """As many rows, with the same sensitivity and specificity, at another prevalence."""
        if prevalence is None:
            return self
        events = ratio(self.rows * prevalence, self.tp + self.fn)
        others = ratio(self.rows * (1 - prevalence), self.fp + self.tn)
        return Counts(self.tp * events, self.fp * others, self.fn * events, self.tn * others)
