"""Giving rare classes more say in training. Calibration brings the risks back afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..study import Study

_NEIGHBOURS = 5
_MOST_REFERENCE_ROWS = 2_000  # keeps the search for neighbours linear in the rows
_MOST_LEVELS = 20  # of one category, in a distance
_KEPT_NEAR_BOUNDARY = 0.5


@dataclass(frozen=True, eq=False)
class Rows:
    """Training rows as the boosters see them. Made-up rows come after the real ones."""

    columns: Sequence[Floats]
    level_counts: Sequence[int]  # 0 for a column of numbers
    labels: Ints
    weights: Floats  # [fold, row]: 0 where a fold's boosters do not learn from the row


def rebalance(rows: Rows, study: Study, rng: np.random.Generator) -> Rows:
    """Each fold is rebalanced on its own rows alone."""
    kind = study.method.rebalance
    if kind == "none":
        return rows
    if kind == "smote":
        return _interpolated(rows, rng)
    if kind == "cost":
        costly = rows.labels == study.operating.focus
        factors = np.where(costly, training_cost(study), 1.0)[None]
    elif kind == "boundary":
        points = _points(rows)
        factors = np.stack([_near(points, rows.labels, fold > 0, rng) for fold in rows.weights])
    else:
        factors = np.zeros(rows.weights.shape)
        for times_drawn, fold in zip(factors, rows.weights, strict=True):
            classes = _classes(rows.labels, fold > 0)
            sizes = [len(members) for members in classes]
            wanted = {"under": min(sizes), "over": max(sizes), "both": sum(sizes) // len(sizes)}[
                kind
            ]
            for members in classes:
                whole, rest = divmod(wanted, len(members))
                times_drawn[members] = whole
                times_drawn[rng.choice(members, rest, replace=False)] += 1
    return Rows(rows.columns, rows.level_counts, rows.labels, rows.weights * factors)


def training_cost(study: Study) -> float:
    costs = study.operating
    return study.method.training_cost or costs.miss_cost / costs.false_alarm_cost


def _classes(labels: Ints, included: Bools) -> list[Ints]:
    return [np.flatnonzero(included & (labels == label)) for label in np.unique(labels[included])]


def _near(points: Floats, labels: Ints, included: Bools, rng: np.random.Generator) -> Bools:
    """Everything but the half of the largest class that is farthest from any other."""
    largest = max(_classes(labels, included), key=len)
    others = np.flatnonzero(included & (labels != labels[largest[0]]))
    kept = included.copy()
    if len(others):
        distances, _ = _neighbours(points, largest, others, rng)
        count = max(round(_KEPT_NEAR_BOUNDARY * len(largest)), len(others))
        kept[largest[distances.mean(axis=1).argsort(kind="stable")[count:]]] = False
    return kept


def _interpolated(rows: Rows, rng: np.random.Generator) -> Rows:
    """SMOTE: new cases on the way from a rare case to a neighbour, until the classes are even."""
    points = _points(rows)
    classes = _classes(rows.labels, rows.weights[0] > 0)
    origins, targets = [], []
    for members in classes:
        wanted = max(map(len, classes)) - len(members)
        if wanted:
            _, nearest = _neighbours(points, members, members, rng)
            drawn = rng.integers(len(members), size=wanted)
            # The nearest of all is the case itself.
            rank = rng.integers(min(1, nearest.shape[1] - 1), nearest.shape[1], size=wanted)
            origins.append(members[drawn])
            targets.append(nearest[drawn, rank])
    if not origins:
        return rows
    origin, target = np.concatenate(origins), np.concatenate(targets)
    way = rng.random(len(origin))
    columns = []
    for values, levels in zip(rows.columns, rows.level_counts, strict=True):
        nearer = np.where(way < 0.5, values[origin], values[target])
        start, end = values[origin] / 2, values[target] / 2  # halved, so that the gap is finite
        between = 2 * (start + way * (end - start))
        made = nearer if levels else np.where(np.isnan(between), nearer, between)
        columns.append(np.concatenate([values, made]))
    # A fold never learns from a case made of a row that it holds out.
    weights = np.minimum(rows.weights[:, origin], rows.weights[:, target])
    # That costs a fold more made-up rows than real ones, yet it must stand for the kept model.
    share = weights.sum(axis=1) / rows.weights.sum(axis=1)
    weights *= np.divide(share[0], share, out=np.zeros_like(share), where=share > 0)[:, None]
    labels = np.concatenate([rows.labels, rows.labels[origin]])
    return Rows(columns, rows.level_counts, labels, np.hstack([rows.weights, weights]))


def _neighbours(
    points: Floats, of: Ints, among: Ints, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    from sklearn.neighbors import NearestNeighbors

    if len(among) > _MOST_REFERENCE_ROWS:
        among = rng.choice(among, _MOST_REFERENCE_ROWS, replace=False)
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS + 1, len(among)), algorithm="brute")
    distances, nearest = search.fit(points[among]).kneighbors(points[of])
    return distances, among[nearest]


def _points(rows: Rows) -> Floats:
    """[row, axis]: numbers standardised, with missing ones at the mean, and levels as flags."""
    axes: list[Floats | Bools] = []
    for values, levels in zip(rows.columns, rows.level_counts, strict=True):
        recorded = values[~np.isnan(values)]
        if levels:
            commonest = np.argsort(-np.bincount(recorded.astype(int)))[:_MOST_LEVELS]
            axes += [values == level for level in commonest]
        elif recorded.any():
            scaled = values / np.abs(recorded).max()  # or its square could overflow
            axes.append(np.nan_to_num((scaled - np.nanmean(scaled)) / (np.nanstd(scaled) or 1)))
    return np.stack(axes or [np.zeros(len(rows.labels))], axis=1, dtype=np.float32)
