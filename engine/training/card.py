"""A run's points card, and how it does on rows that had no say in it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..evaluation.assessment import Assessment
from ..evaluation.delong import estimate_auc, paired_test
from ..evaluation.figure import Figure
from ..evaluation.glossary import named
from ..evaluation.wording import evidence_cautions
from ..language import tr
from ..model.explaining.card import Card
from ..model.explaining.card_fit import fit_card
from ..model.explaining.contributions import Booster, Contributions
from ..progress import Progress, silent
from ..tables.dataset import Dataset
from .run import Run


@dataclass(frozen=True)
class CardVerdict:
    description: str  # of the judged rows
    rebuilt: bool  # each fold made a card of its own
    card: Figure
    model: Figure
    difference: Figure
    cautions: tuple[str, ...]  # about what the judged rows can show

    @property
    def figures(self) -> tuple[Figure, ...]:
        return self.card, self.model, self.difference


def make_card(run: Run, round_number: int | None, focus: int, size: int) -> Card:
    booster = Booster.of(run.model_at(round_number), focus)
    return fit_card(Contributions(booster, run.training), size)


def judge_card(
    card: Card,
    size: int,
    run: Run,
    round_number: int | None,
    assessment: Assessment,
    progress: Progress = silent,
) -> CardVerdict:
    """`assessment` is of the full model at this round: on the run's own rows, or another file."""
    judged = assessment.judged
    if judged.refitted:
        risks = np.empty(assessment.risks.shape)
        for done, fold in enumerate(run.folds):
            progress(tr("Judging the points card"), done / len(run.folds))
            part, booster = fold.part, Booster.of(fold.model_at(round_number), assessment.focus)
            own = fit_card(
                Contributions(booster, judged.dataset, np.flatnonzero(part.training)), size
            )
            entries = judged.rows.searchsorted(part.judged)
            # Risks, because a point is worth more on one fold's card than on another's.
            risks[part.repeat, entries] = _risks(own, judged.dataset, part.judged)
    else:
        risks = _risks(card, judged.dataset, judged.rows)[None]
    auc = estimate_auc(risks, assessment.events, assessment.sampling)
    test = paired_test(risks, assessment.risks, assessment.events, assessment.sampling)
    meaning, full = named("auc", None).explanation, assessment.auc
    loss = tr("The card's AUC less the full model's, on the same rows.")
    return CardVerdict(
        judged.description,
        judged.refitted,
        Figure("card", tr("AUC of the card"), meaning, auc.value, auc.interval),
        Figure("model", tr("AUC of the full model"), meaning, full.value, full.interval),
        Figure("difference", tr("Difference"), loss, test.difference, test.interval),
        tuple(caution.text for caution in evidence_cautions(assessment)),
    )


def _risks(card: Card, dataset: Dataset, rows: Ints) -> Floats:
    return card.risks(card.totals(dataset.predictors)[rows])
