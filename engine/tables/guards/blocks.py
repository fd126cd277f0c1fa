"""Patients whose rows stand together in the file: each row resembles the next, until a jump.

The step from one row to the next is a mixture of two kinds: within a patient, and between two. The
second kind is measured on rows that are far apart, and the first is learnt by EM.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Ints

_LEAST_ROWS = 30
_SAMPLE_ROWS = 3_000
_FAR = 60  # rows. So far apart they are strangers, yet alike in whatever the file is sorted on
_STEP_EDGES = np.array([0, 0.02, 0.05, 0.1, 0.2, 0.4])  # in ranks from 0 to 1; 0 is no step at all
_KINDS = len(_STEP_EDGES) + 2  # the last is a step to or from a blank
_LEAST_WITHIN = 0.25  # of the steps
_LEAST_PATIENTS = 5
_FEW_ROWS, _MOST_ROWS = 12, 50  # of a patient, on average


def link_blocks(columns: Sequence[Floats], rows: Ints, labels: Ints) -> Ints | None:
    """[one of `rows`]: its block, from 0; None if the rows do not come in blocks."""
    head = rows[:_SAMPLE_ROWS]
    if len(head) < _LEAST_ROWS:
        return None
    columns = _unsorted(columns, head)
    if len(columns) < 2:
        return None
    scales = [np.sort(values[head][~np.isnan(values[head])]) for values in columns]
    ranks = np.array([_ranks(one[head], scale) for one, scale in zip(columns, scales, strict=True)])
    weights, share = _fit(ranks)
    if weights is None:
        return None
    if not _are_distinct(partial(_alike, ranks, weights, share)):
        return None
    whole = (_ranks(one[rows], scale) for one, scale in zip(columns, scales, strict=True))
    within = _alike(whole, weights, share, 1)
    blocks = _blocks(within)
    sizes = np.bincount(blocks)
    if len(sizes) < _LEAST_PATIENTS or sizes.max() > max(12, len(rows) // 4):
        return None
    # Long blocks could as well be hospitals, whose patients differ in their outcome.
    one_outcome = np.mean(np.diff(labels)[within] == 0) > 0.98 > np.mean(labels == labels[0])
    return blocks if sizes.mean() <= (_MOST_ROWS if one_outcome else _FEW_ROWS) else None


def _alike(ranks: Iterable[Floats], weights: Floats, share: float, lag: int) -> Bools:
    """[pair of rows that are `lag` apart]: whether they look like one patient's."""
    evidence = sum(of_kind[_steps(one, lag)] for one, of_kind in zip(ranks, weights, strict=True))
    return np.asarray(evidence > np.log((1 - share) / share))


def _blocks(within: Bools) -> Ints:
    return np.concatenate([[0], np.cumsum(~within)])


def _are_distinct(alike: Callable[[int], Bools]) -> bool:
    """Whether rows are alike all through a block, and unlike the next: a drift is neither."""
    within = alike(1)
    blocks = _blocks(within)
    inside, across = [], []
    for lag in 2, 3, 4, 5:
        same = blocks[lag:] == blocks[:-lag]
        inside += alike(lag)[same].tolist()
        across += alike(lag)[~same].tolist()
    flat = len(inside) < 10 or np.mean(inside) >= 0.85
    return bool(within.mean() >= _LEAST_WITHIN and flat and across and np.mean(across) <= 0.06)


def _ranks(values: Floats, scale: Floats) -> Floats:
    middle = scale.searchsorted(values) + scale.searchsorted(values, "right")
    return np.where(np.isnan(values), np.nan, middle / (2 * len(scale)))


def _steps(ranks: Floats, lag: int) -> Ints:
    """[..., pair of rows that are `lag` apart]: the kind of step between them."""
    sizes = np.abs(ranks[..., lag:] - ranks[..., :-lag])
    return np.where(np.isnan(sizes), _KINDS - 1, _STEP_EDGES.searchsorted(sizes))


def _unsorted(columns: Sequence[Floats], rows: Ints) -> list[Floats]:
    """Without those that the file is sorted on, even within groups, and those that follow them."""
    kept, ranks, keys = [], [], []
    for values in columns:
        seen = values[rows][~np.isnan(values[rows])]
        moves = np.sign(np.diff(seen))
        if 2 * len(seen) < len(rows) or np.count_nonzero(moves) < _LEAST_PATIENTS - 1:
            continue
        centred = np.nan_to_num(_ranks(values[rows], np.sort(seen)) - 0.5)
        centred /= np.linalg.norm(centred)
        count = np.count_nonzero(moves)
        if abs(moves.sum()) > max(0.6 * count, min(count - 1, 2 * np.sqrt(count))):
            keys.append(centred)
        else:
            kept.append(values)
            ranks.append(centred)
    if not keys or not kept:
        return kept
    follows = np.abs(np.array(ranks) @ np.array(keys).T).max(axis=1) > 0.7
    return [values for values, drop in zip(kept, follows, strict=True) if not drop]


def _fit(ranks: Floats) -> tuple[Floats | None, float]:
    """[column, kind]: the log-odds of one patient that a step adds; and the share within."""
    far = min(_FAR, ranks.shape[1] // 3)
    steps = _steps(ranks, 1)
    strangers = _shares(np.hstack([_steps(ranks, far + more) for more in range(3)]), None)
    # Only columns whose steps are plainly smaller than between strangers have a say.
    known, sizes = steps < _KINDS - 1, np.arange(_KINDS - 1)
    usual = strangers[:, :-1] @ sizes
    spread = np.sqrt(strangers[:, :-1] @ sizes**2 - usual**2)
    shortfall = ((usual[:, None] - steps) * known).sum(axis=1)
    telling = shortfall > 4 * spread * np.sqrt(known.sum(axis=1))
    # Agreement in a few yes-or-no columns is what sorting on them looks like.
    if telling.sum() < 2 or strangers[telling, 0].min() > 0.15:
        return None, 0
    steps, strangers = steps[telling], strangers[telling]
    closeness = (steps * known[telling]).sum(axis=0)
    within = (closeness <= np.quantile(closeness, 0.3)).astype(float)
    for _ in range(15):
        own = np.log(_shares(steps, within) / strangers)
        share = float(np.clip(within.mean(), 0.01, 0.99))
        evidence = np.take_along_axis(own, steps, axis=1).sum(axis=0)
        within = 1 / (1 + (1 - share) / share * np.exp(-evidence.clip(-50, 50)))
    weights = np.zeros((len(ranks), _KINDS))
    weights[telling] = own
    return weights, share


def _shares(steps: Ints, weights: Floats | None) -> Floats:
    """[column, kind] among the steps without a blank, which has a share of 1 and so no say."""
    counts = np.array([np.bincount(each, weights, _KINDS) for each in steps]) + 0.5
    counts[:, -1] = counts[:, :-1].sum(axis=1)
    return np.asarray(counts / counts[:, -1:])
