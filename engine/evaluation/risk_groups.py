"""Named ranges of risk, and what happened to the validation rows in each."""

from itertools import pairwise

import numpy as np
from msgspec import Struct

from ..arrays import Floats, Ints
from ..language import tr
from ..study import Operating, RiskGroups
from ..tables.filters import RARE
from .assessment import Assessment
from .estimate import Estimate

_SAMPLE = 10_000  # rows


class GroupOutcome(Struct, frozen=True):
    """One risk group on the validation rows. Counts are the mean of the repeats.

    Of fewer than RARE rows only the number is given: the rest would describe single patients.
    """

    rows: float
    events: float | None = None
    predicted: float | None = None  # the mean risk
    observed: Estimate = Estimate(None)


def group_names(groups: RiskGroups) -> list[str]:
    """From the lowest up: the user's name for each group, or else the usual one."""
    low, middle, high, top = tr("Low"), tr("Intermediate"), tr("High"), tr("Very high")
    usual = (
        [],
        [low, high],
        [low, middle, high],
        [low, middle, high, top],
        [tr("Very low"), low, middle, high, top],
    )[len(groups.boundaries)]
    return [own.strip() or name for own, name in zip(groups.names or usual, usual, strict=True)]


def group_of(risks: Floats, groups: RiskGroups) -> Ints:
    """Each risk's group, from 0. A risk on a boundary is in the higher group."""
    return np.searchsorted(groups.boundaries, risks, side="right")


def group_outcomes(assessment: Assessment, operating: Operating) -> tuple[GroupOutcome, ...]:
    """At a prevalence of the user's, both risks are reweighted to it, as calibration is."""
    groups, events = operating.risk_groups, assessment.events
    if not groups.boundaries:
        return ()
    risks = assessment.shifted(assessment.risks, operating)
    sampling, places = assessment.calibration(operating).sampling, group_of(risks, groups)

    def outcome(place: int) -> GroupOutcome:
        among = places == place
        rows = float(np.count_nonzero(among) / len(risks))
        if rows < RARE or not (interval := sampling.wilson(events, among)):
            return GroupOutcome(rows)
        observed = Estimate.of(sampling.mean(events, among), interval)
        seen = np.count_nonzero(among & events) / len(risks)
        return GroupOutcome(rows, float(seen), sampling.mean(risks, among), observed)

    return tuple(map(outcome, range(len(groups.boundaries) + 1)))


def even_boundaries(assessment: Assessment, operating: Operating, count: int) -> tuple[float, ...]:
    """Round risks that part the rows into `count` even groups or, if many are tied, the scale."""
    sample = assessment.risks[0, :: max(assessment.risks.shape[1] // _SAMPLE, 1)]
    shares = np.arange(1, count) / count
    for risks in np.quantile(assessment.shifted(sample, operating), shares), shares:
        edges = tuple(float(f"{risk:.2g}") for risk in risks)
        if all(low < high for low, high in pairwise((0, *edges, 1))):
            break
    return edges
