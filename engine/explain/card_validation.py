"""A run's points card, and how it does on rows that had no say in it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..evaluation.assessment import Assessment
from ..evaluation.delong import estimate_auc, paired_test
from ..evaluation.estimate import Estimate
from ..language import tr
from ..progress import Progress, silent
from ..tables.dataset import Dataset
from ..training.run import Run
from ..training.trainer import rows_to_learn_from
from .card import Card
from .card_fit import fit_card
from .contributions import Booster, Contributions


@dataclass(frozen=True)
class CardValidation:
    description: str  # of the validation rows
    rebuilt: bool  # each fold made a card of its own
    card: Estimate  # its AUC
    model: Estimate  # the full model's AUC
    difference: Estimate  # the card's less the model's


def make_card(run: Run, round_number: int | None, focus: int, size: int) -> Card:
    booster = Booster.of(run.model_at(round_number), focus)
    return fit_card(Contributions(booster, run.training), size)


def validate_card(
    card: Card,
    size: int,
    run: Run,
    round_number: int | None,
    assessment: Assessment,
    progress: Progress = silent,
) -> CardValidation:
    """`assessment` is of the full model at this round: on the run's own rows, or another file."""
    predictions = assessment.predictions
    if predictions.refitted:
        risks = np.empty(assessment.risks.shape)
        for done, fold in enumerate(run.folds):
            progress(tr("Validating the points card"), done / len(run.folds))
            part, booster = fold.rows, Booster.of(fold.model_at(round_number), assessment.focus)
            training = rows_to_learn_from(predictions.dataset, part.training)
            own = fit_card(Contributions(booster, training), size)
            entries = predictions.rows.searchsorted(part.validation)
            # Risks, because a point is worth more on one fold's card than on another's.
            risks[part.repeat, entries] = _risks(own, predictions.dataset, part.validation)
    else:
        risks = _risks(card, predictions.dataset, predictions.rows)[None]
    auc = estimate_auc(risks, assessment.events, assessment.sampling)
    test = paired_test(risks, assessment.risks, assessment.events, assessment.sampling)
    difference = Estimate.of(test.difference, test.interval)
    return CardValidation(
        predictions.description, predictions.refitted, auc, assessment.auc, difference
    )


def _risks(card: Card, dataset: Dataset, rows: Ints) -> Floats:
    return card.risks(card.totals(dataset.predictors)[rows])
