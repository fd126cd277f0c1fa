"""Metrics for parts of the validation rows: each fold, each subgroup, each class."""

from dataclasses import astuple, dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..language import tr
from ..progress import Progress, silent
from .assessment import Assessment, Point
from .classes import Averages, class_counts, class_matrix, predicted_classes
from .counts import Counts
from .cutoffs import CutoffTable
from .estimate import Estimate, Estimates
from .metrics import average_metrics, headline
from .predictions import Predictions

MAX_SUBGROUPS = 20  # the largest levels; the rest are pooled


@dataclass(frozen=True)
class Breakdown:
    name: str
    rows: int | None  # None for an average
    events: int | None  # None for a class too
    metrics: Estimates


def fold_parts(assessment: Assessment, point: Point) -> list[Breakdown]:
    """The focus class in each fold at the one shared cut-off, then the averages over folds."""
    predictions, operating, cutoff = assessment.predictions, point.operating, point.cutoff
    label = tr("Repeat {repeat}, fold {fold}") if len(predictions.folds) > 1 else tr("Fold {fold}")
    parts, cells = [], []
    for repeat, (risks, folds) in enumerate(zip(assessment.risks, predictions.folds, strict=True)):
        for fold in np.flatnonzero(np.bincount(folds)):
            here, weights = folds == fold, predictions.weights
            table = CutoffTable.of(
                risks[here], assessment.events[here], None if weights is None else weights[here]
            )
            entry = table.entry(cutoff, lambda risk: assessment.shifted(risk, operating))
            counts = table.counts_at(entry)
            cells.append(astuple(counts))
            metrics = {"auc": Estimate.of(table.auc), "error": Estimate.of(counts.error)}
            metrics |= _own_averages(table.counts(np.array([entry])), operating.beta)
            name = label.format(repeat=repeat + 1, fold=fold + 1)
            parts.append(
                Breakdown(name, int(here.sum()), int(assessment.events[here].sum()), metrics)
            )
    if len(parts) == 1:  # a hold-out or a test file has nothing to average
        return parts
    return parts + _average_parts(Counts(*np.array(cells).T), operating.beta)


def class_parts(assessment: Assessment, point: Point) -> list[Breakdown]:
    """Each class against the rest, as the K x K matrix has it, then the averages over classes."""
    predictions, labels = assessment.predictions, assessment.predictions.labels
    operating = point.operating
    counts = class_counts(
        class_matrix(predictions, predicted_classes(predictions, operating, point.cutoff))
    )
    parts = []
    for place, name in enumerate(assessment.classes):
        table = CutoffTable.of(predictions.risks[..., place], labels == place, predictions.weights)
        own = Counts(*(cell[place : place + 1] for cell in astuple(counts)))
        metrics = {"auc": Estimate.of(table.auc), **_own_averages(own, operating.beta)}
        parts.append(Breakdown(name, int(np.count_nonzero(labels == place)), None, metrics))
    return parts + _average_parts(counts, operating.beta)


def _own_averages(counts: Counts[Floats], beta: float) -> Estimates:
    """Precision, recall and F of one part, which are their own average."""
    return average_metrics(Averages.macro(counts, beta), beta)


def _average_parts(counts: Counts[Floats], beta: float) -> list[Breakdown]:
    return [
        Breakdown(
            tr("Macro average"), None, None, average_metrics(Averages.macro(counts, beta), beta)
        ),
        Breakdown(
            tr("Micro average"), None, None, average_metrics(Averages.micro(counts, beta), beta)
        ),
    ]


def subgroup_columns(predictions: Predictions) -> list[str]:
    """Every category but the outcome, ignored ones included, and numbers with only two values.

    Those with too many levels to list, such as a patient's ID, come last.
    """
    dataset = predictions.dataset
    columns = [
        column
        for column in dataset.table.columns
        if column.name != dataset.outcome.name
        and (column.kind == "category" or (column.kind == "number" and _two_valued(column.values)))
    ]
    return [one.name for one in sorted(columns, key=lambda one: len(one.levels) > MAX_SUBGROUPS)]


def reportable_columns(predictions: Predictions) -> list[str]:
    return [name for name in subgroup_columns(predictions) if not names_patients(predictions, name)]


def names_patients(predictions: Predictions, column: str) -> bool:
    return column in (*predictions.dataset.identifiers, predictions.dataset.group)


def _two_valued(values: Floats) -> bool:
    # The first rows rule out nearly every measurement without a pass over the whole column.
    return all(len(np.unique(part[~np.isnan(part)])) <= 2 for part in (values[:100], values))


def subgroup_parts(
    assessment: Assessment, point: Point, column: str, progress: Progress = silent, least: int = 1
) -> list[Breakdown]:
    """The headline metrics within each level of a column, at the cut-off of all the rows.

    Levels of fewer than `least` patients are pooled, and so small a pool has only its size.
    """
    subgroups = _subgroups(assessment.predictions, column, least)
    parts = []
    for done, (name, entries) in enumerate(subgroups):
        progress(tr("Validating subgroups"), done / len(subgroups))
        if _patients(assessment.predictions, entries) < least:
            parts.append(Breakdown(name, len(entries), None, {}))
            continue
        rows = assessment.predictions.take(entries)
        if rows.follow_up and not rows.follow_up.retention:  # no one is left to stand for the lost
            metrics = dict.fromkeys(headline(assessment, point), Estimate(None))
        else:
            within = Assessment(rows, assessment.focus)
            metrics = headline(within, within.point(point.operating, point.cutoff))
        parts.append(Breakdown(name, len(entries), int(assessment.events[entries].sum()), metrics))
    return parts


def _patients(predictions: Predictions, entries: Ints) -> int:
    groups = predictions.groups
    return len(entries if groups is None else np.unique(groups[entries]))


def _subgroups(predictions: Predictions, name: str, least: int) -> list[tuple[str, Ints]]:
    dataset = predictions.dataset
    column = next(column for column in dataset.table.columns if column.name == name)
    column = column.take(dataset.rows[predictions.rows])
    missing = np.isnan(column.values)
    levels, sizes = np.unique(column.values[~missing], return_counts=True)
    largest = np.sort(levels[np.argsort(-sizes, kind="stable")[:MAX_SUBGROUPS]])
    members = {level: np.flatnonzero(column.values == level) for level in largest}
    named = [level for level in largest if _patients(predictions, members[level]) >= least]
    subgroups = [(column.shown(level), members[level]) for level in named]
    subgroups.append(
        (tr("(all others)"), np.flatnonzero(~missing & ~np.isin(column.values, named)))
    )
    subgroups.append((tr("(missing)"), np.flatnonzero(missing)))
    return [(name, entries) for name, entries in subgroups if len(entries)]
