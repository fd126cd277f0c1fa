"""What happened over time to patients of low and of high predicted risk."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..language import tr
from ..study import Operating
from ..tables.filters import RARE
from .assessment import Assessment
from .risk_groups import group_names, group_of


@dataclass(frozen=True, eq=False)
class Incidence:
    name: str
    times: Floats  # rising, from 0 to the horizon
    risks: Floats  # the share that had the event by each
    at_risk: Floats  # at the times asked for; under repeats, the mean of a repeat


def incidence_by_risk(
    assessment: Assessment, operating: Operating, counted_at: Floats
) -> list[Incidence]:
    """For the user's risk groups or else for thirds, the lowest first.

    The weights are those of every other metric, so a curve ends at its group's observed risk.
    """
    follow_up = assessment.predictions.follow_up
    assert follow_up is not None
    names, places = _groups(assessment, operating)
    events = np.flatnonzero(follow_up.events)
    events = events[np.argsort(follow_up.times[events], kind="stable")]
    times = np.concatenate([[0], follow_up.times[events], [follow_up.horizon]])
    found = []
    for place, name in enumerate(names):
        member = (places == place).mean(axis=0)  # [row]: in what share of the repeats
        weights = assessment.sampling.weighted(member)
        if member.sum() < RARE or not weights.any():  # a curve would describe single patients
            continue
        risks = np.append(0, np.cumsum(weights[events]) / weights.sum())
        at_risk = np.array([member @ (follow_up.times >= time) for time in counted_at])
        found.append(Incidence(name, times, np.append(risks, risks[-1]), at_risk))
    return found


def _groups(assessment: Assessment, operating: Operating) -> tuple[list[str], Ints]:
    """Their names, and each [repeat, row]'s group."""
    risks, groups = assessment.shifted(assessment.risks, operating), operating.risk_groups
    if groups.boundaries:
        return group_names(groups), group_of(risks, groups)
    edges = np.quantile(risks, [1 / 3, 2 / 3], method="inverted_cdf")
    return [tr("Lowest third"), tr("Middle third"), tr("Highest third")], edges.searchsorted(risks)
