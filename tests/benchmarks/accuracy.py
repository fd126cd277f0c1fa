"""The Recommended preset against CatBoost and InterpretML's EBM, on the same folds.

python -m tests.benchmarks.accuracy [Stumpwise CatBoost EBM]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from engine.model.scoring import risks
from engine.study import DataChoices, Study
from engine.tables.cohort import open_cohort
from tests.benchmarks.common import PANEL, ebm, fit_model


def tables(*folders):
    for folder in folders:
        for path in sorted((PANEL.parent / folder).glob("*.csv")):
            yield path, open_cohort(DataChoices(str(path), outcome="outcome")).dataset


def folds_of(path, dataset):
    """Of the larger tables: all five under 2,000 rows, two under 10,000, and else the first."""
    labels, rows = dataset.labels, len(dataset)
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels))
    return folds[: 5 if path.parent == PANEL or rows < 2_000 else 2 if rows < 10_000 else 1]


def ours(dataset, _frame, train, test):
    return risks(fit_model(dataset.take(train), Study()), dataset.take(test).predictors)[:, 1]


def peer(make):
    def learner(dataset, frame, train, test):
        model = make().fit(frame.iloc[train], dataset.labels[train])
        return model.predict_proba(frame.iloc[test])[:, 1]

    return learner


def catboost():
    from catboost import CatBoostClassifier

    return CatBoostClassifier(verbose=0, allow_writing_files=False)


LEARNERS = {"Stumpwise": ours, "CatBoost": peer(catboost), "EBM": peer(ebm)}


def measure(learner, path, dataset):
    """The mean AUC and log-loss of a fold."""
    frame, results = pd.get_dummies(pd.read_csv(path).drop(columns="outcome"), dtype=float), []
    for train, test in folds_of(path, dataset):
        risk, labels = learner(dataset, frame, train, test), dataset.labels[test]
        results.append((roc_auc_score(labels, risk), log_loss(labels, risk)))
    return np.mean(results, axis=0)


def line(name, metrics):
    print(f"{name:<26}" + "".join(f"{auc:14.4f}{loss:8.4f}" for auc, loss in metrics), flush=True)


def main():
    warnings.filterwarnings("ignore", module="interpret")
    names = sys.argv[1:] or list(LEARNERS)
    if not PANEL.exists():
        sys.exit(f"There are no tables in {PANEL}.")
    print(f"{'AUC and log-loss':<26}" + "".join(f"{name:>22}" for name in names))
    for folder in "panel", "larger":
        rows = []
        for path, dataset in tables(folder):
            rows.append([measure(LEARNERS[name], path, dataset) for name in names])
            line(path.stem, rows[-1])
        line(f"mean of {folder}", np.mean(rows, axis=0))


if __name__ == "__main__":
    main()
