"""One class of a set of predictions against the rest, and where an operating point falls on it."""

from dataclasses import astuple, dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..study import Operating
from .bootstrap import Bootstrap, ResampledCurves
from .calibration import Calibration
from .costs import Envelope, cost_cutoff, implied_ratio, probability_cost
from .counts import Counts, Number
from .cutoffs import CutoffTable
from .delong import estimate_auc
from .estimate import Estimate
from .predictions import Predictions
from .sampling import Sampling


def focus_class(classes: int, focus: int) -> int:
    """The class that is set against the rest. Of two it is always the event."""
    return 1 if classes == 2 else min(focus, classes - 1)


def shift_risks(risks: Floats, base_rates: Floats, operating: Operating) -> Floats:
    """[..., class] risks at the operating point's prevalence, which is that of its focus class."""
    if operating.prevalence is None:
        return risks
    focus = focus_class(len(base_rates), operating.focus)
    before = risks[..., focus]
    after = _shift(before, base_rates[focus], operating.prevalence)
    # The other classes share what is left as they did before.
    shifted = risks * ((1 - after) / np.where(before < 1, 1 - before, 1))[..., None]
    shifted[..., focus] = after
    return shifted


def _shift(risk: Number, base_rate: float, prevalence: float | None) -> Number:
    """Each step is monotone in floating point too, so a higher risk never ends up lower."""
    if prevalence is None or prevalence == base_rate or not 0 < base_rate < 1:
        return risk
    factor = base_rate / (1 - base_rate) * ((1 - prevalence) / prevalence)
    with np.errstate(divide="ignore", over="ignore"):
        shifted: Number = 1 / (1 + factor * (np.divide(1, risk) - 1))
    return shifted


def predict_classes(risks: Floats, cutoff: float) -> Ints:
    """The class predicted for [..., class] risks: of two by the cut-off, of many the likeliest."""
    if risks.shape[-1] == 2:
        return (risks[..., 1] >= cutoff).astype(np.intp)
    return np.asarray(risks.argmax(axis=-1))


@dataclass(frozen=True)
class Point:
    """An operating point, worked out on the rows."""

    operating: Operating
    cutoff: float  # a risk at the user's prevalence
    entry: int  # in the cut-off table
    counts: Counts[float]  # of the rows; under repeats, the mean of a repeat
    prevalence: float  # the user's, or else that of the rows
    cost_ratio: float  # as typed, or else as the cut-off implies
    exploratory: bool  # the round or the cut-off was picked with these rows in view

    @property
    def expected(self) -> Counts[float]:
        """The counts as they would be at the user's prevalence."""
        return self.counts.at_prevalence(self.operating.prevalence)

    @property
    def costs(self) -> tuple[float, float]:
        """Of a miss and of a false alarm."""
        false_alarm = self.operating.false_alarm_cost
        by_costs = self.operating.source == "costs"
        return self.operating.miss_cost if by_costs else self.cost_ratio * false_alarm, false_alarm

    @property
    def probability_cost(self) -> float:
        return probability_cost(self.cost_ratio, self.prevalence)


class Assessment:
    """Whatever does not depend on the operating point is worked out once, when first asked for."""

    def __init__(self, predictions: Predictions, focus: int = 1) -> None:
        self.predictions = predictions
        self.classes = predictions.dataset.outcome.classes
        self.focus = focus_class(len(self.classes), focus)
        self.risks: Floats = np.ascontiguousarray(
            predictions.risks[..., self.focus]
        )  # [repeat, row]
        self.events: Bools = predictions.labels == self.focus
        self.table = CutoffTable.of(self.risks, self.events, predictions.weights)

    @cached_property
    def sampling(self) -> Sampling:
        return Sampling.of(self.predictions)

    @cached_property
    def auc(self) -> Estimate:
        return estimate_auc(self.risks, self.events, self.sampling)

    @cached_property
    def envelope(self) -> Envelope:
        return Envelope.of(self.table)

    def calibration(self, operating: Operating) -> Calibration:
        """At a prevalence of the user's, the risks are shifted and the rows reweighted to it."""
        sampling, wanted = self.sampling, operating.prevalence
        if wanted is not None and self.table.has_both_classes:
            found = sampling.mean(self.events)
            factors = np.where(self.events, wanted / found, (1 - wanted) / (1 - found))
            sampling = replace(sampling, weights=sampling.weighted(factors))
        return Calibration(self.shifted(self.risks, operating), self.events, sampling)

    @property
    def squared_errors(self) -> Floats:
        """[repeat, row]: their mean is the Brier score."""
        return np.square(self.risks - self.events)

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(len(self.events), self.sampling)

    @cached_property
    def resampled(self) -> ResampledCurves:
        return ResampledCurves.of(self.bootstrap, self.table, self.risks, self.events)

    def shifted(self, risk: Number, operating: Operating) -> Number:
        """Risks of the focus class at the user's prevalence, exactly as `shift_risks` has them."""
        return _shift(risk, self.predictions.base_rates[self.focus], operating.prevalence)

    def cutoff_of(self, entry: int, operating: Operating) -> float:
        """The cut-off that calls the rows of this entry of the table."""
        return float(self.shifted(min(float(self.table.cutoffs[entry]), 1.0), operating))

    def entries(self, operating: Operating, cutoffs: Floats) -> Ints:
        """The entry of the cut-off table for each of many cut-offs."""
        rising = self.shifted(self.table.cutoffs[:0:-1], operating)
        return len(rising) - np.searchsorted(rising, cutoffs)

    def net_benefits(self, operating: Operating, thresholds: Floats) -> tuple[Floats, Floats]:
        """Of the model and of treating all, at thresholds below 1."""
        model, everyone = (
            self.table.counts(entries).at_prevalence(operating.prevalence).net_benefit(thresholds)
            for entries in (self.entries(operating, thresholds), np.array([len(self.table) - 1]))
        )
        return model, everyone

    def point(self, operating: Operating, frozen: float | None = None) -> Point:
        """A quick look-up. A `frozen` cut-off, picked on other rows, overrides the rule."""
        cutoff = self._cutoff(operating) if frozen is None else frozen
        entry = self.table.entry(cutoff, lambda risk: self.shifted(risk, operating))
        counts = Counts(*(cell / len(self.risks) for cell in astuple(self.table.counts_at(entry))))
        by_costs = operating.source == "costs"
        typed_ratio = operating.miss_cost / operating.false_alarm_cost
        return Point(
            operating,
            cutoff,
            entry,
            counts,
            prevalence=operating.prevalence or counts.prevalence,
            cost_ratio=typed_ratio if by_costs else implied_ratio(cutoff),
            exploratory=self.predictions.exploratory or (not by_costs and frozen is None),
        )

    def _cutoff(self, operating: Operating) -> float:
        match operating.source:
            case "costs":
                return cost_cutoff(operating)
            case "hand":
                return operating.cutoff
            case "sensitivity":
                entry = self.table.with_sensitivity(operating.required)
            case "specificity":
                entry = self.table.with_specificity(operating.required)
            case "youden":
                entry = self.table.youden()
        return self.cutoff_of(entry, operating)

    def hindsight(self, point: Point) -> int:
        """The entry that would have been cheapest on these rows, at this point's costs."""
        x = point.probability_cost
        return self.table.cheapest(x * self.table.others, (1 - x) * self.table.events)

    def called(self, point: Point) -> Bools:
        """[repeat, row]: whether the risk reaches the cut-off."""
        return self.risks >= float(self.table.cutoffs[point.entry])
