"""Other methods, from scikit-learn, trained and validated on the very rows and folds of a run."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np

from ..arrays import Floats
from ..evaluation.predictions import Predictions
from ..language import tr
from ..progress import Progress, silent
from ..tables.dataset import Dataset
from ..tables.table import Column
from ..training.run import Run
from ..training.trainer import rows_to_learn_from
from .design import Design

Baseline = Literal["logistic", "stump", "bagging", "forest"]

TREES = 100
MOST_ROWS_A_TREE = 20_000  # so that a forest's time and memory stay in bounds
_CELLS_BETWEEN_REPORTS = 2_000_000


def baseline_names() -> dict[Baseline, str]:
    return {
        "logistic": tr("Logistic regression"),
        "stump": tr("Single stump"),
        "bagging": tr("Bagged stumps"),
        "forest": tr("Random forest"),
    }


def baseline_risks(
    baseline: Baseline, run: Run, like: Predictions, progress: Progress = silent
) -> Floats:
    """The baseline's risks for the rows of `like`: the run's held-out rows, or another file's."""
    doing = tr("Fitting: {method}").format(method=baseline_names()[baseline])
    parts = run.plan.folds if like.refitted else ()

    def report(done: int, share: float) -> None:
        progress(doing, (done + share) / max(len(parts), 1))

    risks = np.empty_like(like.risks)
    fitted_risks = partial(_fitted_risks, baseline, run.study.seed)
    if not parts:
        columns = like.dataset.take(like.rows).predictors
        risks[0] = fitted_risks(run.training, columns, partial(report, 0))
    for done, part in enumerate(parts):
        training = rows_to_learn_from(like.dataset, part.training)
        columns = like.dataset.take(part.validation).predictors
        places = part.repeat, like.rows.searchsorted(part.validation)
        risks[places] = fitted_risks(training, columns, partial(report, done))
    return risks


def _fitted_risks(
    baseline: Baseline,
    seed: int,
    training: Dataset,
    columns: Sequence[Column],
    report: Callable[[float], None],
) -> Floats:
    """[row, class]. A class that the training rows lack has no risk."""
    report(0)
    design, classes = Design(training), len(training.outcome.classes)
    matrix, labels, weights = design.matrix(training.predictors), training.labels, training.weights
    if weights is not None:  # a penalty would otherwise depend on their scale
        weights = weights / weights.mean()
    counts = np.bincount(labels, weights, classes)
    risks = np.tile(counts / counts.sum(), (len(columns[0].values), 1))
    if np.count_nonzero(counts) < 2 or not matrix.size:
        return risks
    estimator = _estimator(baseline, seed, len(training))
    if baseline in ("logistic", "stump"):
        estimator.fit(matrix, labels, sample_weight=weights)
    else:
        # A few trees at a time, so that Stop is heard.
        batch = max(1, _CELLS_BETWEEN_REPORTS // matrix.size)
        for grown in range(0, TREES, batch):
            report(grown / TREES)
            estimator.set_params(n_estimators=min(grown + batch, TREES))
            estimator.fit(matrix, labels, sample_weight=weights)
    risks[:, estimator.classes_] = estimator.predict_proba(design.matrix(columns))
    return risks


def _estimator(baseline: Baseline, seed: int, rows: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.tree import DecisionTreeClassifier

    drawn = min(rows, MOST_ROWS_A_TREE)
    forest = partial(RandomForestClassifier, max_samples=drawn, warm_start=True, random_state=seed)
    match baseline:
        case "logistic":
            return LogisticRegression(max_iter=1000)
        case "stump":
            return DecisionTreeClassifier(max_depth=1, random_state=seed)
        case "bagging":  # a forest that searches every column is bagging
            return forest(max_depth=1, max_features=None)
        case "forest":
            return forest()
