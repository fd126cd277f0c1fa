"""One or two predictors varied over their ranges, with the others held at typical values."""

import numpy as np

from ..arrays import Floats
from ..model.model import Feature, Model, Split
from ..model.scoring import Scorer
from ..model.terms import level_branches
from ..present.rules import shown_levels
from ..tables.table import Column
from .axis import Axis, spread_sample
from .lesson import Lesson

MOST_POINTS = 600
_MOST_CUTS = 120  # along one axis
_JITTER = 0.32  # of a category's width, each way


class Plane:
    """The model is flat between its cuts, so cells that end at the cuts draw it exactly."""

    def __init__(self, lesson: Lesson, chosen: tuple[int, ...]) -> None:
        model, encoded = lesson.model, lesson.scorer.encoded
        splits = [node for tree in _trees(model) for node in tree.nodes()]
        self.chosen = chosen
        self.axes = [_axis(model.features[feature], encoded(feature)) for feature in chosen]
        self.edges = [
            _edges(axis, [split for split in splits if split.feature == feature])
            for feature, axis in zip(chosen, self.axes, strict=True)
        ]
        self.shape = tuple(len(edges) - 1 for edges in self.edges)

        others = sorted({split.feature for split in splits} - set(chosen))
        typical = {other: _typical(model.features[other], encoded(other)) for other in others}
        self.held = [_held_text(model.features[other], typical[other]) for other in others]
        middles = [
            axis.value_at((edges[:-1] + edges[1:]) / 2)
            for axis, edges in zip(self.axes, self.edges, strict=True)
        ]
        grids = [grid.ravel() for grid in np.meshgrid(*middles, indexing="ij")]
        values = typical | dict(zip(chosen, grids, strict=True))
        columns = [
            _column(feature, np.broadcast_to(values.get(position, np.nan), len(grids[0])))
            for position, feature in enumerate(model.features)
        ]
        self.scorer = Scorer(model, columns)

        self.rows = lesson.sample(MOST_POINTS)
        # The last is for a plane of one predictor, whose points would otherwise form a line.
        self.jitter = lesson.random().uniform(-1, 1, (len(chosen) + 1, len(self.rows)))
        self.places = [
            _scattered(axis, encoded(feature)[self.rows], jitter)
            for feature, axis, jitter in zip(chosen, self.axes, self.jitter, strict=False)
        ]

    def cuts(self, split: Split) -> list[tuple[int, float]]:
        """Where a split crosses the plane: the axis that it cuts, and the position."""
        if split.feature not in self.chosen:
            return []
        side = self.chosen.index(split.feature)
        axis = self.axes[side]
        if axis.order is not None:
            branches = level_branches(axis.feature, split)[1 : len(axis.order) + 1]
            places = (np.flatnonzero(np.diff(branches)) + 0.5).tolist()
        else:
            places = [] if split.threshold is None else [split.threshold]
        return [(side, place) for place in places or [axis.high] if axis.low < place < axis.end]


def leading_features(lesson: Lesson) -> tuple[int, ...]:
    """The two predictors with the most alpha, or the only one, in the table's order.

    Numbers go before categories, because a boundary between numbers is easier to read.
    """
    features = lesson.model.features
    alphas = np.zeros(len(features))
    for done in lesson.model.rounds:
        for step in done.steps:
            for node in step.tree.nodes():
                alphas[node.feature] += step.alpha
    is_category = np.array([feature.kind == "category" for feature in features])
    return tuple(sorted(np.lexsort((-alphas, is_category, alphas == 0))[:2].tolist()))


def _trees(model: Model) -> list[Split]:
    return [step.tree for done in model.rounds for step in done.steps]


def _axis(feature: Feature, values: Floats) -> Axis:
    if feature.kind == "category":
        return Axis.of_levels(feature, np.arange(len(shown_levels(feature))))
    return Axis.of_numbers(feature, values)


def _edges(axis: Axis, splits: list[Split]) -> Floats:
    if axis.order is not None:
        cuts = np.arange(axis.low, axis.high)
    else:
        cuts = np.unique([split.threshold for split in splits if split.threshold is not None])
        cuts = cuts[(cuts > axis.low) & (cuts < axis.high)]
        if len(cuts) > _MOST_CUTS:
            cuts = np.linspace(axis.low, axis.high, _MOST_CUTS)
    return np.unique([axis.low, *cuts, axis.high, axis.end])


def _typical(feature: Feature, values: Floats) -> float:
    """The middle value, or the commonest category."""
    some = spread_sample(values)
    if not len(some):
        return np.nan
    if feature.kind == "category":
        return float(np.bincount(some.astype(np.intp)).argmax())
    return float(np.quantile(some, 0.5, method="lower"))


def _held_text(feature: Feature, value: float) -> str:
    return f"{feature.label} = {feature.with_unit(feature.shown(value, 4))}"


def _column(feature: Feature, values: Floats) -> Column:
    return Column(feature.name, feature.kind, values, shown_levels(feature))


def _scattered(axis: Axis, values: Floats, jitter: Floats) -> Floats:
    """Points of one category, and missing ones, are spread out so that they can be told apart."""
    room = np.where(np.isnan(values), axis.end - axis.high, axis.order is not None)
    return axis.place(values) + _JITTER * room * jitter
