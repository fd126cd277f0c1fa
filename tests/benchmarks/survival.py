"""Risk within a time against Cox regression and a survival forest, on scikit-survival's cohorts.

    python -m tests.benchmarks.survival [--repeats 2] [--no-times] [COHORT ...]

All three get the same five folds, and scikit-survival scores the pooled held-out risks of each. The
horizon is the cohort's median time. A method's time is that of fitting and predicting every fold.
"""

import argparse
import time

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from sksurv import datasets
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.metrics import brier_score, cumulative_dynamic_auc

from engine.model.scoring import risks
from engine.study import Study
from engine.training.trainer import rows_to_learn_from
from tests.benchmarks.common import fit_model, show
from tests.cohorts import followed_dataset

COHORTS = {
    "aids": datasets.load_aids,
    "breast_cancer": datasets.load_breast_cancer,
    "flchain": datasets.load_flchain,
    "gbsg2": datasets.load_gbsg2,
    "veterans": datasets.load_veterans_lung_cancer,
    "whas500": datasets.load_whas500,
}
MOST_ROWS = 2_000  # the forest keeps a survival curve in every node
# Recorded afterwards: the cause of death, and the length of the stay in which some died.
LEAKS = ["chapter", "los"]


def load(name):
    frame, outcome = COHORTS[name]()
    rows = np.sort(np.random.default_rng(0).permutation(len(frame))[:MOST_ROWS])
    return frame.drop(columns=LEAKS, errors="ignore").iloc[rows], outcome[rows]


def stumpwise(frame, outcome, horizon):
    ended, times = (outcome[field] for field in outcome.dtype.names)
    columns = {
        name: cells.astype(object).fillna("").astype(str) if cells.dtype == "category" else cells
        for name, cells in frame.items()
    }
    dataset = followed_dataset(columns, times, ended, horizon)

    def predict(training, held, seed):
        marked = np.isin(np.arange(len(dataset)), training)
        model = fit_model(rows_to_learn_from(dataset, marked), Study(seed=seed))
        return risks(model, dataset.take(held).predictors)[:, 1]

    return predict


def peer(make):
    def prepare(frame, outcome, horizon):
        coded = pd.get_dummies(frame, drop_first=True, dtype=float)

        def predict(training, held, seed):
            known = coded.iloc[training]
            matrix = ((coded.fillna(known.median()) - known.mean()) / (known.std() + 1e-9)).values
            model = make(seed).fit(matrix[training], outcome[training])
            curves = model.predict_survival_function(matrix[held], return_array=True)
            return 1 - curves[:, model.unique_times_.searchsorted(horizon, "right") - 1]

        return predict

    return prepare


METHODS = {
    "Stumpwise": stumpwise,
    # Without a penalty it does not converge on the genes, or on a rare category.
    "Cox": peer(lambda _seed: CoxPHSurvivalAnalysis(alpha=1.0)),
    # 100 trees, whose leaves are large enough to estimate a curve.
    "forest": peer(
        lambda seed: RandomSurvivalForest(
            min_samples_split=10, min_samples_leaf=15, n_jobs=-1, random_state=seed
        )
    ),
}


def measure(method, frame, outcome, seed):
    """The AUC, the Brier score and the seconds."""
    ended, times = (outcome[field] for field in outcome.dtype.names)
    horizon = np.median(times) + 0.25  # no time falls on it, where the definitions differ
    predict, found = method(frame, outcome, horizon), np.empty(len(frame))
    start = time.perf_counter()
    for training, held in StratifiedKFold(5, shuffle=True, random_state=seed).split(frame, ended):
        found[held] = predict(training, held, seed)
    seconds = time.perf_counter() - start
    # Past the horizon nothing counts, and a last time that is censored would have no weight.
    scored = outcome.copy()
    scored[outcome.dtype.names[0]] &= times <= horizon
    auc = cumulative_dynamic_auc(scored, scored, found, horizon)[0][0]
    return auc, brier_score(scored, scored, 1 - found, horizon)[1][0], seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cohorts", nargs="*", default=list(COHORTS))
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--no-times", action="store_true", help="for a busy machine")
    given, table = parser.parse_args(), []

    def line(name, row):
        print(
            f"{name:15}" + "".join(f"{auc:10.3f} / {brier:.4f}" for auc, brier, _ in row),
            flush=True,
        )

    print(f"{'AUC / Brier':15}" + "".join(f"{name:>19}" for name in METHODS))
    for name in given.cohorts:
        cohort, seeds = load(name), range(given.repeats)
        table.append(
            [
                np.mean([measure(one, *cohort, seed) for seed in seeds], 0)
                for one in METHODS.values()
            ]
        )
        line(name, table[-1])
    line("mean", np.mean(table, axis=0))
    if not given.no_times:
        ours, _, forest = np.sum(table, axis=0)[:, 2].tolist()
        show("Every fold of every cohort", ours, forest, "forest", target=2)


if __name__ == "__main__":
    main()
