"""The decision boundary at one round: what the model says over a plane, and of the rows on it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..evaluation.assessment import calls, shift_risks
from ..evaluation.counts import Counts, defined
from ..model.model import voted_classes
from ..study import Operating
from .moment import Moment
from .plane import Plane

Quantity = Literal["risk", "vote", "mean vote", "score"]


@dataclass(frozen=True)
class Reading:
    """What is drawn. A risk is called at the operating point; the others by the plain vote."""

    quantity: Quantity
    operating: Operating
    cutoff: float


@dataclass(frozen=True, eq=False)
class Boundary:
    moment: Moment
    plane: Plane
    reading: Reading
    values: Floats  # [cell along each axis], for the moment's class
    called: Ints  # [cell along each axis]: the class
    limits: tuple[float, float, float]  # the lowest value, where the call turns, and the highest
    cuts: list[tuple[int, float]]  # of the newest rule's first split
    labels: Ints  # [point]
    weights: Floats  # [point], as multiples of the mean weight
    wrong: Bools  # [point], by the whole model on all of the row's own values
    f1: float | None  # of the moment's class, on all training rows


def boundary(moment: Moment, chosen: tuple[int, ...], reading: Reading) -> Boundary:
    lesson = moment.lesson
    plane, labels = lesson.kept(Plane, chosen), lesson.training.labels
    values, called = _read(moment, plane.scorer.scores(moment.number), reading)
    _, rows_called = _read(moment, moment.scores, reading)
    reach = float(np.abs(values).max()) or 1.0
    limits = {"risk": (0.0, reading.cutoff, 1.0), "score": (-reach, 0.0, reach)}
    if reading.quantity == "risk" and len(moment.scores) > 1:
        limits["risk"] = 0.0, 0.5, 1.0
    tn, fp, fn, tp = np.bincount(2 * moment.is_own + (rows_called == moment.own_class), None, 4)
    return Boundary(
        moment,
        plane,
        reading,
        values.reshape(plane.shape),
        called.reshape(plane.shape),
        limits.get(reading.quantity, (-1.0, 0.0, 1.0)),
        plane.cuts(moment.step.tree),
        labels[plane.rows],
        moment.after[plane.rows] * len(labels),
        (rows_called != labels)[plane.rows],
        defined(Counts(float(tp), float(fp), float(fn), float(tn)).f_score()),
    )


def _read(moment: Moment, scores: Floats, reading: Reading) -> tuple[Floats, Ints]:
    """The quantity and the class called, from [booster, row] scores."""
    if reading.quantity == "risk":
        model = moment.model
        risks = shift_risks(model.risks_from(scores), np.array(model.base_rates), reading.operating)
        return risks[:, moment.own_class], calls(risks, reading.cutoff)
    called, own = voted_classes(scores).astype(np.intp), scores[moment.booster]
    if reading.quantity == "vote":
        return np.where(called == moment.own_class, 1.0, -1.0), called
    if reading.quantity == "mean vote":
        return own / moment.lesson.full_vote(moment.number)[moment.booster], called
    return own, called
