"""Counts give the table written out. Sampling weights count in the metrics, at any scale."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as peer
from sklearn.linear_model import LogisticRegression

from engine.comparing.baselines import baseline_names, baseline_risks
from engine.errors import InputError
from engine.evaluation.metrics import at_a_glance, headline
from engine.result import result_of
from engine.study import ColumnChoice, DataChoices, Method, Study, Validation
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end
from tests.predictions import assessed, predictions_of, true_risks


def weighted(risks, events, weights):
    rows = predictions_of(risks, events)
    return replace(rows, dataset=replace(rows.dataset, weights=np.asarray(weights, float)))


def metrics_of(predictions):
    return headline(*assessed(predictions))


@pytest.fixture
def opened(tmp_path):
    def open_(frame, **roles):
        frame.write_csv(tmp_path / "t.csv")
        columns = {name: ColumnChoice(role=role) for name, role in roles.items()}
        return open_cohort(DataChoices(str(tmp_path / "t.csv"), outcome="y", columns=columns))

    return open_


def trained(cohort, **method):
    study = Study(cohort.choices, Method(**method), Validation("cv", folds=2))
    return result_of(train_to_the_end(cohort, study))


def test_metrics_agree_with_scikit_learn():
    risks, events = true_risks(500)
    risks = risks.round(2).clip(0.01, 0.99)
    weights = np.random.default_rng(1).lognormal(size=500)
    found, called = metrics_of(weighted(risks, events, weights)), risks >= 0.5
    line = LogisticRegression(C=np.inf, tol=1e-10)
    line.fit(np.log(risks / (1 - risks))[:, None], events, sample_weight=weights)
    for key, metric, of in [
        ("auc", peer.roc_auc_score, risks),
        ("average_precision", peer.average_precision_score, risks),
        ("log_loss", peer.log_loss, risks),
        ("brier", peer.brier_score_loss, risks),
        ("sensitivity", peer.recall_score, called),
        ("ppv", peer.precision_score, called),
        ("f1", peer.f1_score, called),
        ("accuracy", peer.accuracy_score, called),
    ]:
        assert found[key].value == pytest.approx(metric(events, of, sample_weight=weights)), key
    assert found["calibration_slope"].value == pytest.approx(line.coef_[0, 0], abs=1e-4)


def test_whole_weights_give_the_written_out_values_but_not_its_certainty():
    risks, events = true_risks(200)
    times = np.random.default_rng(1).integers(0, 9, 200)
    found = metrics_of(weighted(risks, events, times))
    written = metrics_of(predictions_of(risks.repeat(times), events.repeat(times)))
    for key, one in found.items():
        assert one.value == pytest.approx(written[key].value, abs=1e-6), key
        assert np.ptp(one.interval) > 1.5 * np.ptp(written[key].interval), key


def test_intervals_cover_the_population_from_which_the_sample_was_drawn_unevenly():
    risks, events = true_risks(200_000)
    whole, at = assessed(predictions_of(risks, events))
    chances = np.where(events, 0.004, 0.001) * np.where(risks > 0.4, 2, 0.6)
    rng, covered = np.random.default_rng(0), []
    for _ in range(150):
        rows = np.flatnonzero(rng.random(len(risks)) < chances)
        found = at_a_glance(*assessed(weighted(risks[rows], events[rows], 1 / chances[rows])))
        truths = {"auc": whole.table.auc, "sensitivity": at.counts.sensitivity}
        covered.append(
            [found[k].interval[0] <= v <= found[k].interval[1] for k, v in truths.items()]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.05)


def survey(scale):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 150)).round(1)
    y = (a + rng.logistic(size=150) > 0) * 1
    return pl.DataFrame(
        {"a": a, "b": b, "w": rng.integers(1, 9, 150) * (3 - 2 * y) * scale, "y": y}
    )


@pytest.mark.parametrize("method", [{}, {"rule": "discrete", "rounds": 10, "rebalance": "over"}])
def test_the_scale_of_the_weights_changes_nothing(opened, method):
    plain, *scaled = (trained(opened(survey(k), w="weight"), **method) for k in (1, 1e-4, 7300))
    for other in scaled:
        assert other.predictions.risks == pytest.approx(plain.predictions.risks, abs=1e-9)
        for key, one in plain.metrics.items():
            assert other.metrics[key].interval == pytest.approx(one.interval, abs=1e-6), key


@pytest.mark.parametrize("baseline", baseline_names())
def test_nor_in_the_baselines(opened, baseline, monkeypatch):
    monkeypatch.setattr("engine.comparing.baselines.TREES", 10)
    results = [trained(opened(survey(k), w="weight"), rounds=1) for k in (1, 1e-4, 7300)]
    plain, *scaled = (baseline_risks(baseline, one.run, one.predictions) for one in results)
    for other in scaled:
        assert other == pytest.approx(plain, abs=1e-6)


COUNTS = pl.DataFrame(
    {
        "smokes": [0, 0, 0, 0, 1, 1, 1, 1],
        "age": ["old", "old", "young", "young"] * 2,
        "y": [1, 0] * 4,
        "n": [20, 40, 8, 90, 45, 15, 0, 30],
    }
)


def test_counts_give_the_result_of_the_table_written_out(opened):
    written = COUNTS[np.arange(8).repeat(COUNTS["n"])].drop("n")
    counted, full = trained(opened(COUNTS, n="count")), trained(opened(written))
    assert counted.model == full.model and counted.metrics == full.metrics
    assert counted.run.training.groups is full.run.training.groups is None


@pytest.mark.parametrize(
    "table", [COUNTS, COUNTS.filter(pl.col("n") > 0), COUNTS.with_columns(n=7)]
)
def test_counts_are_refused_as_weights(opened, table):
    assert "--count" in opened(table, n="weight").problem


@pytest.mark.parametrize("bad", [2.5, -1, None])
def test_a_count_is_a_whole_number(opened, bad):
    with pytest.raises(InputError, match="row 3"):
        opened(
            COUNTS.with_columns(n=pl.Series([1.0, 2, bad, 4, 5, 6, 7, 8], strict=False)), n="count"
        )
