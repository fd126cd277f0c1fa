"""Holding a tree's votes to the directions that the user set.

If every tree only rises with a predictor, so does their sum, for any case and at any round.
"""

from functools import cache

import numpy as np

from ..arrays import Floats, Ints
from .rules.rule import TIE
from .tree import ON_HIGH, ON_LOW, Trees


def held_to(directions: Ints | None, trees: Trees, votes: Floats) -> Floats:
    """`votes` [lane, leaf], where no leaf on a cut's lower side is above one on its upper side.

    Those that were are clipped at the mean of both sides. The search avoids such cuts, but it
    sees one node at a time.
    """
    if directions is None:
        return votes
    votes = votes.copy()
    for node, stumps in enumerate(trees.nodes):
        for lane in np.flatnonzero(directions[stumps.column]):
            sides = (_leaves(node, branch, len(trees.nodes)) for branch in (ON_LOW, ON_HIGH))
            lower, upper = list(sides)[:: directions[stumps.column[lane]]]
            own, both = votes[lane], lower + upper
            floor, ceiling = own[upper].min(), own[lower].max()
            if floor < ceiling:
                weights = np.maximum(trees.totals[1, lane, both], TIE)
                middle = np.clip(np.average(own[both], weights=weights), floor, ceiling)
                own[lower], own[upper] = own[lower].clip(max=middle), own[upper].clip(min=middle)
    return votes


@cache
def _leaves(node: int, branch: int, nodes: int) -> list[int]:
    """Those under one branch of a node, in a tree of so many nodes."""
    below = 2 * node + branch
    if below >= nodes:
        return [3 * node + branch]
    return [3 * below, *_leaves(below, ON_LOW, nodes), *_leaves(below, ON_HIGH, nodes)]
