"""Risk groups as a table, and as marks on the spread of the risks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..evaluation.assessment import Assessment
from ..evaluation.predictions import Predictions
from ..evaluation.risk_groups import GroupOutcome, group_names, group_of, group_outcomes
from ..language import tr
from ..result import Result
from ..study import Operating, RiskGroups
from ..tables.filters import RARE
from .charts import Chart, Series
from .curves import spread_chart
from .formats import PERCENT, count_text, percent_text
from .metrics import Metric

WITHHELD = "–"


def outcomes_of(result: Result) -> tuple[GroupOutcome, ...]:
    """Without rows, those that were saved, for as long as they hold."""
    if result.assessment:
        return group_outcomes(result.assessment, result.operating)
    if not (result.saved and result.saved.validation):
        return ()
    then, now = (
        (one.risk_groups.boundaries, one.prevalence, one.focus)
        for one in (result.saved.study.operating, result.operating)
    )
    return result.saved.validation.risk_groups if then == now else ()


def range_texts(groups: RiskGroups) -> list[str]:
    edges = [percent_text(edge) for edge in groups.boundaries]
    between = (
        tr("{low} to under {high}").format(low=low.removesuffix(PERCENT), high=high)
        for low, high in pairwise(edges)
    )
    lowest, highest = tr("under {risk}"), tr("{risk} or more")
    return [lowest.format(risk=edges[0]), *between, highest.format(risk=edges[-1])]


def group_text(risk: float, groups: RiskGroups) -> str:
    """The group of one case, as a sentence; nothing without groups."""
    if not groups.boundaries:
        return ""
    place = int(group_of(np.array(risk), groups))
    text = tr("Risk group: {name} ({range}).")
    return text.format(name=group_names(groups)[place], range=range_texts(groups)[place])


def group_table(groups: RiskGroups, outcomes: Sequence[GroupOutcome]) -> dict[str, list[str]]:
    """The cells of each column, by its title. Without outcomes, only the names and the ranges."""
    table = {tr("Group"): group_names(groups), tr("Risk"): range_texts(groups)}
    if not outcomes:
        return table
    everyone = sum(one.rows for one in outcomes)
    return table | {
        tr("Patients"): [
            f"{count_text(one.rows)} ({percent_text(one.rows / everyone, 0)})" for one in outcomes
        ],
        tr("Events"): [
            WITHHELD if one.events is None else count_text(one.events) for one in outcomes
        ],
        tr("Predicted"): [
            WITHHELD if one.predicted is None else percent_text(one.predicted, 1)
            for one in outcomes
        ],
        tr("Observed (95% CI)"): [_observed_text(one) for one in outcomes],
    }


def _observed_text(outcome: GroupOutcome) -> str:
    one = outcome.observed
    metric = Metric(one.value, one.low, one.high, key="", name="", explanation="", percent=True)
    return WITHHELD if one.value is None else metric.text


def group_notes(
    rows: Predictions | None, operating: Operating, outcomes: Sequence[GroupOutcome]
) -> str:
    prevalence = operating.prevalence
    notes = (
        rows and rows.groups is not None and tr("A patient counts once for each row."),
        rows and len(rows.risks) > 1 and tr("Counts are the mean of the repeats."),
        rows
        and rows.weights is not None
        and tr("Both risks are weighted estimates, and the counts are not."),
        prevalence is not None
        and tr("Both risks are reweighted to a prevalence of {prevalence}.").format(
            prevalence=percent_text(prevalence)
        ),
        any(one.events is None for one in outcomes)
        and tr("A group of fewer than {rare} is not described.").format(rare=RARE),
    )
    return " ".join(note for note in notes if isinstance(note, str))


def groups_chart(assessment: Assessment, operating: Operating) -> Chart:
    """The spread of the risks, on an axis that reaches the highest boundary."""
    chart = spread_chart(assessment, operating, max(operating.risk_groups.boundaries, default=0))
    return replace(chart, title=tr("Risk groups"))


def boundary_marks(groups: RiskGroups) -> tuple[Series, ...]:
    name = tr("boundary between groups")
    return tuple(
        Series("boundary", "line", "point", np.full(2, edge), np.array([-2.0, 2]), name * (not at))
        for at, edge in enumerate(groups.boundaries)
    )
