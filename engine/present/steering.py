"""What the user asked of the predictors, in words."""

from collections.abc import Sequence

import numpy as np

from ..language import tr
from ..model.model import Model
from ..study import Method
from ..training.run import SizePoint
from .charts import Chart, Series

DIRECTIONS = {0: tr("Any direction"), 1: tr("Only raises the risk"), -1: tr("Only lowers the risk")}
_CLOSE_ENOUGH = 0.01  # of AUC


def steering_sentences(model: Model, method: Method) -> list[str]:
    """For the methods paragraph."""
    groups = {
        tr("The risk was constrained never to fall as these rise: {names}."): [
            one.label for one in model.features if one.direction > 0
        ],
        tr("The risk was constrained never to rise as these rise: {names}."): [
            one.label for one in model.features if one.direction < 0
        ],
        tr("These were forced in: {names}."): [one.label for one in model.features if one.forced],
    }
    sentences = [text.format(names=", ".join(names)) for text, names in groups.items() if names]
    if method.max_predictors is None:
        return sentences
    limit = tr(
        "At most {count:,} predictors were allowed, chosen by forward selection on the effects in "
        "a model of all candidates, and afresh within every fold."
    )
    return [limit.format(count=method.max_predictors), *sentences]


def size_chart(points: Sequence[SizePoint], limit: int | None) -> Chart:
    """The sizes stand evenly apart, so that the first few are not squeezed."""
    places = np.arange(float(len(points)))
    auc = np.array([0.5 if one.auc.value is None else one.auc.value for one in points])
    low, high = np.array(
        [one.auc.interval or (own, own) for one, own in zip(points, auc, strict=True)]
    ).T
    own = np.array([one.predictors == limit for one in points])
    return Chart(
        tr("AUC by number of predictors"),
        tr("Predictors, at most"),
        tr("Validation AUC"),
        (
            Series("interval", "band", "model", places, high, tr("95% CI"), low),
            Series("curve", "line", "model", places, auc, tr("AUC")),
            Series("sizes", "dots", "model", places, auc),
            *[Series("limit", "marker", "point", places[own], auc[own], tr("this model"))]
            * bool(own.any()),
        ),
        x_range=(-0.25, len(points) - 0.75),
        y_range=(max(float(low.min()) - 0.02, 0), min(float(high.max()) + 0.02, 1)),
        x_ticks=tuple((float(at), f"{one.predictors:,}") for at, one in enumerate(points)),
    )


def size_sentence(points: Sequence[SizePoint]) -> str:
    best = max(one.auc.value or 0 for one in points)
    enough = next(one for one in points if (one.auc.value or 0) >= best - _CLOSE_ENOUGH)
    return tr(
        "With at most {count:,}, the AUC is {auc:.3f}, within 0.01 of the best here ({best:.3f}). "
        "Every fold chose its own predictors. A limit that is picked from this curve has seen the "
        "validation rows, so its AUC is a little flattering."
    ).format(count=enough.predictors, auc=enough.auc.value or 0, best=best)
