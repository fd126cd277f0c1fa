"""Risk groups in the output of a command."""

from typing import Any

from ..evaluation.risk_groups import GroupOutcome, group_names
from ..language import tr
from ..present.risk_groups import outcomes_of
from ..result import Result


def risk_groups_json(result: Result) -> list[dict[str, Any]]:
    groups = result.operating.risk_groups
    names, edges = group_names(groups), (0, *groups.boundaries, 1)
    return [
        {"name": name, "from": edges[at], "to": edges[at + 1]}
        | {"rows": one.rows, "events": one.events, "predicted": one.predicted}
        | {"observed": one.observed.value, "observed_ci": one.observed.interval}
        for at, (name, one) in enumerate(
            zip(names, outcomes_of(result) or [GroupOutcome(0)] * len(names), strict=True)
        )
    ]


def risk_group_lines(groups: list[dict[str, Any]]) -> list[str]:
    lines = []
    for one in groups:
        line = tr("Risk group {name} ({from:g} to {to:g}): {rows:,g} validation rows")
        if one["observed"] is not None:
            line += tr(", predicted {predicted:.1%}, observed {observed:.1%}")
        lines.append(line.format_map(one))
    return lines
