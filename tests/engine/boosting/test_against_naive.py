"""Every update rule, held against a version that tries each rule on each row."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from engine.boosting import learner, scan, search, threads
from engine.boosting.binning import bin_columns, digitize
from engine.model.scoring import Scorer
from engine.study import PRESETS, Study
from engine.training.fit import Fit
from tests.tables import dataset_of, mixed_dataset

EXACT = replace(PRESETS["textbook"], thresholds="exact", criterion="gini", target_error=None)


def fitted(dataset, **settings):
    fit = Fit(dataset, Study(method=replace(EXACT, **settings)))
    list(fit.rounds())
    return fit.model()


def every_split(dataset):
    """Each is the branch of every row: 0 missing, 1 low, 2 high."""
    for column in dataset.predictors:
        missing = np.isnan(column.values)
        distinct = np.unique(column.values[~missing])
        lows = [distinct[:size] for size in range(1, len(distinct) + missing.any())]
        if column.has_levels:
            sizes = range(1, len(distinct) + missing.any())
            lows = [subset for size in sizes for subset in combinations(distinct, size)]
        for low in lows:
            yield np.where(missing, 0, np.where(np.isin(column.values, low), 1, 2))


def naive_scores(dataset, rule, rounds, rate=1.0, criterion="gini"):
    y = 2.0 * dataset.labels - 1
    cases = np.ones(len(y)) if dataset.weights is None else dataset.weights
    members = np.array([split == np.arange(3)[:, None] for split in every_split(dataset)])
    prior = np.array([1, rule == "real", rule == "real"]) / len(y) + 1e-12
    score = np.zeros(len(y))
    for _ in range(rounds):
        newton = rule in ("logit", "gradient")
        pull = 1 / (1 + np.exp(2 * y * score)) if newton else np.exp(-y * score)
        w = cases * pull / (cases @ pull)
        curvature = 2 * w * (1 - pull) if newton else w
        searched = cases / cases.sum() if rule == "gradient" else curvature
        net = members @ (w * y)
        gain = (net**2 / (members @ searched + prior)).sum(axis=1)
        if criterion == "error":
            gain = (np.abs(net[:, 0]) + np.abs(net[:, 1] - net[:, 2])) / 2
        member = members[np.argmax(gain >= gain.max() - 1e-12)]
        plus, minus = member @ (w * (y > 0)), member @ (w * (y < 0))
        if rule == "discrete":
            side = np.where(plus > minus + 1e-12, 1.0, -1.0)
            if criterion == "error":
                side[1] = 1.0 if (plus - minus)[1] > (plus - minus)[2] + 1e-12 else -1.0
                side[2] = -side[1]
            error = w[side @ member != y].sum()
            votes = side * np.log((1 - error) / error) / 2
            votes[0] *= (plus + minus)[0] / (plus + minus + prior)[0]
        elif rule == "real":
            votes = np.log((plus + prior / 2) / (minus + prior / 2)) / 2
        else:
            votes = np.clip((plus - minus) / (member @ curvature + prior), -2, 2)
        score += rate * votes @ member
    return score


def scores_of(model, dataset):
    return Scorer(model, dataset.predictors).scores()[0]


@pytest.mark.parametrize("rule", ["discrete", "real", "gentle", "logit", "gradient"])
@pytest.mark.parametrize("weighted", [False, True])
def test_each_rule_agrees_with_a_naive_one(rule, weighted):
    dataset = mixed_dataset(1, rows=150)
    if weighted:
        weights = np.random.default_rng(0).uniform(0.5, 3, 150)
        dataset = dataset_of(list(dataset.predictors), dataset.labels, weights=weights)
    model = fitted(dataset, rule=rule, rounds=30, learning_rate=0.7)
    expected = naive_scores(dataset, rule, 30, rate=0.7)
    assert scores_of(model, dataset) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("rule", ["discrete", "logit", "gradient"])
@pytest.mark.parametrize("bundled", [False, True])
def test_sparse_products_in_threads_agree_with_a_naive_rule(monkeypatch, rule, bundled):
    monkeypatch.setattr(learner, "_HEAVY_CELLS", 0)
    monkeypatch.setattr(learner, "_SHORTCUT_CELLS", 0)
    monkeypatch.setattr(scan, "_SPARSE_FROM", 0)
    monkeypatch.setattr(scan, "_ALWAYS_BUNDLE_FROM", 0 if bundled else np.inf)
    monkeypatch.setattr(threads, "_WORTH_A_THREAD", 0)
    monkeypatch.setattr(threads, "_PART_CELLS", 40)
    dataset = mixed_dataset(3, rows=150)
    model = fitted(dataset, rule=rule, rounds=60, learning_rate=0.5)
    expected = naive_scores(dataset, rule, 60, rate=0.5)
    assert scores_of(model, dataset) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("heavy", [False, True])
@pytest.mark.parametrize(("rows", "columns"), [(300_000, 3), (40_000, 21), (200, 600)])
def test_a_scan_of_a_large_table_agrees_with_bincount(rows, columns, heavy):
    rng = np.random.default_rng(0)
    bins = bin_columns(list(rng.normal(size=(columns, rows))), [0] * columns, "quantile")
    slots = search.Slots(bins.widths, bins.unordered, bins.has_missing)
    weights = rng.random(rows)
    subsets = [None, np.flatnonzero(weights < 0.9), np.empty(0, dtype=int)]
    batches = [
        (at, weights if at is None else weights[at], np.zeros(slots.count)) for at in subsets
    ]
    scan.Scanner(bins, slots, heavy).scan(batches)
    for at, own, sums in batches:
        codes = bins.codes if at is None else bins.codes[:, at]
        expected = map(np.bincount, codes, [own] * columns, bins.widths)
        np.testing.assert_allclose(sums, np.concatenate(list(expected)))


@pytest.mark.parametrize("bundled", [False, True])
@pytest.mark.parametrize(("rule", "criterion"), [("discrete", "error"), ("gentle", "gini")])
def test_the_shortcut_picks_the_naive_stumps_for_thousands_of_rounds(
    monkeypatch, bundled, rule, criterion
):
    monkeypatch.setattr(learner, "_SHORTCUT_CELLS", 0)
    if bundled:
        monkeypatch.setattr(scan, "_ALWAYS_BUNDLE_FROM", 0)
        monkeypatch.setattr(search, "_BLOCK_SLOTS", 100)
    dataset = mixed_dataset(2, rows=120)
    model = fitted(dataset, rule=rule, criterion=criterion, rounds=2000, learning_rate=0.5)
    expected = naive_scores(dataset, rule, 2000, rate=0.5, criterion=criterion)
    assert len(model.rounds) == 2000
    assert scores_of(model, dataset) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_votes_and_alphas_agree_with_scikit_learn(depth):
    rng = np.random.default_rng(depth)
    x = rng.normal(size=(600, 4)).astype(np.float32).astype(float)
    y = (x[:, 0] * x[:, 1] + x[:, 2] + rng.normal(size=600) > 0).astype(int)
    tree = DecisionTreeClassifier(max_depth=depth)
    peer = AdaBoostClassifier(tree, n_estimators=12, random_state=0).fit(x, y)
    dataset = dataset_of(x, y)
    model = fitted(dataset, rounds=12, depth=depth)
    alphas = [done.steps[0].alpha for done in model.rounds]
    assert alphas == pytest.approx(peer.estimator_weights_ / 2)
    assert ((scores_of(model, dataset) >= 0) == peer.predict(x)).all()


@given(seed=st.integers(0, 10**6), edges=st.sampled_from([0, 1, 5, 9, 254, 600]))
def test_looking_up_bins_agrees_with_a_binary_search(seed, edges):
    rng = np.random.default_rng(seed)
    scale = 10.0 ** rng.integers(-300, 300)
    cuts = np.unique(rng.lognormal(sigma=3, size=edges)) * scale
    near = [cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf), [np.nan, -1e308, 1e308]]
    values = np.concatenate([rng.lognormal(sigma=3, size=40_000) * scale, *near])
    expected = np.where(np.isnan(values), 0, cuts.searchsorted(values) + 1)
    assert (digitize(values, cuts) == expected).all()
