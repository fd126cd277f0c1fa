"""The choices that a method leaves open: made from the size of the table, or left to a trial."""

import math
from dataclasses import replace

import numpy as np

from ..boosting.learner import Recipe
from ..boosting.rules import RULES
from ..study import Method
from ..tables.dataset import Dataset
from .problem import Problem

MOST_AUTOMATIC_ROUNDS = 5_000  # of stumps, and again of pairs
ROUNDS_WITHOUT_EARLY_STOPPING = 100  # when there are too few rows to choose the number
COLUMN_SHARE = 0.3  # of the columns get a random cut in each round

_FEW_SCARCE_ROWS, _MANY_SCARCE_ROWS, _MANY_ROWS = 200, 8_000, 100_000
_SMALLEST_RATE, _LARGEST_RATE = 0.07, 0.5
_PRIOR_ROWS = 20.0
_MISSING_PRIOR_FACTOR = 10
_DOUBLING_ROUNDS, _DOUBLING_MISSING_FACTOR = 300, 1.5

# Of the trials. With fewer scarce rows the inner folds cannot tell a gain from luck.
_SCARCE_ROWS_FOR_EVERY_CUT, _SCARCE_ROWS_FOR_PAIRS = 150, 40
_EVERY_CUT_FIRST_FROM = 1_000  # scarce rows: it is then the likelier to win
_MOST_BINS = 60_000  # past this, searching every cut takes longer than all the rest
_LAZY_FROM = 10_000  # rows
_EVERY_CUT_RATE, _PAIR_RATE = 0.25, 0.2
_TRIAL_PATIENCE = 20
_PAIR_PRIOR_SHARE = 0.2


def chooses_for_itself(method: Method) -> bool:
    """Whether the inner folds are free to compare models: of stumps, stopped by their log-loss."""
    return (
        method.rounds is None
        and method.target_error is None
        and method.depth == 1
        and method.criterion == "gini"
        and RULES[method.rule].confident
        and not method.resample
    )


def stump_recipes(problem: Problem) -> list[Recipe]:
    """The ways of cutting that are worth a trial, the likelier winner first."""
    method, usual = problem.method, _usual_recipe(problem)
    if method.thresholds != "auto" or not _has_trials(problem):
        return [usual]
    if not method.learning_rate:
        # Longer steps must not let a few blank cells gather a large effect.
        wary = _DOUBLING_MISSING_FACTOR * usual.missing_prior_rows
        usual = replace(usual, doubling=_DOUBLING_ROUNDS, missing_prior_rows=wary)
    scarce, bins = _scarce_rows(problem.dataset), problem.bins
    if (
        not usual.random_cuts
        or scarce < _SCARCE_ROWS_FOR_EVERY_CUT
        or bins.widths.sum() > _MOST_BINS
        or bins.widths.max() <= 4  # with so few cuts, the random ones are all of them
    ):
        return [usual]
    every_cut = replace(
        usual,
        random_cuts=0,
        lazy=len(problem.dataset) >= _LAZY_FROM,
        learning_rate=method.learning_rate or max(usual.learning_rate, _EVERY_CUT_RATE),
        patience=_TRIAL_PATIENCE,
    )
    return [every_cut, usual] if scarce >= _EVERY_CUT_FIRST_FROM else [usual, every_cut]


def pair_recipe(problem: Problem) -> Recipe | None:
    method, usual = problem.method, _usual_recipe(problem)
    too_few = _scarce_rows(problem.dataset) < _SCARCE_ROWS_FOR_PAIRS
    if method.interactions == "off" or too_few or not _has_trials(problem):
        return None
    prior_rows = max(usual.rule.least_prior_rows, _PAIR_PRIOR_SHARE * usual.prior_rows)
    return Recipe(
        rule=usual.rule,
        rounds=MOST_AUTOMATIC_ROUNDS,
        learning_rate=method.learning_rate or max(usual.learning_rate, _PAIR_RATE),
        depth=2,
        random_cuts=1,
        prior_rows=prior_rows,
        missing_prior_rows=usual.missing_prior_rows,
        doubling=0 if method.learning_rate else _DOUBLING_ROUNDS,
        patience=_TRIAL_PATIENCE,
        pairs=True,
    )


def screening_recipe(problem: Problem) -> Recipe:
    """For the model of all predictors that ranks them. It is of stumps, and runs its course."""
    method = Method(rounds=problem.method.rounds and ROUNDS_WITHOUT_EARLY_STOPPING)
    recipe = _usual_recipe(replace(problem, method=method))
    if problem.method.thresholds == "exact":  # whose codes random cuts cannot draw from
        recipe = replace(recipe, random_cuts=0)
    return replace(recipe, learning_rate=2 * recipe.learning_rate, doubling=_DOUBLING_ROUNDS // 2)


def _has_trials(problem: Problem) -> bool:
    return problem.held_back is not None and chooses_for_itself(problem.method)


def _scarce_rows(dataset: Dataset) -> int:
    """The rows outside the largest class. They set what can be learnt, more than all rows do."""
    return max(len(dataset) - int(np.bincount(dataset.labels).max()), 1)


def _usual_recipe(problem: Problem) -> Recipe:
    method, dataset = problem.method, problem.dataset
    rule, scarce = RULES[method.rule], _scarce_rows(dataset)
    rate, prior_rows = 1.0, 0.0
    if rule.confident:
        # Small steps average away the noise of single cuts, and more rows leave less of it.
        rate = _SMALLEST_RATE * math.sqrt(max(scarce / _FEW_SCARCE_ROWS, 1))
        rate = round(min(rate, _LARGEST_RATE), 2)
        if method.preset == "recommended":
            prior_rows = _PRIOR_ROWS * math.sqrt(len(dataset) / (2 * scarce))
    # Random cuts guard against noise. On a large table they would only take more rounds.
    open_ = method.thresholds in ("random", "auto")
    draws = open_ and len(dataset) < _MANY_ROWS and scarce < _MANY_SCARCE_ROWS
    # Where each lane has columns of its own, only a draw from all is sure to hold one of them.
    share = COLUMN_SHARE if problem.lanes.allowed is None else 1
    return Recipe(
        rule=rule,
        rounds=method.rounds
        or (MOST_AUTOMATIC_ROUNDS if problem.held_back else ROUNDS_WITHOUT_EARLY_STOPPING),
        learning_rate=method.learning_rate or rate,
        depth=method.depth,
        criterion=method.criterion,
        random_cuts=math.ceil(share * len(problem.bins.codes)) if draws else 0,
        lazy=open_ and not draws and method.depth == 1,
        prior_rows=max(rule.least_prior_rows, prior_rows),
        # The missing branch votes whenever its column is cut, wherever the cut falls.
        missing_prior_rows=max(1.0, _MISSING_PRIOR_FACTOR * prior_rows),
        resample=method.resample,
        target_error=method.target_error,
    )
