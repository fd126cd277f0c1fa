"""The K x K matrix of all classes at once, and averages over classes or folds."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..study import Operating
from .assessment import predict_classes, shift_risks
from .counts import Counts, ratio
from .predictions import Predictions


def predicted_classes(predictions: Predictions, operating: Operating, cutoff: float) -> Ints:
    """[repeat, row]: the class that is predicted at this operating point."""
    return predict_classes(
        shift_risks(predictions.risks, predictions.base_rates, operating), cutoff
    )


def class_matrix(predictions: Predictions, predicted: Ints) -> Floats:
    """[actual, predicted] weighted counts of [repeat, row] classes: the mean of a repeat."""
    classes = predictions.risks.shape[-1]
    cells = predictions.labels.astype(np.intp) * classes + predicted
    repeats = [np.bincount(each, predictions.weights, classes**2) for each in cells]
    return np.asarray(np.mean(repeats, axis=0)).reshape(classes, classes)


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
        """The mean of each metric, where it is defined."""
        metrics = counts.precision, counts.sensitivity, counts.f_score(beta)
        return cls(*(_mean_of_defined(metric) for metric in metrics))

    @classmethod
    def micro(cls, counts: Counts[Floats], beta: float) -> "Averages":
        """Each metric of the summed counts."""
        cells = counts.tp, counts.fp, counts.fn, counts.tn
        return cls.macro(Counts(*(cell.sum(axis=-1, keepdims=True) for cell in cells)), beta)


def _mean_of_defined(values: Floats) -> Floats:
    total: Floats = np.nansum(values, axis=-1)
    return ratio(total, np.isfinite(values).sum(axis=-1, dtype=float))
