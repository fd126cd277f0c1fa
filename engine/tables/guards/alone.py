"""What a column achieves alone: its AUC, whichever way it runs."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..table import Column

_BLOCK_CELLS = 200_000
_FOLDS = 5


def aucs_alone(columns: Sequence[Column], rows: Ints, labels: Ints) -> Floats:
    """[column], from 0.5. Of several classes, the mean over each class against the rest.

    `labels` has one entry for each of `rows`.
    """
    classes = np.unique(labels)
    events = labels == (classes[1:] if len(classes) == 2 else classes)[:, None]
    aucs = np.full(len(columns), 0.5)
    if len(classes) < 2:
        return aucs
    ordered = [at for at, column in enumerate(columns) if len(column.levels) <= 2]
    step = max(1, _BLOCK_CELLS // len(rows))
    for start in range(0, len(ordered), step):
        block = ordered[start : start + step]
        cells = np.array([columns[at].values[rows] for at in block])
        aucs[block] = _by_order(cells, events).mean(axis=1)
    for at, column in enumerate(columns):
        if len(column.levels) > 2:
            codes = np.nan_to_num(column.values[rows], nan=len(column.levels)).astype(np.intp)
            aucs[at] = np.mean([_by_category(codes, event) for event in events])
    return aucs


def signed_aucs(cells: Floats, events: Bools) -> Floats:
    """[column, set] from [column, row] and [set, row]. Above 0.5, a set's values are the higher.

    A blank ties with every value.
    """
    return 0.5 + _leads(cells) @ events.T / _pairs(events) / 2


def _pairs(events: Bools) -> Ints:
    return np.asarray((events.sum(axis=1) * (~events).sum(axis=1)).clip(1))


def _leads(cells: Floats) -> Floats:
    """[column, row]: how many more rows have a lower value than a higher one; 0 for a blank."""
    order = cells.argsort(axis=1)
    ordered = np.take_along_axis(cells, order, axis=1)
    new = np.ones(cells.shape, bool)
    new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(new)
    sizes = np.diff(starts, append=cells.size)
    # Twice the rows below a run of equal values, and the run itself.
    places = np.repeat(2 * (starts % cells.shape[1]) + sizes, sizes).reshape(cells.shape)
    blank = np.isnan(ordered)
    leads = np.empty(cells.shape)
    np.put_along_axis(leads, order, ~blank * (places - (~blank).sum(axis=1)[:, None]), axis=1)
    return leads


def _by_order(cells: Floats, events: Bools) -> Floats:
    """[column, class], with the blanks at whichever end suits them, as in a stump."""
    blank = np.isnan(cells)
    blanks, blank_events = blank.sum(axis=1)[:, None], blank.astype(float) @ events.T
    by_blanks = blank_events * cells.shape[1] - blanks * events.sum(axis=1)
    return np.asarray(
        0.5 + np.abs(signed_aucs(cells, events) - 0.5) + np.abs(by_blanks) / _pairs(events) / 2
    )


def _by_category(codes: Ints, event: Bools) -> float:
    """Cross-validated, or a column of many categories would score well on noise."""
    fold = np.random.default_rng(0).permutation(len(codes)) % _FOLDS
    size = int(codes.max()) + 1
    cells = (fold * size + codes) * 2 + event
    counts = np.bincount(cells, minlength=_FOLDS * size * 2).reshape(_FOLDS, size, 2)
    others = counts.sum(axis=0) - counts
    rates = (others[..., 1] + event.mean()) / (others.sum(axis=2) + 1)
    ranked = np.take_along_axis(counts, rates.argsort(axis=1)[..., None], axis=1)
    won = ranked[..., 1] * (ranked[..., 0].cumsum(axis=1) - ranked[..., 0] / 2)
    return max(0.5, float(won.sum() / max(counts.sum(axis=1).prod(axis=1).sum(), 1)))
