"""Whether risks mean what they say."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .estimate import Interval
from .logistic import expit, fit_line, logit
from .sampling import Sampling, Z
from .smooth_calibration import SmoothCurve, smooth_curve

MAX_GROUPS = 10
ROWS_A_GROUP = 20  # fewer, and a group shows little but noise
_LEAST_MISCALIBRATION = 1.25  # a ratio of odds: a mean risk of 10 % for a true 12 %
SUREST = float(np.finfo(float).eps)  # a risk of 0 or 1 is taken as this close to it


@dataclass(frozen=True)
class RiskBin:
    """Rows of similar risk: a dot on the calibration plot."""

    risk: float
    observed: float
    interval: Interval


@dataclass(frozen=True, eq=False)
class Fitted:
    """A coefficient, and for each [repeat, row] a term whose mean is its error in a resample."""

    value: float
    influence: Floats


def log_losses(risks: Floats, labels: Ints) -> Floats:
    """[repeat, row] losses of [repeat, row, class] risks."""
    of_truth = np.take_along_axis(risks, labels[None, :, None], axis=-1)[..., 0]
    return -np.log(np.maximum(of_truth, SUREST))


class Calibration:
    def __init__(self, risks: Floats, events: Bools, sampling: Sampling) -> None:
        self._risks = risks  # [repeat, row]
        self._events = np.broadcast_to(events, risks.shape)
        self.sampling = sampling

    @cached_property
    def groups(self) -> list[RiskBin]:
        """Of about equal size, in rising order. Equal risks are never parted."""
        count = min(max(self._risks.shape[1] // ROWS_A_GROUP, 3), MAX_GROUPS)
        edges = np.quantile(self._risks, np.arange(1, count) / count, method="inverted_cdf")
        mean = self.sampling.mean
        # A run of equal risks at the top would otherwise swallow every row since the last edge.
        highest = self._risks.max()
        edges[edges == highest] = np.nextafter(highest, 0)
        places = np.searchsorted(edges, self._risks)
        return [
            RiskBin(mean(self._risks, among), mean(self._events, among), interval)
            for among in (places == place for place in range(count))
            if (interval := self.sampling.wilson(self._events, among))
        ]

    @cached_property
    def _logits(self) -> Floats:
        return logit(np.clip(self._risks, SUREST, 1 - SUREST))

    @cached_property
    def slope(self) -> Fitted | None:
        """Of the outcome on the log-odds. There is none unless the classes' risks overlap."""
        logits, events = self._logits, self._events
        weights = self.sampling.weighted(np.ones(logits.shape))
        of_events, of_others = logits[events & (weights > 0)], logits[~events & (weights > 0)]
        if not len(of_events) or not len(of_others):
            return None
        if of_events.min() >= of_others.max() or of_others.min() >= of_events.max():
            return None
        slope, intercept = fit_line(logits.ravel(), events.ravel(), weights.ravel())
        fitted = expit(intercept + slope * logits)
        weights = weights * fitted * (1 - fitted)
        centred = logits - np.average(logits, weights=weights)
        return _fitted(slope, centred * (events - fitted), (weights * centred**2).mean())

    @cached_property
    def smooth(self) -> SmoothCurve | None:
        return smooth_curve(self._logits, self._events, self.sampling) if self.slope else None

    @cached_property
    def log_observed_expected(self) -> Fitted | None:
        """The logarithm of the events seen over the events that the risks foretell."""
        observed, expected = self.sampling.mean(self._events), self.sampling.mean(self._risks)
        if not (observed > 0 and expected > 0):
            return None
        influence = self._events / observed - self._risks / expected
        return Fitted(float(np.log(observed / expected)), influence)

    @cached_property
    def intercept(self) -> Fitted | None:
        """Calibration in the large: the shift in log-odds that makes the mean risk right."""
        mean = self.sampling.mean
        share = mean(self._events)
        if not 0 < share < 1:
            return None
        shift = 0.0
        for _ in range(100):
            fitted = expit(shift + self._logits)
            gap, information = share - mean(fitted), mean(fitted * (1 - fitted))
            if abs(gap) < 1e-10:
                break
            # Newton's step, kept short so that it cannot leap into a flat tail.
            shift += float(gap / max(information, abs(gap)))
        return _fitted(shift, self._events - fitted, information)

    @property
    def level(self) -> tuple[float, float]:
        """The mean risk, and the share that had the event."""
        return self.sampling.mean(self._risks), self.sampling.mean(self._events)

    @property
    def level_is_off(self) -> bool:
        """By enough to matter, and beyond chance."""
        sampling, intercept, (risk, observed) = self.sampling, self.intercept, self.level
        if intercept is None:
            return False
        odds = sorted([risk * (1 - observed), observed * (1 - risk)])
        errors = sampling.weighted(intercept.influence) / self._risks.shape[1]
        sure = abs(intercept.value) > Z * np.sqrt(sampling.inflation * sampling.variance(errors))
        return bool(sure and odds[1] >= _LEAST_MISCALIBRATION * odds[0])


def _fitted(value: float, scores: Floats, information: float) -> Fitted | None:
    return Fitted(value, scores / information) if information > 1e-12 else None
