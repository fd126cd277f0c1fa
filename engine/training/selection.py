"""Choosing at most so many predictors: those that best stand in for a model of them all.

Every inner fold chooses on its own rows, so early stopping and calibration stay honest too.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from ..evaluation.logistic import expit
from ..progress import Progress
from .problem import Problem
from .recipe import pair_recipe, screening_recipe
from .stage import Stage

_MOST_CELLS = 20_000  # rows x boosters
_NOTHING_NEW = 1e-9
_BANDS = 16


def choose_predictors(
    problem: Problem, most: int, forced: list[int], progress: Progress
) -> list[list[int]]:
    """[fold][column], in the order of choice. A fold that finds fewer of any use takes fewer."""
    lanes, real = problem.lanes, len(problem.dataset)
    rows = np.sort(problem.rng.choice(real, min(real, _MOST_CELLS // lanes.kept), replace=False))
    stumps = Stage(problem, screening_recipe(problem))
    parts = _parts(stumps, rows, progress)
    if stumps.rounds and (recipe := pair_recipe(problem)):
        pairs = Stage(problem, recipe, before=stumps)
        more = _parts(pairs, rows, progress)
        if pairs.justifies_pairs():
            for own, added in zip(parts, more, strict=True):
                for column, part in added.items():
                    own[column] += part

    def bands(column: int) -> Ints:
        bins = problem.bins
        size = 1 if bins.unordered[column] else -(-int(bins.widths[column]) // _BANDS)
        return np.asarray(-(-bins.codes[column, rows].astype(np.intp) // size))

    chosen = []
    for fold, own in enumerate(parts):
        its = slice(fold * lanes.kept, (fold + 1) * lanes.kept)
        risks = expit(2 * (lanes.start[its, None] + sum(own.values())))
        # An error in the score matters less where the outcome is all but certain.
        weights = lanes.case_weights[its, rows] * np.sqrt(risks * (1 - risks)) + 1e-100
        chosen.append(_forward(own, weights, most, forced, bands) or [0])
    return chosen


def _parts(stage: Stage, rows: Ints, progress: Progress) -> list[dict[int, Floats]]:
    """Run it. [fold], by column: what that adds to the scores, [booster, one of `rows`].

    A pair's votes are shared between its two columns.
    """
    boosters = stage.problem.lanes.kept
    parts: list[dict[int, Floats]] = [
        defaultdict(lambda: np.zeros((boosters, len(rows)))) for _ in stage.problem.inner_folds
    ]
    for boosted in stage.run():
        progress("", 0)
        nodes = boosted.trees.nodes[:2]
        votes = np.take_along_axis(boosted.votes, boosted.trees.leaves[:, rows], 1) / len(nodes)
        for stumps in nodes:
            for lane, column in enumerate(stumps.column.tolist()):
                parts[lane // boosters][column][lane % boosters] += votes[lane]
    return parts


def _forward(
    parts: dict[int, Floats],
    weights: Floats,
    most: int,
    forced: list[int],
    bands: Callable[[int], Ints],
) -> list[int]:
    """Forward least squares on the sum of the parts. `bands` gives a column's, [row]."""
    if not parts:
        return forced
    columns, roots = list(parts), np.sqrt(weights / weights.sum())
    design = np.array(list(parts.values())) * roots  # [column, booster, row]
    flat = design.reshape(len(columns), -1)  # the same cells

    def take_out(band: Ints) -> None:
        for booster, root in enumerate(roots):
            basis = (band == np.unique(band)[:, None]) * root
            basis /= np.linalg.norm(basis, axis=1, keepdims=True)
            design[:, booster] -= design[:, booster] @ basis.T @ basis

    take_out(np.zeros(weights.shape[1], dtype=np.intp))
    floor, chosen = _NOTHING_NEW * np.vecdot(flat, flat), list[int]()
    while len(chosen) < most:
        spreads = np.vecdot(flat, flat)
        gains = (spreads > floor) * (flat @ flat.sum(axis=0)) ** 2 / np.maximum(spreads, 1e-300)
        if len(chosen) >= len(forced) and not gains.any():
            break
        chosen.append(forced[len(chosen)] if len(chosen) < len(forced) else columns[gains.argmax()])
        if chosen[-1] in parts:
            design[columns.index(chosen[-1])] = 0
        # On its own, the choice would also learn whatever it shares with the others.
        take_out(bands(chosen[-1]))
    return chosen
