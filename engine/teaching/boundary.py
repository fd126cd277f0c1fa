"""The decision boundary at one round: what the model says over a plane, and of the rows on it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..evaluation.assessment import predict_classes, shift_risks
from ..evaluation.counts import Counts, defined
from ..model.model import voted_classes
from ..study import Operating
from .plane import Plane
from .round_state import RoundState

Quantity = Literal["risk", "vote", "mean vote", "score"]


@dataclass(frozen=True)
class Shading:
    """What is drawn. The class is by the cut-off for a risk, and else by the plain vote."""

    quantity: Quantity
    operating: Operating
    cutoff: float


@dataclass(frozen=True, eq=False)
class Boundary:
    state: RoundState
    plane: Plane
    shading: Shading
    values: Floats  # [cell along each axis], for the moment's class
    called: Ints  # [cell along each axis]: the class
    limits: tuple[float, float, float]  # the lowest value, where the call turns, and the highest
    cuts: list[tuple[int, float]]  # of the newest rule's first split
    labels: Ints  # [point]
    weights: Floats  # [point], as multiples of the mean weight
    wrong: Bools  # [point], by the whole model on all of the row's own values
    f1: float | None  # of the moment's class, on all training rows


def boundary(state: RoundState, chosen: tuple[int, ...], shading: Shading) -> Boundary:
    lesson = state.lesson
    plane, labels = lesson.kept(Plane, chosen), lesson.training.labels
    values, called = _read(state, plane.scorer.scores(state.number), shading)
    _, rows_called = _read(state, state.scores, shading)
    reach = float(np.abs(values).max()) or 1.0
    limits = {"risk": (0.0, shading.cutoff, 1.0), "score": (-reach, 0.0, reach)}
    if shading.quantity == "risk" and len(state.scores) > 1:
        limits["risk"] = 0.0, 0.5, 1.0
    tn, fp, fn, tp = np.bincount(2 * state.is_own + (rows_called == state.own_class), None, 4)
    return Boundary(
        state,
        plane,
        shading,
        values.reshape(plane.shape),
        called.reshape(plane.shape),
        limits.get(shading.quantity, (-1.0, 0.0, 1.0)),
        plane.cuts(state.step.tree),
        labels[plane.rows],
        state.after[plane.rows] * len(labels),
        (rows_called != labels)[plane.rows],
        defined(Counts(float(tp), float(fp), float(fn), float(tn)).f_score()),
    )


def _read(state: RoundState, scores: Floats, shading: Shading) -> tuple[Floats, Ints]:
    """The quantity and the predicted class, from [booster, row] scores."""
    if shading.quantity == "risk":
        model = state.model
        risks = shift_risks(model.risks_from(scores), np.array(model.base_rates), shading.operating)
        return risks[:, state.own_class], predict_classes(risks, shading.cutoff)
    called, own = voted_classes(scores).astype(np.intp), scores[state.booster]
    if shading.quantity == "vote":
        return np.where(called == state.own_class, 1.0, -1.0), called
    if shading.quantity == "mean vote":
        return own / state.lesson.full_vote(state.number)[state.booster], called
    return own, called
