"""The choices that a method leaves open, made from the size of the table."""

import math

import numpy as np

from ..boosting.learner import Recipe
from ..boosting.rules import RULES
from ..study import Method
from ..tables.dataset import Dataset

MOST_AUTOMATIC_ROUNDS = 5_000
ROUNDS_WITHOUT_EARLY_STOPPING = 100  # when there are too few rows to choose the number
COLUMN_SHARE = 0.3  # of the columns get a random cut in each round

_FEW_SCARCE_ROWS, _MANY_SCARCE_ROWS, _MANY_ROWS = 200, 8_000, 100_000
_SMALLEST_RATE, _LARGEST_RATE = 0.07, 0.5
_PRIOR_ROWS = 20.0
_MISSING_PRIOR_FACTOR = 10


def has_random_cuts(method: Method, dataset: Dataset) -> bool:
    """Random cuts guard against noise. On a large table they would only take more rounds."""
    large = len(dataset) >= _MANY_ROWS or _scarce_rows(dataset) >= _MANY_SCARCE_ROWS
    return method.thresholds == "random" and not large


def _scarce_rows(dataset: Dataset) -> int:
    """The rows outside the largest class. They set what can be learnt, more than all rows do."""
    return max(len(dataset) - int(np.bincount(dataset.labels).max()), 1)


def make_recipe(method: Method, dataset: Dataset, early_stopping: bool) -> Recipe:
    rule = RULES[method.rule]
    scarce = _scarce_rows(dataset)
    rate, prior_rows = 1.0, 0.0
    if rule.confident:
        # Small steps average away the noise of single cuts, and more rows leave less of it.
        rate = _SMALLEST_RATE * math.sqrt(max(scarce / _FEW_SCARCE_ROWS, 1))
        rate = round(min(rate, _LARGEST_RATE), 2)
        if method.preset == "recommended":
            prior_rows = _PRIOR_ROWS * math.sqrt(len(dataset) / (2 * scarce))
    draws = has_random_cuts(method, dataset)
    return Recipe(
        rule=rule,
        rounds=method.rounds
        or (MOST_AUTOMATIC_ROUNDS if early_stopping else ROUNDS_WITHOUT_EARLY_STOPPING),
        learning_rate=method.learning_rate or rate,
        depth=method.depth,
        criterion=method.criterion,
        random_cuts=math.ceil(COLUMN_SHARE * len(dataset.predictors)) if draws else 0,
        lazy=method.thresholds == "random" and not draws and method.depth == 1,
        prior_rows=max(rule.least_prior_rows, prior_rows),
        # The missing branch votes whenever its column is cut, wherever the cut falls.
        missing_prior_rows=max(1.0, _MISSING_PRIOR_FACTOR * prior_rows),
        resample=method.resample,
        target_error=method.target_error,
    )
