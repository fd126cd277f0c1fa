"""Correcting the level and the slope of a model's risks. Its rounds stay as they are."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..evaluation.calibration import SUREST
from ..evaluation.logistic import fit_line, logit
from ..evaluation.predictions import Predictions
from ..evaluation.splits import deal_folds
from ..language import tr
from ..model.model import Model, PlattScaling, boosted_classes, class_risks
from ..model.scoring import Scorer
from ..progress import Progress, silent
from ..tables.dataset import Dataset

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
    dataset = rows.dataset.take(rows.rows)
    log_odds = log_odds_of(model, dataset)
    new, whole = corrected(model, log_odds, rows, with_slope)
    folds = deal_folds(dataset.strata, dataset.groups, FOLDS, np.random.default_rng([seed, 1]))
    risks = np.empty((len(dataset), len(model.base_rates)))
    for fold in range(FOLDS):
        progress(tr("Validating the update"), fold / FOLDS)
        risks[folds == fold] = held_out_risks(log_odds, rows, folds == fold, with_slope)
    return new, whole, replace(rows, risks=risks[None], folds=folds[None])


def log_odds_of(model: Model, dataset: Dataset) -> Floats:
    """[booster, row]."""
    factor, offset = model.line()
    return Scorer(model, dataset.predictors).scores() * factor[:, None] + offset[:, None]


def corrected(
    model: Model, log_odds: Floats, rows: Predictions, with_slope: bool
) -> tuple[Model, Correction]:
    """The correction, fitted to all rows, becomes part of the model's own calibration."""
    labels, weights, (factor, offset) = rows.labels, _weights(rows), model.line()
    line = fit_correction(log_odds, labels, weights, with_slope)
    if with_slope:
        _check_slopes(line, log_odds[:, weights > 0], labels[weights > 0])
    slopes, intercepts = line.slopes * factor / 2, line.slopes * offset + line.intercepts
    scaling = PlattScaling(len(model.rounds), tuple(slopes.tolist()), tuple(intercepts.tolist()))
    new = structs.replace(
        model,
        calibration=(scaling,),
        calibrated=model.calibrated or with_slope,
        base_rates=tuple((np.bincount(labels, weights) / weights.sum()).tolist()),
    )
    return new, line


def held_out_risks(log_odds: Floats, rows: Predictions, held: Bools, with_slope: bool) -> Floats:
    """[held row, class], by a correction that is fitted to the other rows."""
    line = fit_correction(log_odds[:, ~held], rows.labels[~held], _weights(rows)[~held], with_slope)
    return line.risks(log_odds[:, held])


def _weights(rows: Predictions) -> Floats:
    return np.ones(len(rows.rows)) if rows.weights is None else rows.weights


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
    observed = _clipped_logit(np.array([share[labels == at].sum() for at in classes]))
    for _ in range(_MOST_STEPS):
        # The mean risk moves by no more than the intercept does, so this step does not overshoot.
        predicted = share @ Correction(slopes, intercepts).risks(log_odds)
        gaps = observed - _clipped_logit(predicted[classes])
        intercepts = intercepts + (gaps if len(gaps) == 1 else gaps / 2)
        if np.abs(gaps).max() < _CLOSE_ENOUGH:
            break
    return Correction(slopes, intercepts)


def _clipped_logit(shares: Floats) -> Floats:
    shares = shares.clip(SUREST, 1 - SUREST)
    return logit(shares)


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
