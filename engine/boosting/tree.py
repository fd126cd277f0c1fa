"""The weak learner: a stump, or a tree of stumps, for each lane."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .binning import MISSING, Codes

Leaves = NDArray[np.uint8]

# A stump's three branches. Leaf 3 n + b is branch b of node n, and nodes 2 n + 1 and 2 n + 2
# split the low and the high branch of node n further. A missing branch is always a leaf.
ON_MISSING, ON_LOW, ON_HIGH = range(3)


@dataclass(frozen=True, slots=True)
class Stumps:
    column: Ints  # [lane]
    code: Ints  # [lane]: for numbers, the last code on the low side
    totals: Floats  # [2, lane, branch]
    branches: Leaves  # [lane, row], for every row, whether it reaches this node or not


class NodeRows(Protocol):
    """The rows that reach one place in the tree, weighted for this round."""

    def best(self) -> Stumps: ...

    def divide(self, stumps: Stumps) -> tuple["NodeRows", "NodeRows"]:
        """The nodes of the low and the high branch."""


@dataclass(frozen=True, slots=True)
class Trees:
    nodes: list[Stumps]
    leaves: Leaves  # [lane, row]
    totals: Floats  # [2, lane, leaf]; 0 for a branch that is split further


def branches_of(codes: Codes, last_low: Codes) -> Leaves:
    return np.asarray((codes != MISSING).view(np.uint8) + (codes > last_low).view(np.uint8))


def grow(root: NodeRows, depth: int) -> Trees:
    stumps = [root.best()]
    if depth == 1:
        return Trees(stumps, stumps[0].branches, stumps[0].totals)
    nodes, leaves = [root], stumps[0].branches.copy()
    inner = []
    for parent in range(2 ** (depth - 1) - 1):
        children = nodes[parent].divide(stumps[parent])
        for branch, child in zip((ON_LOW, ON_HIGH), children, strict=True):
            leaf, first_below = 3 * parent + branch, 3 * len(nodes)
            nodes.append(child)
            stumps.append(child.best())
            leaves += (leaves == leaf) * (stumps[-1].branches + np.uint8(first_below - leaf))
            inner.append(leaf)
    totals = np.concatenate([stump.totals for stump in stumps], axis=2)
    totals[:, :, inner] = 0
    return Trees(stumps, leaves, totals)
