"""Figures for parts of the judged rows: each fold, each subgroup, each class."""

from dataclasses import astuple, dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..language import tr
from ..progress import Progress, silent
from ..study import Operating
from .assessment import Assessment
from .classes import Averages, class_counts, class_matrix, judged_calls
from .counts import Counts
from .cutoffs import CutoffTable
from .figure import Figure
from .figures import average_figures, headline
from .glossary import named
from .judged import Judged

MAX_SUBGROUPS = 20  # the largest levels; the rest are pooled


@dataclass(frozen=True)
class Part:
    name: str
    rows: int | None  # None for an average
    events: int | None  # None for a class too
    figures: list[Figure]

    def figure(self, key: str) -> Figure | None:
        return next((figure for figure in self.figures if figure.key == key), None)


def fold_parts(assessment: Assessment, operating: Operating) -> list[Part]:
    """The focus class in each fold at the one shared cut-off, then the averages over folds."""
    judged, cutoff = assessment.judged, assessment.point(operating).cutoff
    label = tr("Repeat {repeat}, fold {fold}") if len(judged.folds) > 1 else tr("Fold {fold}")
    parts, cells = [], []
    for repeat, (risks, folds) in enumerate(zip(assessment.risks, judged.folds, strict=True)):
        for fold in np.flatnonzero(np.bincount(folds)):
            table = CutoffTable.of(risks[folds == fold], assessment.events[folds == fold])
            entry = table.entry(cutoff, lambda risk: assessment.shifted(risk, operating))
            counts = table.counts_at(entry)
            cells.append(astuple(counts))
            figures = [named("auc", table.auc), named("error", counts.error)]
            figures += _own_averages(table.counts(np.array([entry])), operating.beta)
            name = label.format(repeat=repeat + 1, fold=fold + 1)
            parts.append(Part(name, int(counts.rows), table.events, figures))
    if len(parts) == 1:  # a hold-out or a test file has nothing to average
        return parts
    return parts + _average_parts(Counts(*np.array(cells).T), operating.beta)


def class_parts(assessment: Assessment, operating: Operating) -> list[Part]:
    """Each class against the rest, as the K x K matrix has it, then the averages over classes."""
    judged, labels = assessment.judged, assessment.judged.labels
    called = judged_calls(judged, operating, assessment.point(operating).cutoff)
    counts = class_counts(class_matrix(labels, called, len(assessment.classes)))
    parts = []
    for place, name in enumerate(assessment.classes):
        table = CutoffTable.of(judged.risks[..., place], labels == place)
        own = Counts(*(cell[place : place + 1] for cell in astuple(counts)))
        figures = [named("auc", table.auc), *_own_averages(own, operating.beta)]
        parts.append(Part(name, int(np.count_nonzero(labels == place)), None, figures))
    return parts + _average_parts(counts, operating.beta)


def _own_averages(counts: Counts[Floats], beta: float) -> list[Figure]:
    """Precision, recall and F of one part, which are their own average."""
    return average_figures(Averages.macro(counts, beta), beta)


def _average_parts(counts: Counts[Floats], beta: float) -> list[Part]:
    return [
        Part(tr("Macro average"), None, None, average_figures(Averages.macro(counts, beta), beta)),
        Part(tr("Micro average"), None, None, average_figures(Averages.micro(counts, beta), beta)),
    ]


def subgroup_columns(judged: Judged) -> list[str]:
    """Every category but the outcome, ignored ones included, and numbers with only two values.

    Those with too many levels to list, such as a patient's ID, come last.
    """
    dataset = judged.dataset
    columns = [
        column
        for column in dataset.table.columns
        if column.name != dataset.outcome.name
        and (column.kind == "category" or (column.kind == "number" and _two_valued(column.values)))
    ]
    return [one.name for one in sorted(columns, key=lambda one: len(one.levels) > MAX_SUBGROUPS)]


def _two_valued(values: Floats) -> bool:
    # The first rows rule out nearly every measurement without a pass over the whole column.
    return all(len(np.unique(part[~np.isnan(part)])) <= 2 for part in (values[:100], values))


def subgroup_parts(
    assessment: Assessment, operating: Operating, column: str, progress: Progress = silent
) -> list[Part]:
    """The headline figures within each level of a column, at the cut-off of all the rows."""
    operating = assessment.point(operating).pinned
    subgroups = _subgroups(assessment.judged, column)
    parts = []
    for done, (name, entries) in enumerate(subgroups):
        progress(tr("Judging subgroups"), done / len(subgroups))
        within = Assessment(assessment.judged.take(entries), assessment.focus)
        parts.append(
            Part(name, len(entries), int(within.events.sum()), headline(within, operating))
        )
    return parts


def _subgroups(judged: Judged, name: str) -> list[tuple[str, Ints]]:
    dataset = judged.dataset
    column = next(column for column in dataset.table.columns if column.name == name)
    column = column.take(dataset.rows[judged.rows])
    missing = np.isnan(column.values)
    levels, sizes = np.unique(column.values[~missing], return_counts=True)
    largest = np.sort(levels[np.argsort(-sizes, kind="stable")[:MAX_SUBGROUPS]])
    members = [np.flatnonzero(column.values == level) for level in largest]
    subgroups = [(column.text(entries[0]), entries) for entries in members]
    subgroups.append(
        (tr("(all others)"), np.flatnonzero(~missing & ~np.isin(column.values, largest)))
    )
    subgroups.append((tr("(missing)"), np.flatnonzero(missing)))
    return [(name, entries) for name, entries in subgroups if len(entries)]
