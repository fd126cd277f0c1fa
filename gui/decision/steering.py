"""The ways in which a control or a plot moves the operating point."""

import numpy as np

from engine.arrays import Floats
from engine.evaluation.costs import GREATEST_RATIO, LEAST_RATIO
from gui.decision.base import on_show
from gui.state.workspace import Workspace

_DECADE = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.25, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)
# The stops of the cost slider and the arrow keys: round numbers, about evenly spaced in logarithm.
RATIO_STOPS = (*(round(step * 10**power, 6) for power in range(-2, 2) for step in _DECADE), 100)


def rounded(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")


def nearest_stop(cost_ratio: float) -> int:
    return int(np.abs(np.log(np.divide(RATIO_STOPS, cost_ratio))).argmin())


def set_costs(workspace: Workspace, miss: float, false_alarm: float) -> None:
    workspace.set_operating(source="costs", miss_cost=miss, false_alarm_cost=false_alarm)


def set_ratio(workspace: Workspace, cost_ratio: float) -> None:
    """The cost of a false alarm stays as it is."""
    false_alarm = workspace.study.operating.false_alarm_cost
    cost_ratio = min(max(cost_ratio, LEAST_RATIO), GREATEST_RATIO)
    set_costs(workspace, rounded(cost_ratio * false_alarm, 12), false_alarm)


def step_ratio(workspace: Workspace, step: int) -> None:
    now = rounded(on_show(workspace)[1].cost_ratio)
    if beyond := [stop for stop in RATIO_STOPS[::step] if (stop - now) * step > 0]:
        set_ratio(workspace, beyond[0])


def set_cutoff(workspace: Workspace, cutoff: float) -> None:
    workspace.set_operating(source="hand", cutoff=min(max(cutoff, 0.0), 1.0))


def step_cutoff(workspace: Workspace, step: int) -> None:
    """By one percentage point."""
    set_cutoff(workspace, round(on_show(workspace)[1].cutoff + step / 100, 2))


def set_entry(workspace: Workspace, entry: int) -> None:
    """Call the rows that this entry of the cut-off table calls."""
    assessment, point = on_show(workspace)
    set_cutoff(workspace, assessment.cutoff_of(entry, point.operating))


def step_entry(workspace: Workspace, step: int) -> None:
    """To the next drawn point of the ROC curve, or the one before."""
    assessment, point = on_show(workspace)
    drawn = assessment.table.drawn[::step]
    beyond = drawn[(drawn - point.entry) * step > 0]
    if len(beyond):
        set_entry(workspace, int(beyond[0]))


def nearest(xs: Floats, ys: Floats, x: float, y: float) -> int:
    return int(np.nanargmin(np.hypot(xs - x, ys - y)))
