"""The training loop."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ..arrays import Floats
from .binning import Bins
from .lanes import Lanes
from .learner import Learner, Recipe
from .monotone import held_to
from .rules.rule import TIE, weighted_error
from .threads import each_part
from .tree import ON_HIGH, ON_LOW, Trees

Ending = Literal["rounds", "target", "chance", "perfect"]

_UNLUCKY_DRAWS = 100  # one random rule that is no better than chance proves nothing


@dataclass(frozen=True, slots=True)
class Boosted:
    """What one round of boosting gave, in every lane."""

    trees: Trees
    votes: Floats  # [lane, leaf]: what was added to the scores
    errors: Floats  # [lane]: the weighted error
    train_error: float
    scores: Floats  # [lane, row]; the next round overwrites them


def boost(
    bins: Bins,
    lanes: Lanes,
    recipe: Recipe,
    learner: Learner,
    scores: Floats,
    error_of: Callable[[Floats], float],
) -> Generator[Boosted, None, Ending]:
    """Add to `scores` [lane, row]. `error_of` gives the training error from the kept lanes'."""
    lane = np.arange(len(scores))[:, None]
    attempts = _UNLUCKY_DRAWS if recipe.random_cuts or recipe.resample else 1

    def add_votes(trees: Trees, votes: Floats, rows: slice) -> None:
        scores[:, rows] += votes.take(trees.leaves[:, rows] + lane * votes.shape[1])

    for done in range(recipe.rounds):
        for _ in range(attempts):
            trees = learner.fit(scores)
            sides = held_to(bins.directions, trees, _sides(trees.totals, recipe))
            errors = weighted_error(trees.totals, sides)
            kept_errors = errors[: lanes.kept].tolist()
            if min(kept_errors) < 0.5 - TIE:
                break
        else:
            return "chance"

        votes = recipe.rate_at(done) * recipe.rule.votes(trees.totals, sides, learner.prior)
        votes = held_to(bins.directions, trees, votes)
        each_part(partial(add_votes, trees, votes), *scores.shape)
        train_error = error_of(scores[: lanes.kept])
        yield Boosted(trees, votes, errors, train_error, scores)

        if recipe.target_error is not None and train_error <= recipe.target_error:
            return "target"
        if not recipe.rule.confident and max(kept_errors) < TIE:
            return "perfect"
        learner.note(trees, votes)
    return "rounds"


def _sides(totals: Floats, recipe: Recipe) -> Floats:
    """[lane, leaf]: the class that each leaf speaks for. An empty leaf speaks for neither."""
    signed, weight = totals
    sides: Floats = np.where(signed > TIE, 1.0, -1.0) * (weight + np.abs(signed) > TIE)
    if recipe.criterion == "error" and recipe.depth == 1 and not recipe.rule.confident:
        # The textbook's stump: the sides vote apart, and a tie leaves the low side negative.
        sides[:, ON_LOW] = np.where(signed[:, ON_LOW] > signed[:, ON_HIGH] + TIE, 1.0, -1.0)
        sides[:, ON_HIGH] = -sides[:, ON_LOW]
    return sides
