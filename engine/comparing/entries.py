"""What can be compared: a model's held-out risks, or a column that holds an existing score."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from msgspec import Struct

from ..arrays import Bools, Floats
from ..errors import InputError
from ..evaluation.predictions import Predictions
from ..language import tr
from ..tables.dataset import Dataset
from ..tables.ordinal import level_order
from ..tables.table import Column, Table, listed
from ..training.run import Run

# A "call" is 0 or 1, which has errors but no log-loss. A "rank" only puts the rows in order.
Scale = Literal["risk", "call", "rank"]


class Score(Struct, frozen=True):
    """A column that holds an existing score, and how to read it."""

    column: str
    reverse: bool = False  # a higher value means a lower risk, as with a chance of survival
    ranking: bool = False  # its values are no risks, even if they lie between 0 and 1


@dataclass(frozen=True, eq=False)
class Entry:
    """In `predictions`, a rank takes the place of each class's risk. NaN marks a blank."""

    name: str
    predictions: Predictions
    scale: Scale = "risk"
    notes: tuple[str, ...] = ()
    score: Score | None = None  # None for a model
    run: Run | None = None  # of a boosted model, perhaps packed
    round: int | None = None  # at which that run stands; None is Auto

    @property
    def known(self) -> Bools:
        return ~np.isnan(self.predictions.risks[0, :, 0])

    def weighted_like(self, other: "Entry") -> "Entry":
        """With the other's weights for loss to follow-up. Both are on the same rows."""
        like = other.predictions
        if like.follow_up is None:
            return self
        return replace(
            self, predictions=replace(self.predictions, dataset=like.dataset, rows=like.rows)
        )

    def on(self, rows: Bools) -> "Entry":
        return (
            self
            if rows.all()
            else replace(self, predictions=self.predictions.take(np.flatnonzero(rows)))
        )


def score_entry(score: Score, dataset: Dataset, like: Predictions | None = None) -> Entry:
    """A column of the table, on the rows of `like` or else on all."""
    column = dataset.table.column(score.column)
    if column.name == dataset.outcome.name:
        message = tr('"{name}" is the outcome, so it cannot be a score.')
        raise InputError(message.format(name=column.name))
    rows = np.arange(len(dataset)) if like is None else like.rows
    values, scale, note = _read_score(column, score.ranking or len(dataset.outcome.classes) > 2)
    values = values[dataset.rows[rows]]
    if score.reverse:
        values = -values if scale == "rank" else 1 - values
    known = ~np.isnan(values)
    if not known.any():
        raise InputError(
            tr('"{name}" has no value in the validation rows.').format(name=column.name)
        )
    classes = len(dataset.outcome.classes)
    weights = None if dataset.weights is None else dataset.weights[rows[known]]
    counts = np.bincount(dataset.labels[rows[known]], weights, classes)
    risks = [values] * classes if scale == "rank" else [1 - values, values]
    predictions = Predictions(
        dataset,
        rows,
        risks=np.stack(risks, axis=-1)[None],
        folds=np.zeros((1, len(rows)), dtype=np.intp),
        base_rates=counts / counts.sum(),
        description=tr("{rows:,} rows").format(rows=len(rows))
        if like is None
        else like.description,
    )
    notes = (
        [note, tr("It is reversed: a higher value means a lower risk.")]
        if score.reverse
        else [note]
    )
    if blanks := np.count_nonzero(~known):
        text = tr("It has no value in {blanks:,} of {rows:,} rows. None was made up.")
        notes.append(text.format(blanks=blanks, rows=len(rows)))
    return Entry(column.name, predictions, scale, tuple(notes), score)


def _read_score(column: Column, ranking: bool) -> tuple[Floats, Scale, str]:
    """The scale is told from the whole column, so that it is the same on any of its rows."""
    if column.has_levels:
        return _read_levels(column)
    values = column.settled().values / (100 if column.rules.unit == "%" else 1)
    known = values[~np.isnan(values)]
    if ranking or column.kind == "date" or np.any((known < 0) | (known > 1)):
        note = tr("It is not a risk, so it has no cut-off, log-loss or decision curve.")
        return column.values, "rank", note
    if np.isin(known, (0, 1)).all():
        return values, "call", tr("1 is taken as calling the event. It has no log-loss.")
    return values, "risk", tr("Its values lie between 0 and 100 %, and are taken as risks.")


def _read_levels(column: Column) -> tuple[Floats, Scale, str]:
    order = level_order(column)
    if order is None:
        message = tr(
            'The categories of "{name}" have no order that can be told: {levels}. '
            "To use it as a score, number them from the lowest risk up."
        )
        raise InputError(message.format(name=column.name, levels=listed(column.levels)))
    # fmin turns a missing value into the position after the last level.
    ranks = np.append(np.argsort(order), np.nan)[np.fmin(column.values, len(order)).astype(int)]
    note = tr("Its categories are ranked from low to high as: {levels}. It is not a risk.")
    return ranks, "rank", note.format(levels=listed([column.levels[at] for at in order], 12))


def same_rows(first: Predictions, second: Predictions) -> bool:
    """Whether both are of the same patients on the same outcome, whatever the folds."""
    a, b = first.dataset, second.dataset
    return (
        (a.outcome.name, a.outcome.classes) == (b.outcome.name, b.outcome.classes)
        and np.array_equal(a.rows[first.rows], b.rows[second.rows])
        and np.array_equal(first.labels, second.labels)
        and np.array_equal(a.lost[first.rows], b.lost[second.rows])
        and np.array_equal(_weights(first), _weights(second))
        and _same_table(a.table, b.table)
    )


def _weights(predictions: Predictions) -> Floats:
    """The user's own. Those for loss to follow-up may differ with a run's predictors."""
    weights = (
        predictions.follow_up.sampling_weights if predictions.follow_up else predictions.weights
    )
    return np.ones(1) if weights is None else weights


def _same_table(first: Table, second: Table) -> bool:
    """Another kind for a column, or more missing codes, leave it the same table."""
    if first.names != second.names or len(first) != len(second):
        return False
    return not any(
        np.any((a.values < b.values) | (a.values > b.values))
        for a, b in zip(first.columns, second.columns, strict=True)
        if a.values is not b.values and (a.kind, a.levels) == (b.kind, b.levels)
    )
