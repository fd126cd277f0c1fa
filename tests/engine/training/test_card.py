from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from engine.evaluation.assessment import Assessment
from engine.explain.card_fit import fit_card
from engine.explain.card_validation import make_card, validate_card
from engine.explain.contributions import Booster, Contributions
from engine.study import Method, Validation
from tests.explained import run_on
from tests.tables import dataset_of, mixed_dataset


def verdict_of(run, number=None, size=3):
    card = make_card(run, number, 1, size)
    return card, validate_card(card, size, run, number, Assessment(run.validation_at(number)))


@pytest.mark.parametrize("number", [None, 5])
def test_each_fold_is_judged_on_a_card_made_without_it(number):
    dataset = mixed_dataset(0)
    run = run_on(dataset, validation=Validation("cv", folds=3))
    risks = np.empty(len(dataset))
    for fold in run.folds:
        own_rows = dataset.take(np.flatnonzero(fold.rows.training))
        card = fit_card(Contributions(Booster.of(fold.model_at(number), 1), own_rows), 3)
        risks[fold.rows.validation] = card.risks(
            card.totals(dataset.take(fold.rows.validation).predictors)
        )
    _, explanation = verdict_of(run, number)
    assert explanation.rebuilt
    assert explanation.card.value == pytest.approx(roc_auc_score(dataset.labels, risks))
    assert explanation.difference.value == pytest.approx(
        explanation.card.value - explanation.model.value
    )


def test_held_out_rows_have_no_say_in_the_card():
    dataset = mixed_dataset(1)
    run = run_on(dataset, validation=Validation("holdout"))
    card, explanation = verdict_of(run)
    held = dataset.take(run.plan.validation)
    expected = roc_auc_score(held.labels, card.totals(held.predictors))
    assert explanation.card.value == pytest.approx(expected)
    age = dataset.predictors[0]
    moved = replace(age, values=np.where(run.plan.training, age.values, 99))
    other = replace(dataset, predictors=(moved, *dataset.predictors[1:]))
    again, _ = verdict_of(run_on(other, validation=Validation("holdout")))
    assert [item.bands for item in again.items] == [item.bands for item in card.items]


def test_a_card_of_noise_is_no_better_than_chance():
    aucs = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        dataset = dataset_of(rng.normal(size=(100, 200)), rng.random(100) < 0.5)
        aucs.append(verdict_of(run_on(dataset, Method(rounds=20)), size=8)[1].card.value)
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.08)
