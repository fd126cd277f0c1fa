"""The steps from the reference case to one case, as bars that each start where the last ended."""

import numpy as np

from ..evaluation.logistic import logit
from ..explain.case import Explanation
from ..language import tr
from .charts import Chart, Meaning, Series, Ticks
from .formats import percent_text

_LEAST_ROWS = 5  # so that a few bars do not grow fat
_HALF_BAR = 0.31
_MOST_TICKS = 6
# With each its complement; the earlier have the first claim on the room.
_TICKED_RISKS = (0.5, 0.1, 0.01, 0.25, 0.05, 0.001, 0.02, 0.4, 0.15, 0.005, 0.0001, 0.000001)


def step_texts(explanation: Explanation) -> tuple[list[str], list[str]]:
    """The name and the log-odds of each row, from the top down. The last is the total."""
    bars = explanation.bars
    names = [f"{bar.name}: {bar.value}" if bar.value else bar.name for bar in bars]
    # The running total is what is rounded, so that the amounts add up as they are printed.
    ends = np.cumsum([bar.amount for bar in bars]).round(2)
    start, *steps = np.diff(ends, prepend=0)
    amounts = [f"{start:z.2f}", *(f"{step:+z.2f}" for step in steps), f"= {ends[-1]:z.2f}"]
    return [*names, tr("This case")], amounts


def waterfall_chart(explanation: Explanation, event: str, cutoff: float | None) -> Chart:
    """Row n, from 0 at the top, stands at y = -n."""
    ends = np.cumsum([bar.amount for bar in explanation.bars])
    rows = -np.arange(len(ends), dtype=float)
    joints = ends.repeat(2), (rows[:, None] - [0, 1]).ravel()
    series = [Series("joints", "segments", "reference", *joints, paper_name=tr("running total"))]
    unnamed: dict[Meaning, str] = {"event": tr("raises the risk"), "other": tr("lowers it")}
    for before, after, row in zip(ends[:-1], ends[1:], rows[1:, None], strict=True):
        meaning: Meaning = "event" if after > before else "other"
        x, name = np.sort([before, after]), unnamed.pop(meaning, "")
        series.append(Series("step", "bars", meaning, x, row + _HALF_BAR, name, row - _HALF_BAR))
    dots = ends[[0, -1]], np.array([0.0, -len(ends)])
    series.append(Series("ends", "dots", "model", *dots, paper_name=tr("start and end")))
    y_range = -max(len(ends), _LEAST_ROWS) - 0.6, 0.6
    if cutoff is not None and 0 < cutoff < 1:
        line = np.full(2, logit(cutoff)), np.array(y_range)
        series.append(Series("cutoff", "dashed", "point", *line, tr("cut-off")))
    shown = np.concatenate([one.x for one in series])
    x_range = float(shown.min()) - 0.4, float(shown.max()) + 0.4
    labels = (f"{name} ({amount})" for name, amount in zip(*step_texts(explanation), strict=True))
    return Chart(
        tr("Why this risk"),
        tr("Risk of “{event}”, on the scale of log-odds").format(event=event),
        tr("Steps, with their log-odds"),
        tuple(series),
        x_range,
        y_range,
        _risk_ticks(*x_range),
        tuple((-row, text) for row, text in enumerate(labels)),
    )


def _risk_ticks(low: float, high: float) -> Ticks:
    ticks: list[tuple[float, str]] = []
    for risk in (each for low_risk in _TICKED_RISKS for each in (low_risk, 1 - low_risk)):
        place, room = float(logit(risk)), (high - low) / _MOST_TICKS
        if low <= place <= high and all(abs(place - at) >= room for at, _ in ticks):
            ticks.append((place, percent_text(risk)))
    return tuple(ticks)
