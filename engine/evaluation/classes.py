"""The K x K matrix of all classes at once, and averages over classes or folds."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..study import Operating
from .assessment import calls, shift_risks
from .counts import Counts, ratio
from .judged import Judged


def judged_calls(judged: Judged, operating: Operating, cutoff: float) -> Ints:
    """[repeat, row]: the class that prediction would call."""
    return calls(shift_risks(judged.risks, judged.base_rates, operating), cutoff)


def class_matrix(labels: Ints, called: Ints, classes: int) -> Floats:
    """[true class, called class] counts of [repeat, row] calls: the mean of a repeat."""
    cells = np.bincount((labels.astype(np.intp) * classes + called).ravel(), minlength=classes**2)
    return cells.reshape(classes, classes) / len(called)


def class_counts(matrix: Floats) -> Counts[Floats]:
    """Each class against the rest."""
    tp = np.diag(matrix)
    fp, fn = matrix.sum(axis=0) - tp, matrix.sum(axis=1) - tp
    return Counts(tp, fp, fn, matrix.sum() - tp - fp - fn)


@dataclass(frozen=True)
class Averages:
    """Over the last axis of some counts: over classes, or over folds."""

    precision: Floats
    recall: Floats
    f_score: Floats

    @classmethod
    def macro(cls, counts: Counts[Floats], beta: float) -> "Averages":
        """The mean of each figure, where it is defined."""
        figures = counts.precision, counts.sensitivity, counts.f_score(beta)
        return cls(*(_mean_of_defined(figure) for figure in figures))

    @classmethod
    def micro(cls, counts: Counts[Floats], beta: float) -> "Averages":
        """Each figure of the summed counts."""
        cells = counts.tp, counts.fp, counts.fn, counts.tn
        return cls.macro(Counts(*(cell.sum(axis=-1, keepdims=True) for cell in cells)), beta)


def _mean_of_defined(values: Floats) -> Floats:
    total: Floats = np.nansum(values, axis=-1)
    return ratio(total, np.isfinite(values).sum(axis=-1, dtype=float))
