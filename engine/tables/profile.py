"""What a column looks like at a glance: how much is missing, and its spread by outcome."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..language import tr
from .cohort import Cohort
from .filters import included
from .limits import MAX_CLASSES
from .outcomes import outcome_values
from .table import Column, value_text
from .values import distinct

MOST_BARS = 10
_SAMPLE_ROWS = 20_000  # enough to place the bands; every row is then counted
_ROUND_STEPS = (1, 2, 5, 10)


@dataclass(frozen=True, eq=False)
class Profile:
    """The bars count the rows in use, or every row, as one class, while there is no dataset.

    Patients who were lost before a horizon are a class of their own, the last.
    """

    missing_share: float  # of all the table's rows
    names: tuple[str, ...]  # of the bars
    counts: Ints  # [bar, class]
    blanks: Ints  # [class], the rows in use that have no value
    has_lost: bool = False


def profile(cohort: Cohort, column: Column) -> Profile:
    dataset = cohort.dataset
    labels: Ints
    if dataset is None:
        values, labels, classes = column.values, np.zeros(len(column.values), np.intp), 1
    else:
        values, labels = column.values[dataset.rows], dataset.strata
        classes = len(dataset.outcome.classes) + bool(dataset.lost.any())
    blank = np.isnan(values)
    names, bars = (_by_level if column.has_levels else _by_size)(column, values[~blank])
    counts = np.bincount(bars * classes + labels[~blank], minlength=len(names) * classes)
    return Profile(
        missing_share=missing_share(column),
        names=tuple(names),
        counts=counts.reshape(-1, classes),
        blanks=np.bincount(labels[blank], minlength=classes),
        has_lost=dataset is not None and classes > len(dataset.outcome.classes),
    )


def missing_share(column: Column) -> float:
    return float(np.isnan(column.values).mean())


def event_candidates(cohort: Cohort) -> dict[str, int]:
    """The outcome's values that can count as the event, each with its included rows."""
    choices, dataset = cohort.choices, cohort.dataset
    if choices.outcome is None:
        return {}
    column = cohort.table.column(choices.outcome)
    if dataset is not None:
        rows = np.zeros(len(cohort.table), bool)
        rows[dataset.rows] = True
    else:
        rows = included(cohort.table, choices.filters)
    if len(distinct(column.values[rows])) > MAX_CLASSES:
        return {}
    counts = outcome_values(column, rows)
    # An event that the filter has emptied must stay on offer, or it could not be taken back.
    return counts | {event: 0 for event in choices.events if event not in counts}


def _by_level(column: Column, values: Floats) -> tuple[list[str], Ints]:
    """A bar for each level, in their order. Of too many, the rarest share the last bar."""
    codes = values.astype(np.intp)
    sizes = np.bincount(codes, minlength=len(column.levels))
    shown = np.flatnonzero(sizes)
    others = []
    if len(shown) > MOST_BARS:
        others = [tr("{count:,} others").format(count=len(shown) - MOST_BARS + 1)]
        shown = np.sort(np.argsort(-sizes, kind="stable")[: MOST_BARS - 1])
    ranks = {level: rank for rank, level in enumerate(column.naming.order or ())}
    shown = shown[np.argsort([ranks.get(column.levels[at], 0) for at in shown], kind="stable")]
    bars = np.full(len(sizes), len(shown))
    bars[shown] = np.arange(len(shown))
    return [column.shown(code) for code in shown.tolist()] + others, bars[codes]


def _by_size(column: Column, values: Floats) -> tuple[list[str], Ints]:
    """A bar for each value if there are few, else bands that include their lower edge."""

    def text(value: float) -> str:
        return value_text(column.kind, value + 0.0, digits=12)

    sample = distinct(values[:_SAMPLE_ROWS])
    found = distinct(values) if len(sample) <= MOST_BARS else sample
    if len(found) <= MOST_BARS:
        return [column.shown(value, 12) for value in found], np.searchsorted(found, values)
    edges = _round_edges(values, least_step=1 if column.kind == "date" else 0)
    texts = [text(edge) for edge in edges]
    if column.kind == "date":
        first, rest = tr("before {date}"), tr("from {date}")
        names = [first.format(date=texts[0]), *(rest.format(date=date) for date in texts)]
    else:
        names = [f"< {texts[0]}", *(f"{a} – <{b}" for a, b in pairwise(texts)), f"≥ {texts[-1]}"]
    return names, np.searchsorted(edges, values, side="right")


def _round_edges(values: Floats, least_step: float) -> Floats:
    """Evenly spaced, at round numbers. The outer bands are open, so outliers squeeze nothing."""
    low, high = np.quantile(values[:: max(1, len(values) // _SAMPLE_ROWS)], [0.01, 0.99])
    if low == high:
        low, high = values.min(), values.max()
    finest = max(high / (MOST_BARS - 1) - low / (MOST_BARS - 1), least_step, 1e-300)
    unit = 10.0 ** np.floor(np.log10(finest))
    step = next(size * unit for size in _ROUND_STEPS if size * unit >= finest * (1 - 1e-9))
    multiples = np.floor(low / step) + np.arange(1, MOST_BARS)
    # Rounded as they are written, so that a value of 0.3 falls in the band that starts at "0.3".
    edges = np.unique([float(f"{edge:.12g}") for edge in multiples * step])
    return edges[: max(1, np.count_nonzero(edges <= high))]
