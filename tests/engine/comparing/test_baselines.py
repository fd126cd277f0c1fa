from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.comparing import baselines
from engine.comparing.baselines import baseline_names, baseline_risks
from engine.comparing.design import Design
from engine.evaluation.metrics import error
from engine.progress import Stopped
from engine.study import DataChoices, Method, Study, Validation
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end
from tests.predictions import assessed
from tests.tables import column_of, dataset_of, mixed_dataset, run_on

QUICK = Method(rounds=2, calibrate=False)


def predictions_by(baseline, run):
    like = run.validation_at(None)
    return replace(like, risks=baseline_risks(baseline, run, like))


@pytest.fixture
def few_trees(monkeypatch):
    monkeypatch.setattr(baselines, "TREES", 8)


def test_logistic_regression_is_scikit_learns_on_the_runs_own_folds():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 3)) * [1, 50, 0.01] + 1000
    labels = (x[:, 0] + rng.normal(size=150) > 1000).astype(int)
    run = run_on(dataset_of(x, labels), method=QUICK, validation=Validation(folds=3, repeats=2))
    predictions = predictions_by("logistic", run)
    assert len(run.plan.folds) == 6
    for part in run.plan.folds:
        peer = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
        peer.fit(x[part.training], labels[part.training])
        expected = peer.predict_proba(x[part.validation])
        assert predictions.risks[part.repeat, part.validation] == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("baseline", baseline_names())
def test_held_out_rows_have_no_say_in_the_fit_or_its_preparation(baseline, few_trees):
    run = run_on(mixed_dataset(0), method=QUICK, validation=Validation(folds=3))
    like, (kept, *spoilt) = run.validation_at(None), run.plan.folds[0].validation
    labels, marker = like.dataset.labels.copy(), like.dataset.predictors[1].values.copy()
    labels[spoilt], marker[spoilt] = 1 - labels[spoilt], 1e6
    age, old, *rest = like.dataset.predictors
    other = replace(
        like.dataset, labels=labels, predictors=(age, replace(old, values=marker), *rest)
    )
    changed = baseline_risks(baseline, run, replace(like, dataset=other))
    assert np.array_equal(changed[0, kept], predictions_by(baseline, run).risks[0, kept])


@pytest.mark.parametrize("baseline", baseline_names())
def test_many_classes_on_a_hold_out(baseline, few_trees):
    dataset = mixed_dataset(1, rows=400, classes=3)
    predictions = predictions_by(
        baseline, run_on(dataset, method=QUICK, validation=Validation("holdout"))
    )
    assert predictions.risks.sum(axis=-1) == pytest.approx(1, abs=1e-5)
    assert error(*assessed(predictions)) < 0.62


def test_blanks_and_categories_are_prepared_from_the_training_rows():
    columns = {"dose": [1, 3, 5, np.nan], "ward": ["a", "a", "b", "b"]}
    design = Design(dataset_of(columns, [0, 1, 0, 1]))
    new = [column_of("ward", ["B", "z"]), column_of("dose", [np.nan, 3 + np.std([1, 3, 5])])]
    assert design.matrix(new).tolist() == [[0, 1, 0, 1], [1, 0, 0, 0]]


def test_stop_is_heard():
    def stop(_doing, share):
        if share > 0:
            raise Stopped

    run = run_on(mixed_dataset(0), method=QUICK)
    with pytest.raises(Stopped):
        baseline_risks("stump", run, run.validation_at(None), stop)


def test_boosting_beats_one_stump_and_bagged_stumps_on_ionosphere(shared):
    study = Study(
        data=DataChoices(path=str(shared / "reference" / "ionosphere.arff")),
        method=Method(rule="discrete", rounds=100, thresholds="exact", calibrate=False),
        validation=Validation(scheme="cv", folds=10),
    )
    run = train_to_the_end(open_cohort(study.data), study)
    predictions = (
        run.validation_at(None),
        predictions_by("stump", run),
        predictions_by("bagging", run),
    )
    boosted, stump, bagged = (error(*assessed(each)) for each in predictions)
    assert boosted == pytest.approx(0.085, abs=0.025)
    assert stump == pytest.approx(0.18, abs=0.025)
    assert bagged == pytest.approx(0.17, abs=0.025)
