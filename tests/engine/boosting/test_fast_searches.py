"""Searches that skip work, against those that do it all."""

import numpy as np
import pytest
from msgspec.structs import replace

from engine.boosting import learner, shortlist
from engine.boosting.binning import bin_columns
from engine.boosting.histograms import AllCuts
from engine.boosting.lazy import LazyCuts
from engine.boosting.search import Scoring
from engine.study import PRESETS, Study
from engine.training.fit import Fit
from tests.tables import dataset_of, mixed_dataset


def test_the_lazy_search_finds_a_column_that_gains_from_rounds_on_a_correlated_one():
    """The second column tells nothing by itself, but corrects the first once that is in."""
    rng = np.random.default_rng(0)
    truth, error = rng.normal(size=(2, 4000))
    signs = np.where(truth + 0.3 * rng.normal(size=4000) > 0, 1.0, -1.0)
    # Each value of the error is met once in either class, so that its first gain is exactly 0.
    signs, truth, error = np.append(signs, -signs), np.append(truth, -truth), np.tile(error, 2)
    bins = bin_columns([truth + error, error], [0, 0], "quantile")
    lazy = LazyCuts(AllCuts(bins, Scoring("gini", np.full((1, 3), 1e-9)), signs[None] > 0, False))
    scores, columns = np.zeros(8000), []
    for _ in range(60):
        weights = np.exp(-signs * scores)
        stump = lazy.root(np.array([[signs * weights], [weights]]) / weights.sum()).best()
        scores += 0.5 * (stump.totals[0, 0] / (stump.totals[1, 0] + 1e-9))[stump.branches[0]]
        columns.append(int(stump.column[0]))
    assert columns[:10] == [0] * 10 and 1 in columns
    assert np.mean(np.sign(scores) == signs) > 0.8  # the first column alone reaches 0.74


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"criterion": "gini"},
        {"rule": "real", "criterion": "gini", "calibrate": True},
        {"rule": "gentle", "criterion": "gini", "preset": "recommended", "decreasing": ("age",)},
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_a_wide_tables_shortlist_gives_the_rounds_of_the_full_search(monkeypatch, settings, seed):
    rng, base = np.random.default_rng(seed), mixed_dataset(seed, rows=150)
    noise = rng.normal(size=(150, 60))
    noise[:, :15][rng.random((150, 15)) < 0.2] = np.nan
    noise[:, 20], noise[:, 21], noise[:, 22] = 1, np.nan, base.predictors[0].values  # and a tie
    dataset = dataset_of(
        [*base.predictors, *dataset_of(noise, base.labels).predictors], base.labels
    )
    method = replace(PRESETS["textbook"], thresholds="quantile", target_error=None, **settings)
    monkeypatch.setattr(shortlist, "_TASK_COLUMNS", 32)

    def stumps(wide):
        monkeypatch.setattr(learner, "is_wide", lambda _bins: wide)
        return [done.steps[0].tree for done in Fit(dataset, Study(method=method)).rounds()]

    for fast, full in zip(stumps(True), stumps(False), strict=True):
        assert (fast.feature, fast.threshold) == (full.feature, full.threshold)
        assert (fast.low, fast.high) == pytest.approx((full.low, full.high))
