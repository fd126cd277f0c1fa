"""How far the predictors that have not been entered could still move one case's score."""

from collections.abc import Collection

import numpy as np

from ..arrays import Floats
from ..boosting.binning import digitize
from ..model.model import Split
from ..model.scoring import Scorer
from ..model.terms import Terms, deeper_trees


def score_reach(scorer: Scorer, not_entered: Collection[int]) -> Floats:
    """[2, booster, feature]: the most that each could take from the score, and add to it.

    `scorer` holds one row. The sums over the features bound the score: exactly for stumps, and
    with room to spare for any tree, whose extremes need not all be met by one case.
    """
    model = scorer.model
    reach = np.zeros((2, len(model.start), len(model.features)))
    terms = Terms(model)
    for pair, table in terms.pairs_at().items():
        if waiting := [feature for feature in pair if feature in not_entered]:
            codes = (
                slice(None) if feature in waiting else digitize(scorer.encoded(feature), edges)
                for feature, edges in zip(pair, table.edges, strict=True)
            )
            possible = table.values[:, *codes].reshape(len(model.start), -1)
            ends = np.array([possible.min(axis=1), possible.max(axis=1)]) / len(waiting)
            reach[:, :, waiting] += ends[..., None]
    for feature, term in terms.at().items():
        if feature in not_entered:
            reach[:, :, feature] += term.centred.min(axis=1), term.centred.max(axis=1)
    for booster, tree in deeper_trees(model.rounds):
        node: float | Split = tree
        while isinstance(node, Split) and node.feature not in not_entered:
            node = _branch(scorer, node)
        if isinstance(node, Split):
            votes = np.array(_votes(scorer, node, not_entered)) - node.mean
            reach[:, booster, node.feature] += min(votes.min(), 0), max(votes.max(), 0)
    return reach


def _branch(scorer: Scorer, split: Split) -> "float | Split":
    return (split.missing, split.low, split.high, split.mean)[int(scorer.branches(split)[0])]


def _votes(scorer: Scorer, node: "float | Split", not_entered: Collection[int]) -> list[float]:
    """Every vote that the case could still get from here."""
    if not isinstance(node, Split):
        return [node]
    if node.feature not in not_entered:
        return _votes(scorer, _branch(scorer, node), not_entered)
    branches = node.missing, node.low, node.high, node.mean
    return [vote for branch in branches for vote in _votes(scorer, branch, not_entered)]
