"""Dealing rows into parts: classes evenly, and each patient's rows together."""

import numpy as np

from ..arrays import Bools, Ints


def most_folds(labels: Ints, groups: Ints | None) -> int:
    """How many folds can each hold a patient from both of the two largest classes."""
    patients = np.sort(np.bincount(_strata(labels, groups)[1], minlength=2))
    if groups is not None and patients[-2] < 2:
        # Where most patients have rows of both classes, nearly all share one stratum.
        having = [len(np.unique(groups[labels == label])) for label in np.unique(labels)]
        return sorted([0, *having])[-2]
    return int(patients[-2])


def deal_folds(labels: Ints, groups: Ints | None, folds: int, rng: np.random.Generator) -> Ints:
    """[row]: its fold, from 0."""
    return _places(labels, groups, rng) % folds


def hold_out(labels: Ints, groups: Ints | None, share: float, rng: np.random.Generator) -> Bools:
    """[row]: whether it is held out. A class of two or more patients is on both sides."""
    unit, strata = _strata(labels, groups)
    held = np.zeros(len(strata), dtype=bool)
    for stratum in np.flatnonzero(np.bincount(strata)):
        members = np.flatnonzero(strata == stratum)
        count = min(max(round(share * len(members)), 1), len(members) - 1)
        held[rng.choice(members, count, replace=False)] = True
    return held[unit]


def _places(labels: Ints, groups: Ints | None, rng: np.random.Generator) -> Ints:
    """[row]: its patient's place in a shuffled queue, class by class and the largest first."""
    unit, strata = _strata(labels, groups)
    queue = np.lexsort((rng.random(len(strata)), -np.bincount(unit), strata))
    places = np.empty_like(queue)
    places[queue] = np.arange(len(queue))
    return places[unit]


def _strata(labels: Ints, groups: Ints | None) -> tuple[Ints, Ints]:
    """Each row's patient, and each patient's class: the rarest among their rows."""
    if groups is None:
        return np.arange(len(labels)), labels
    unit = np.unique(groups, return_inverse=True)[1]
    rarity = (-np.bincount(labels)).argsort(kind="stable").argsort()
    strata = np.zeros(unit.max() + 1, dtype=np.intp)
    np.maximum.at(strata, unit, rarity[labels])
    return unit, strata
