"""Smooth calibration: a logistic regression on a restricted cubic spline of the log-odds."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .logistic import expit
from .sampling import Sampling, Z

LEAST_EVENTS = 10  # of the rarer class; fewer cannot carry a curve
_EVENTS_FOR_FOUR_KNOTS = 100
_KNOTS = {3: (0.1, 0.5, 0.9), 4: (0.05, 0.35, 0.65, 0.95)}  # quantiles, as Harrell places them
_DRAWN = 0.01, 0.99  # quantiles; beyond them a spline says little
_POINTS, _MAX_STEPS = 80, 30


class SmoothCurve(NamedTuple):
    """[point] each: the observed risk at a predicted one, with its pointwise 95% CI."""

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats


def smooth_curve(logits: Floats, events: Bools, sampling: Sampling) -> SmoothCurve | None:
    """Of [repeat, row] log-odds and events. None if the rows cannot carry one."""
    scarce = min(sampling.patients(events[0]), sampling.patients(~events[0]))
    knots = np.unique(np.quantile(logits, _KNOTS[3 + (scarce >= _EVENTS_FOR_FOUR_KNOTS)]))
    if scarce < LEAST_EVENTS or len(knots) < 3:
        return None
    design = spline_basis(logits.ravel(), knots)
    weights, outcomes = sampling.weighted(np.ones(logits.shape)).ravel(), events.ravel()
    coefficients = np.zeros(len(design))
    for _ in range(_MAX_STEPS):
        fitted = expit(coefficients @ design)
        scores = design * (weights * (outcomes - fitted))
        inverse = np.linalg.pinv((design * (weights * fitted * (1 - fitted))) @ design.T)
        step = inverse @ scores.sum(axis=1)
        coefficients += step
        if np.abs(step).max() < 1e-7:
            break
    else:  # the classes are separated
        return None
    first, last = np.quantile(logits, _DRAWN).tolist()
    grid = np.linspace(first, last, _POINTS)
    basis = spline_basis(grid, knots)
    covariance = _covariance((inverse @ scores).reshape(-1, *logits.shape), sampling)
    centre = coefficients @ basis
    reach = Z * np.sqrt(np.maximum((basis * (covariance @ basis)).sum(axis=0), 0))
    return SmoothCurve(*map(expit, (grid, centre, centre - reach, centre + reach)))


def spline_basis(x: Floats, knots: Floats) -> Floats:
    """[term, row]: cubic between the knots, and straight beyond the outer ones."""
    cubes = (np.maximum(x - knots[:, None], 0) / (knots[-1] - knots[0])) ** 3
    slopes = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, None])
    return np.vstack([np.ones(len(x)), x, slopes[:-1] - slopes[-1]])


def _covariance(influence: Floats, sampling: Sampling) -> Floats:
    """The sandwich estimate, from each [term, repeat, row]'s pull on the pooled coefficients."""
    pulls = influence * influence.shape[1]  # as if its repeat were the only one
    # The covariance of two terms follows from the variances of their sum and difference.
    variance = sampling.variance
    pairs = [[variance(a + b) - variance(a - b) for b in pulls] for a in pulls]
    return np.asarray(sampling.inflation * np.array(pairs) / 4)
