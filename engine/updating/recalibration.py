"""Correcting the level and the slope of a model's risks. Its rounds stay as they are."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ..arrays import Floats, Ints
from ..errors import InputError
from ..evaluation.calibration import SUREST
from ..evaluation.logistic import fit_line
from ..evaluation.predictions import Predictions
from ..evaluation.splits import deal_folds
from ..language import tr
from ..model.model import Model, PlattScaling, boosted_classes, class_risks
from ..model.scoring import Scorer
from ..progress import Progress, silent

FOLDS = 5
_MOST_STEPS = 2_000
_CLOSE_ENOUGH = 1e-9  # in log-odds


class Correction(NamedTuple):
    """A booster's new log-odds are its slope x the old ones + its intercept."""

    slopes: Floats  # [booster]
    intercepts: Floats

    def risks(self, log_odds: Floats) -> Floats:
        """From the old log-odds, [booster, row], to [row, class]."""
        return class_risks(log_odds * self.slopes[:, None] + self.intercepts[:, None])


def recalibrate(
    model: Model, rows: Predictions, with_slope: bool, seed: int, progress: Progress = silent
) -> tuple[Model, Correction, Predictions]:
    """The corrected model, and each row's risks from a correction that other folds fitted."""
    dataset, labels = rows.dataset.take(rows.rows), rows.labels
    weights = np.ones(len(labels)) if rows.weights is None else rows.weights
    factor, offset = model.line()
    log_odds = Scorer(model, dataset.predictors).scores() * factor[:, None] + offset[:, None]
    whole = fit_correction(log_odds, labels, weights, with_slope)
    if with_slope:
        _check_slopes(whole, log_odds[:, weights > 0], labels[weights > 0])

    folds = deal_folds(dataset.strata, dataset.groups, FOLDS, np.random.default_rng([seed, 1]))
    risks = np.empty((len(labels), len(model.base_rates)))
    for fold in range(FOLDS):
        progress(tr("Validating the update"), fold / FOLDS)
        rest = folds != fold
        own = dataset.weights_of(np.flatnonzero(rest))  # the held-out rows' follow-up has no say
        own = weights[rest] if own is None else own
        part = fit_correction(log_odds[:, rest], labels[rest], own, with_slope)
        risks[~rest] = part.risks(log_odds[:, ~rest])

    slopes, intercepts = whole.slopes * factor / 2, whole.slopes * offset + whole.intercepts
    scaling = PlattScaling(len(model.rounds), tuple(slopes.tolist()), tuple(intercepts.tolist()))
    shares = np.bincount(labels, weights) / weights.sum()
    corrected = structs.replace(
        model,
        calibration=(scaling,),
        calibrated=model.calibrated or with_slope,
        base_rates=tuple(shares.tolist()),
    )
    return corrected, whole, replace(rows, risks=risks[None], folds=folds[None])


def fit_correction(log_odds: Floats, labels: Ints, weights: Floats, with_slope: bool) -> Correction:
    """After it, each class's mean risk is its share of the rows. `log_odds` is [booster, row].

    Of two classes this is logistic regression, with the slope held at 1 unless `with_slope`.
    """
    classes = boosted_classes(max(len(log_odds), 2))
    slopes, intercepts = np.ones(len(classes)), np.zeros(len(classes))
    if with_slope:
        pairs = zip(log_odds, classes, strict=True)
        slopes, intercepts = np.transpose([fit_line(x, labels == at, weights) for x, at in pairs])
    share = weights / weights.sum()
    observed = _logit(np.array([share[labels == at].sum() for at in classes]))
    for _ in range(_MOST_STEPS):
        # The mean risk moves by no more than the intercept does, so this step does not overshoot.
        predicted = share @ Correction(slopes, intercepts).risks(log_odds)
        gaps = observed - _logit(predicted[classes])
        intercepts = intercepts + (gaps if len(gaps) == 1 else gaps / 2)
        if np.abs(gaps).max() < _CLOSE_ENOUGH:
            break
    return Correction(slopes, intercepts)


def _logit(shares: Floats) -> Floats:
    shares = shares.clip(SUREST, 1 - SUREST)
    return np.log(shares / (1 - shares))


def _check_slopes(correction: Correction, log_odds: Floats, labels: Ints) -> None:
    if (correction.slopes <= 0).any():
        raise InputError(
            tr(
                "In this cohort higher risks do not go with more events, and no slope can mend "
                "that. Check the outcome's values and the predictors' units, or train again."
            )
        )
    for own, at in zip(log_odds, boosted_classes(max(len(log_odds), 2)), strict=True):
        if own[labels == at].min() >= own[labels != at].max():
            raise InputError(
                tr(
                    "The model separates a class of this cohort perfectly, so a slope would turn "
                    "its risks into 0 or 100 %. Correct the level alone."
                )
            )
