"""Each validation row's risk, as columns for a spreadsheet."""

from typing import Any

import numpy as np

from ..evaluation.assessment import Assessment, Point, predict_classes, shift_risks
from ..language import tr
from ..present.follow_up import stratum_names


def prediction_columns(assessment: Assessment, point: Point) -> list[tuple[str, Any]]:
    """Titles and values: each row in each repeat, with its fold, risk and prediction."""
    predictions, classes = assessment.predictions, np.array(assessment.classes)
    repeats, rows = predictions.folds.shape
    risks = shift_risks(predictions.risks, predictions.base_rates, point.operating).reshape(
        -1, len(classes)
    )
    actual = np.array(stratum_names(predictions.dataset))[
        predictions.dataset.strata[predictions.rows]
    ]
    columns: list[tuple[str, Any]] = [
        (tr("row"), np.tile(predictions.dataset.rows[predictions.rows] + 1, repeats)),
        (tr("repeat"), np.repeat(np.arange(1, repeats + 1), rows)),
        (tr("fold"), predictions.folds.ravel() + 1),
        (predictions.dataset.outcome.name, np.tile(actual, repeats)),
    ]
    if predictions.weights is not None:  # without them the metrics cannot be worked out again
        columns.append((tr("weight"), np.tile(predictions.weights, repeats)))
    if len(classes) == 2:
        columns += [("risk", risks[:, 1]), (tr("cut-off"), np.full(len(risks), point.cutoff))]
    else:
        columns += [(f"risk_{name}", risks[:, place]) for place, name in enumerate(classes)]
    return [*columns, ("prediction", classes[predict_classes(risks, point.cutoff)])]
