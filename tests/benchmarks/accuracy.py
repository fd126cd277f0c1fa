"""The Recommended preset against InterpretML's EBM, on the same folds of the public panel."""

import sys
import time
import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from engine.model.scoring import risks
from engine.study import DataChoices, Study
from engine.tables.cohort import open_cohort
from tests.benchmarks.common import PANEL, ebm, fit_model


def ours(dataset, _frame, train, test):
    return risks(fit_model(dataset.take(train), Study()), dataset.take(test).predictors)[:, 1]


def peer(dataset, frame, train, test):
    model = ebm().fit(frame.iloc[train], dataset.labels[train])
    return model.predict_proba(frame.iloc[test])[:, 1]


def measure(learner, dataset, frame):
    """The mean AUC, log-loss and seconds of a fold."""
    results, labels = [], dataset.labels
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels):
        start = time.perf_counter()
        risk = learner(dataset, frame, train, test)
        taken = time.perf_counter() - start
        results.append((roc_auc_score(labels[test], risk), log_loss(labels[test], risk), taken))
    return np.mean(results, axis=0)


def line(name, metrics):
    cells = (f"{auc:8.4f}{loss:10.4f}{seconds:9.3f}" for auc, loss, seconds in metrics)
    print(f"{name:<18}" + "   |".join(cells), flush=True)


def main():
    warnings.filterwarnings("ignore", module="interpret")
    paths = sorted(PANEL.glob("*.csv"))
    if not paths:
        sys.exit(f"There are no tables in {PANEL}.")
    print(f"{'':<18}" + "   |".join(f"{n:>10}: AUC, log-loss, s" for n in ("Stumpwise", "EBM")))
    rows = []
    for path in paths:
        dataset = open_cohort(DataChoices(str(path), outcome="outcome")).dataset
        frame = pd.get_dummies(pd.read_csv(path).drop(columns="outcome"), dtype=float)
        rows.append([measure(learner, dataset, frame) for learner in (ours, peer)])
        line(path.stem, rows[-1])
    mean = np.mean(rows, axis=0)
    line("mean", mean)
    print(f"AUC {mean[0, 0] - mean[1, 0]:+.4f}, in {mean[0, 2] / mean[1, 2]:.2f} of the time")


if __name__ == "__main__":
    main()
