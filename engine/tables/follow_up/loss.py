"""Whether the chance of being lost depends on the predictors, and how."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ..table import Column
from .hazards import Terms, expected_counts, log_hazard_ratios, log_rank, terms_of
from .reach import cannot_reach, sample_of
from .times import FollowUpTimes

_LEAST_LOST = 20
_FALSE_FINDINGS = 0.01  # of tables in which loss depends on nothing, over all their predictors
_MOST_PREDICTORS = 10


def with_loss_model(follow_up: FollowUpTimes, predictors: Sequence[Column]) -> FollowUpTimes:
    """With a proportional hazards score for loss, if any predictor clearly bears on it.

    The score only sorts patients into strata, so its form need not be exactly right.
    """
    plain = replace(follow_up, loss_predictors=(), loss_scores=None)
    rows = sample_of(len(plain))
    sample = plain.take(rows)
    lost = sample.lost
    if lost.sum() < _LEAST_LOST:
        return plain
    expected = expected_counts(sample, lost)
    found: list[tuple[float, Column, Terms]] = []
    for column in predictors:
        values = column.values[rows]
        terms = terms_of(values, column.has_levels)
        p = log_rank(terms(values), lost, expected, ordered=not column.has_levels)
        # No weight can stand in for patients of whom none reaches the horizon.
        if p * len(predictors) < _FALSE_FINDINGS and not cannot_reach(column.take(rows), sample):
            found.append((p, column, terms))
    if not found:
        return plain
    found = sorted(found, key=lambda one: one[0])[:_MOST_PREDICTORS]
    blocks = [terms(column.values[rows]) for _, column, terms in found]
    effects = log_hazard_ratios(np.vstack(blocks), lost, expected)
    scores = np.zeros(len(plain))
    for (_, column, terms), own in zip(found, np.split(effects, _ends(blocks)), strict=True):
        scores += own @ terms(column.values)
    names = tuple(column.name for _, column, _ in found)
    # Rounded, so that equal patients stay tied whatever the order of the sums.
    return replace(plain, loss_predictors=names, loss_scores=scores.round(9))


def _ends(blocks: Sequence[Floats]) -> Ints:
    return np.cumsum([len(block) for block in blocks])[:-1]
