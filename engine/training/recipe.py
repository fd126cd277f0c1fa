"""The choices that a method leaves open, made from the size of the table."""

import math

from ..boosting.learner import Recipe
from ..boosting.rules import RULES
from ..study import Method
from ..tables.dataset import Dataset

MOST_AUTOMATIC_ROUNDS = 5_000
ROUNDS_WITHOUT_A_JUDGE = 100  # when there are too few rows to choose the number

RATE = 0.1
SHARE = 0.3
PRIOR = 0.0


def make_recipe(method: Method, dataset: Dataset, judged: bool) -> Recipe:
    rule = RULES[method.rule]
    automatic_rounds = MOST_AUTOMATIC_ROUNDS if judged else ROUNDS_WITHOUT_A_JUDGE
    return Recipe(
        rule=rule,
        rounds=method.rounds or automatic_rounds,
        learning_rate=method.learning_rate or (RATE if rule.confident else 1.0),
        depth=method.depth,
        criterion=method.criterion,
        random_cuts=math.ceil(SHARE * len(dataset.predictors))
        if method.thresholds == "random"
        else 0,
        prior_rows=PRIOR if method.preset == "recommended" and rule.confident else 0.0,
        resample=method.resample,
        target_error=method.target_error,
    )
