"""Each validation row's risk, as columns for a spreadsheet."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..evaluation.assessment import Assessment, Point, predict_classes, shift_risks
from ..language import speaking
from ..model.stored_text import in_english
from ..present.follow_up import stratum_names


def prediction_columns(assessment: Assessment, point: Point) -> list[tuple[str, Any]]:
    """Titles and values: each row in each repeat, with its fold, risk and prediction.

    They are data, and so the same in every language.
    """
    predictions = assessment.predictions
    dataset = replace(predictions.dataset, outcome=in_english(predictions.dataset.outcome))
    classes = np.array(dataset.outcome.classes)
    repeats, rows = predictions.folds.shape
    risks = shift_risks(predictions.risks, predictions.base_rates, point.operating).reshape(
        -1, len(classes)
    )
    with speaking("en"):
        actual = np.array(stratum_names(dataset))[dataset.strata[predictions.rows]]
    columns: list[tuple[str, Any]] = [
        ("row", np.tile(predictions.dataset.rows[predictions.rows] + 1, repeats)),
        ("repeat", np.repeat(np.arange(1, repeats + 1), rows)),
        ("fold", predictions.folds.ravel() + 1),
        (predictions.dataset.outcome.name, np.tile(actual, repeats)),
    ]
    if predictions.weights is not None:  # without them the metrics cannot be worked out again
        columns.append(("weight", np.tile(predictions.weights, repeats)))
    if len(classes) == 2:
        columns += [("risk", risks[:, 1]), ("cut-off", np.full(len(risks), point.cutoff))]
    else:
        columns += [(f"risk_{name}", risks[:, place]) for place, name in enumerate(classes)]
    return [*columns, ("prediction", classes[predict_classes(risks, point.cutoff)])]
