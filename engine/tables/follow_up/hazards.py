"""How a column bears on the hazard of some ending, such as the event or loss to follow-up.

`ended` marks the rows that had that ending.
"""

from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Floats
from .times import FollowUpTimes

_MOST_LEVELS = 12
_RIDGE = 1.0  # a level with no ending would otherwise have no finite effect

Terms = Callable[[Floats], Floats]  # from a column's [row] values to [term, row]


def expected_counts(follow_up: FollowUpTimes, ended: Bools) -> Floats:
    """[row]: the Nelson-Aalen cumulative hazard, over the time that the row was followed."""
    steps, step = np.unique(follow_up.times, return_inverse=True)
    hazards = np.bincount(step, ended) / follow_up.at_risk(steps)
    return np.cumsum(hazards)[step]


def terms_of(values: Floats, has_levels: bool) -> Terms:
    """A flag for each common level; or a number's rank, the rank's square and a flag for blanks."""
    known = np.sort(values[~np.isnan(values)])
    if has_levels or not len(known):
        levels, counts = np.unique(known, return_counts=True)
        common = levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]
        return lambda new: np.vstack([new == common[:, None], np.isnan(new)]).astype(float)

    def ranked(new: Floats) -> Floats:
        ranks = (known.searchsorted(new) + known.searchsorted(new, "right")) / len(known) - 1
        ranks = np.where(np.isnan(new), 0, ranks)
        return np.vstack([ranks, ranks**2, np.isnan(new)])

    return ranked


def log_rank(terms: Floats, ended: Bools, expected: Floats, ordered: bool) -> float:
    """The p-value of a log-rank test of all the terms or, if smaller, of a number's trend."""
    from scipy.special import chdtrc

    # The test holds only for flags among whose rows a few endings are to be expected.
    terms = terms[(terms != 0) @ expected >= 3]
    centred = terms - (terms @ expected / expected.sum())[:, None]
    scores, information = centred @ (ended - expected), (centred * expected) @ centred.T
    if not len(terms) or information.max() < 1e-9:
        return 1.0
    solved, _, rank, _ = np.linalg.lstsq(information, scores, rcond=1e-9)
    p = float(chdtrc(rank, max(scores @ solved, 0)))
    if ordered and information[0, 0] > 1e-9:
        p = 2 * min(p, float(chdtrc(1, scores[0] ** 2 / information[0, 0])))
    return p


def log_hazard_ratios(terms: Floats, ended: Bools, expected: Floats) -> Floats:
    """[term]: its effect on the log of the hazard, by Poisson regression."""
    design = np.vstack([terms, np.ones(len(ended))])
    effects = np.zeros(len(design))
    for _ in range(25):
        fitted = expected * np.exp(effects @ design)
        curvature = (design * fitted) @ design.T + _RIDGE * np.eye(len(design))
        step = np.linalg.solve(curvature, design @ (ended - fitted) - _RIDGE * effects)
        # Newton's step, kept short so that the exponential cannot overshoot.
        effects += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-6:
            break
    return effects[:-1]
