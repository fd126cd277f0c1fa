"""The validation rows have no say in the models that they judge."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from engine.errors import InputError
from engine.evaluation.logistic import fit_line
from engine.evaluation.splits import deal_folds, hold_out
from engine.progress import Stopped
from engine.study import DataChoices, Method, Operating, Study, Validation
from engine.tables.cohort import open_cohort
from engine.training.early_stopping import inner_folds
from engine.training.fit import Fit
from engine.training.plan import make_plan
from tests.tables import dataset_of, mixed_dataset, run_on

QUICK = Method(rounds=5)


def held_out_auc(run):
    predictions = run.validation_at(None)
    return roc_auc_score(predictions.labels, predictions.risks[0, :, 1])


def test_the_labels_of_a_test_file_change_nothing():
    dataset, test = mixed_dataset(0), mixed_dataset(1)
    flipped = replace(test, labels=1 - test.labels)
    assert run_on(dataset, test).model == run_on(dataset, flipped).model


@pytest.mark.parametrize("method", [Method(), Method(rounds=9, rebalance="smote")])
def test_a_fold_is_a_model_of_its_training_rows_alone(method):
    dataset = mixed_dataset(0, rows=121)
    run = run_on(dataset, method=method)
    fold = run.folds[2]
    alone = Fit(dataset.take(np.flatnonzero(fold.rows.training)), run.study)
    list(alone.rounds())
    assert fold.model_at(None) == alone.model().at(alone.auto_round)
    assert not fold.rows.training[fold.rows.validation].any()


def test_noise_is_judged_as_noise():
    aucs = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        dataset = dataset_of(rng.normal(size=(100, 200)), rng.integers(2, size=100))
        aucs.append(held_out_auc(run_on(dataset, seed=seed)))
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.07)


def test_leaving_rows_out_of_training_cannot_flatter_the_folds():
    dataset = mixed_dataset(0)
    whole = run_on(dataset, method=QUICK)
    thinned = run_on(dataset, method=QUICK, data=DataChoices(untrained_rows=tuple(range(30))))
    assert len(thinned.training) == 170
    assert (thinned.validation_at(None).risks == whole.validation_at(None).risks).all()


def test_by_default_no_patient_is_on_both_sides_of_any_split(tmp_path):
    rng = np.random.default_rng(0)
    rows = [f"P{n // 5:02},{rng.normal():.3f},{n // 5 % 2}" for n in range(100)]
    (tmp_path / "visits.csv").write_text("\n".join(["patient_id,marker,died", *rows]))
    dataset = open_cohort(DataChoices(str(tmp_path / "visits.csv"))).dataset
    parts = make_plan(dataset, None, Study()).folds
    sides = [*(part.training for part in parts), *inner_folds(dataset, rng)[1:]]
    assert len(sides) == 10
    for side in sides:
        assert not set(np.flatnonzero(side) // 5) & set(np.flatnonzero(~side) // 5)


@given(seed=st.integers(0, 10**6), folds=st.integers(2, 10), grouped=st.booleans())
def test_splits_keep_classes_even_and_patients_whole(seed, folds, grouped):
    rng = np.random.default_rng(seed)
    labels = rng.choice(3, 200, p=[0.7, 0.2, 0.1])
    groups = rng.integers(70, size=200) if grouped else None
    for part in deal_folds(labels, groups, folds, rng), hold_out(labels, groups, 0.3, rng):
        assert len(np.unique(part)) in (2, folds)
        if grouped:
            assert len(set(zip(groups, part, strict=True))) == len(set(groups))
    if not grouped:
        fold = deal_folds(labels, None, folds, rng)
        for label in range(3):
            assert np.ptp(np.bincount(fold[labels == label], minlength=folds)) <= 1


def test_three_events_get_three_folds_and_one_gets_a_reason():
    x = np.arange(60.0)[:, None]
    run = run_on(dataset_of(x, x[:, 0] >= 57), method=QUICK, validation=Validation(folds=10))
    assert len(run.folds) == 3 and "3 folds were used, not 10" in run.plan.notes[0]
    lone = dataset_of(x, x[:, 0] >= 59)
    assert run_on(lone, method=QUICK).validation_at(None) is None
    with pytest.raises(InputError, match="fewer than two patients"):
        run_on(lone, validation=Validation("cv"))


def test_a_split_by_date_trains_on_the_past_and_judges_new_patients():
    groups = np.r_[np.arange(99), 0]
    dataset = dataset_of({"day": np.arange(100.0)}, np.arange(100) % 2, groups=groups)
    plan = make_plan(dataset, None, Study(validation=Validation("date", column="day")))
    assert np.flatnonzero(plan.training).tolist() == list(range(75))
    assert plan.validation.tolist() == list(range(75, 99))


def test_each_site_is_judged_by_the_others():
    dataset = mixed_dataset(0)
    run = run_on(dataset, method=QUICK, validation=Validation("site", column="ward"))
    ward, predictions = dataset.predictors[3].values, run.validation_at(None)
    assert (predictions.folds[0] == ward[predictions.rows]).all()
    assert len(predictions.rows) == np.count_nonzero(~np.isnan(ward))


def test_the_error_by_round_is_that_of_the_judged_risks():
    method = Method(rounds=12, calibrate=False)
    run = run_on(mixed_dataset(0), method=method, validation=Validation(repeats=2))
    for number in (1, 5, 12):
        predictions = run.validation_at(number)
        assert predictions.exploratory
        wrong = predictions.risks.argmax(axis=2) != predictions.labels
        assert run.test_errors[number - 1] == pytest.approx(wrong.mean())
    assert not run.validation_at(None).exploratory


@pytest.mark.parametrize(("during", "rounds"), [("Training", 4), ("Validating", 20)])
def test_stop_keeps_the_rounds_and_gives_no_headline(during, rounds):
    predict_classes = []

    def progress(doing, _share):
        predict_classes.extend([doing] * doing.startswith(during))
        if len(predict_classes) == 4:
            raise Stopped

    run = run_on(mixed_dataset(0), progress=progress, method=Method(rounds=20))
    assert len(run.model.rounds) == rounds
    assert run.validation_at(None) is None


@pytest.mark.parametrize("rebalance", ["under", "over", "both", "smote", "boundary", "cost"])
def test_rebalanced_models_stay_calibrated(shared, rebalance):
    dataset = open_cohort(DataChoices(str(shared / "files/sick.arff"))).dataset
    method = Method(rebalance=rebalance, rounds=150, learning_rate=0.4)
    run = run_on(
        dataset, method=method, validation=Validation(folds=3), operating=Operating(miss_cost=10)
    )
    risk = run.validation_at(None).risks[0, :, 1]
    slope, _ = fit_line(np.log(risk / (1 - risk)), dataset.labels)
    assert risk.mean() == pytest.approx(dataset.labels.mean(), rel=0.1)
    assert slope == pytest.approx(1, abs=0.15)
    assert held_out_auc(run) > 0.94
