"""Choosing at most so many predictors: those that best stand in for a model of them all.

Every inner fold chooses on its own rows, so early stopping and calibration stay honest too.
"""

from collections import defaultdict

import numpy as np

from ..arrays import Floats
from ..evaluation.logistic import expit
from ..progress import Progress
from .problem import Problem
from .recipe import screening_recipe
from .stage import Stage

_MOST_CELLS = 20_000  # rows x boosters
_NOTHING_NEW = 1e-9


def choose_predictors(
    problem: Problem, most: int, forced: list[int], progress: Progress
) -> list[list[int]]:
    """[fold][column], in the order of choice. A fold that finds fewer of any use takes fewer."""
    lanes, real = problem.lanes, len(problem.dataset)
    rows = np.sort(problem.rng.choice(real, min(real, _MOST_CELLS // lanes.kept), replace=False))
    # [fold], by column: what it adds to the scores, [booster, sampled row].
    parts: list[dict[int, Floats]] = [
        defaultdict(lambda: np.zeros((lanes.kept, len(rows)))) for _ in problem.inner_folds
    ]
    for boosted in Stage(problem, screening_recipe(problem)).run():
        progress("", 0)
        votes = np.take_along_axis(boosted.votes, boosted.trees.leaves[:, rows], axis=1)
        for lane, column in enumerate(boosted.trees.nodes[0].column.tolist()):
            parts[lane // lanes.kept][column][lane % lanes.kept] += votes[lane]
    chosen = []
    for fold, own in enumerate(parts):
        its = slice(fold * lanes.kept, (fold + 1) * lanes.kept)
        risks = expit(2 * (lanes.start[its, None] + sum(own.values())))
        # An error in the score matters less where the outcome is all but certain.
        weights = lanes.case_weights[its, rows] * np.sqrt(risks * (1 - risks)) + 1e-300
        chosen.append(_forward(own, weights, most, forced) or [0])
    return chosen


def _forward(parts: dict[int, Floats], weights: Floats, most: int, forced: list[int]) -> list[int]:
    """Forward least squares on the sum of the parts, so that a near copy adds little."""
    if not parts:
        return forced
    columns, design = list(parts), np.array(list(parts.values()))
    design -= np.sum(design * weights, axis=2, keepdims=True) / weights.sum(axis=1, keepdims=True)
    design = (design * np.sqrt(weights / weights.sum())).reshape(len(columns), -1)
    target, chosen = design.sum(axis=0), list[int]()
    floor = _NOTHING_NEW * np.vecdot(design, design)
    while len(chosen) < most:
        spreads = np.vecdot(design, design)
        gains = (spreads > floor) * (design @ target) ** 2 / np.maximum(spreads, 1e-300)
        if len(chosen) >= len(forced) and not gains.any():
            break
        chosen.append(forced[len(chosen)] if len(chosen) < len(forced) else columns[gains.argmax()])
        if chosen[-1] in parts and gains[at := columns.index(chosen[-1])]:
            design -= np.outer(design @ design[at] / spreads[at], design[at])
    return chosen
