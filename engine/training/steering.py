"""What the user asks of the predictors: their directions, and which of them must be chosen."""

from dataclasses import dataclass

import numpy as np
from msgspec import structs

from ..arrays import Ints
from ..boosting.binning import MAX_BINS
from ..errors import InputError
from ..language import tr
from ..model.model import Feature
from ..study import Method
from ..tables.dataset import Dataset
from ..tables.ordinal import evident_order
from ..tables.table import Column, NameIndex, level_key, listed


@dataclass(frozen=True, eq=False)
class Steering:
    """The user's directions and forced predictors, by position in the dataset's predictors."""

    directions: Ints | None  # +1, -1 or 0; None if none is set
    orders: dict[int, tuple[str, ...]]  # the levels of each category with a direction, lowest first
    forced: list[int]

    def marked(self, feature: Feature, position: int) -> Feature:
        direction = 0 if self.directions is None else int(self.directions[position])
        return structs.replace(feature, direction=direction, forced=position in self.forced)


def steering_of(method: Method, dataset: Dataset) -> Steering:
    """It refuses what cannot be held to. Steering of a column that is left out lies idle."""
    predictors = dataset.predictors
    index = NameIndex([column.name for column in predictors])

    def positions(names: tuple[str, ...]) -> list[int]:
        return [at for at in dict.fromkeys(map(index.find, names)) if at is not None]

    rising, falling, forced = map(positions, (method.increasing, method.decreasing, method.forced))
    if both := sorted(set(rising) & set(falling)):
        message = tr('"{name}" cannot both only raise the risk and only lower it.')
        raise InputError(message.format(name=predictors[both[0]].name))
    if method.max_predictors is None:
        forced = []  # with no limit, all are in
    elif len(forced) > method.max_predictors:
        message = tr("{forced} predictors are forced in, but the limit is {most}.")
        raise InputError(message.format(forced=len(forced), most=method.max_predictors))
    directions = np.zeros(len(predictors), dtype=np.intp)
    directions[rising], directions[falling] = 1, -1
    orders = {}
    for position in rising + falling:
        if obstacle := direction_obstacle(predictors[position], len(dataset.outcome.classes)):
            raise InputError(obstacle)
        if predictors[position].has_levels:
            orders[position] = ordered_levels(predictors[position])
    return Steering(directions if directions.any() else None, orders, forced)


def direction_obstacle(column: Column, classes: int) -> str | None:
    """Why this predictor cannot be held to a direction."""
    if classes > 2:
        return tr("A direction needs one event. This outcome has {count} classes.").format(
            count=classes
        )
    if column.has_levels and not ordered_levels(column):
        return tr(
            'The categories of "{name}" have no known order ({levels}), so it can have no '
            "direction. Put them in order first, on the Data page or with --ordered."
        ).format(name=column.name, levels=listed(column.levels, 5))
    return None


def ordered_levels(column: Column) -> tuple[str, ...]:
    """A category's levels from the lowest up; none if their order is neither stated nor plain."""
    levels = column.levels
    if column.kind != "category" or len(levels) >= MAX_BINS:
        return ()
    if stated := column.naming.order:
        ranks = {level_key(level): rank for rank, level in enumerate(stated)}
        if not all(level_key(level) in ranks for level in levels):
            return ()
        return tuple(sorted(levels, key=lambda level: ranks[level_key(level)]))
    return tuple(levels[position] for position in evident_order(column) or ())
