"""Linking rows that agree more than chance allows: copies, repeat visits, oversampled events.

This is Fellegi and Sunter's record linkage. Between two rows of one patient each column stays the
same with some probability, its stability, and is otherwise drawn afresh. A pair's score is the log
of how much likelier its agreements are under that model than between strangers.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints
from .agreement import Clue, find_clues
from .pairs import candidate_pairs

_LEAST_ROWS = 20
_SCREENED_ROWS = 4_000  # in each pass of the screen
_FALSE_LINKS = 0.1  # the most that chance may explain, as a share, when every row is linked
_ENOUGH_PAIRS = 20  # to estimate the stabilities from
_COPIED = 0.98  # the highest stability, which leaves room for a slip


def link_rows(columns: Sequence[Floats], rows: Ints, groups: Ints | None = None) -> Ints | None:
    """[one of the rising `rows`]: its patient, from 0. Known `groups` are only ever merged."""
    # Copies and repeat visits differ in what is stable, so the second search finds the other sort.
    for _ in range(2):
        firsts = np.arange(len(rows)) if groups is None else np.unique(groups, return_index=True)[1]
        order = np.argsort(firsts)
        linked = _search(columns, rows[firsts[order]])
        if linked is None:
            break
        groups = linked if groups is None else linked[np.argsort(order)][groups]
    return groups


def _search(columns: Sequence[Floats], rows: Ints) -> Ints | None:
    clues = find_clues(columns, rows) if len(rows) >= _LEAST_ROWS else []
    information = np.array([clue.information for clue in clues])
    if len(clues) < 2 or information.sum() < np.log(len(rows)):
        return None
    stability = _screen(clues, information, rows)
    if stability is None:
        return None
    passes = int(np.clip(1_000_000 // len(rows), 4, 40))
    preference = information * stability**4 + 1e-9
    first, second = candidate_pairs(clues, preference, rows, passes, len(rows))
    scores = np.zeros(len(first))
    for clue, stable in zip(clues, stability, strict=True):
        scores += np.log1p(stable * (clue.ratios(first, second) - 1))
    linked = _beyond_chance(scores, len(rows))
    ends = rows.searchsorted(first[linked]), rows.searchsorted(second[linked])
    return components(*ends, scores[linked], len(rows))


def _screen(clues: Sequence[Clue], information: Floats, rows: Ints) -> Floats | None:
    """[clue]: its stability among the linked rows of a sample; None if there are none."""
    screened = min(len(rows), _SCREENED_ROWS)
    passes = min(200, 25 * _SCREENED_ROWS // screened)
    first, second = candidate_pairs(clues, information, rows, passes, _SCREENED_ROWS)
    ratios = np.array([clue.ratios(first, second) for clue in clues])
    best = np.argsort(-np.log1p(ratios).sum(axis=0), kind="stable")
    ratios = ratios[:, best[: 2 * screened]]
    chances = np.array([clue.chance for clue in clues])

    def links(stability: Floats) -> Bools:
        scores = np.log1p(stability[:, None] * (ratios - 1)).sum(axis=0)
        return _beyond_chance(scores, len(rows), len(rows) / screened)

    def estimated(pairs: Floats) -> Floats:
        agree, differ = (pairs > 1).sum(axis=1), (pairs == 0).sum(axis=1)
        rate = (agree + chances) / (agree + differ + 1)
        return np.asarray(np.clip((rate - chances) / (1 - chances), 0, _COPIED))

    tried = [np.full(len(clues), _COPIED), np.full(len(clues), 0.5)]
    tried.append(estimated(ratios[:, : max(_ENOUGH_PAIRS, screened // 10)]))
    stability = max(tried, key=lambda one: links(one).sum())
    for _ in range(2):
        if (linked := links(stability)).sum() >= _ENOUGH_PAIRS:
            stability = estimated(ratios[:, linked])
    return stability if links(stability).any() else None


def _beyond_chance(scores: Floats, rows: int, scale: float = 1.0) -> Bools:
    """[pair]: whether it is linked. Each pair stands for `scale` pairs of the whole table.

    Strangers reach a score s with a probability of at most exp(-s). As in Benjamini and Hochberg's
    procedure, the more pairs reach a score, the less surprising it must be. A few links need far
    more evidence than that, as columns are never quite independent.
    """
    ordered = np.sort(scores)[::-1]
    links = np.minimum(scale * np.arange(1, len(scores) + 1), rows)
    allowed = _FALSE_LINKS * links * links / rows
    passing = ordered[ordered >= np.log(rows * (rows - 1) / 2 / allowed)]
    return np.asarray(scores >= passing.min(initial=np.inf))


def components(first: Ints, second: Ints, scores: Floats, rows: int) -> Ints | None:
    """[row]: its set of linked rows. A set too large for a patient loses its weakest links."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    while len(first):
        graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(rows, rows))
        groups: Ints = connected_components(graph, directed=False)[1].astype(np.intp)
        crowded = np.bincount(groups)[groups[first]] > max(12, rows // 8)
        if not crowded.any():
            return groups
        kept = ~crowded | (scores > np.quantile(scores[crowded], 0.25))
        first, second, scores = first[kept], second[kept], scores[kept]
    return None
