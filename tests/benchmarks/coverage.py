"""How often the 95 % AUC interval covers the kept model's true AUC, when the true risks are known.

    python -m tests.benchmarks.coverage [--trials 400]

Each trial draws a table, trains the Recommended preset on it, and scores the kept model on a large
population. The exit status is 1 if any setting covers less than 92 %.
"""

import argparse
import sys
from collections import deque

import numpy as np
from sklearn.metrics import roc_auc_score

from engine.evaluation.assessment import Assessment
from engine.evaluation.logistic import expit, fit_line
from engine.model.scoring import Scorer
from engine.study import DataChoices, Study, Validation
from engine.tables.cohort import Cohort
from engine.tables.table import Column
from engine.training.trainer import train
from tests.tables import dataset_of

REQUIRED = 0.92
POPULATION = 20_000
PREDICTORS = 10
SIGNALS = {"none": 0.0, "weak": 0.6, "strong": 2.0}  # the spread of the true log-odds
SETTINGS = ("cv", 200), ("holdout", 800), ("holdout", 200)  # with the rows of the table


def draw(rows, signal, generator):
    """Predictors, of which three matter, and the true risks: about 30 % on average."""
    x = generator.normal(size=(PREDICTORS, rows))
    effect = 0.7 * x[0] + 0.5 * x[1] + 0.5 * np.sign(x[2])
    columns = tuple(Column(f"x{place}", "number", values) for place, values in enumerate(x))
    return columns, expit(-0.9 + signal * effect)


def trial(scheme, rows, signal, seed, population):
    """The interval, the estimate, the true AUC and the true calibration slope."""
    generator = np.random.default_rng([seed, rows, round(10 * signal)])
    columns, risks = draw(rows, signal, generator)
    dataset = dataset_of(columns, generator.random(rows) < risks)
    cohort = Cohort(DataChoices(), dataset.table, {}, dataset=dataset)
    study = Study(validation=Validation(scheme), seed=seed)
    (run,) = deque(train(cohort, study), maxlen=1)
    auc = Assessment(run.validation_at(None)).auc
    return *auc.interval, auc.value, *truth_of(run.model_at(None), *population)


def truth_of(model, columns, risks):
    """Each member counts as an event with its true risk, so no outcomes need to be drawn."""
    scores = Scorer(model, columns).risks()[:, 1]
    auc = roc_auc_score(
        np.repeat([1, 0], len(risks)), np.tile(scores, 2), sample_weight=np.append(risks, 1 - risks)
    )
    return auc, fit_line(np.log(scores / (1 - scores)), risks)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=400)
    trials, least = parser.parse_args().trials, 1.0
    print("scheme   rows signal  covered  (error)  width  estimate  true AUC  median slope")
    for scheme, rows in SETTINGS:
        for name, signal in SIGNALS.items():
            population = draw(POPULATION, signal, np.random.default_rng(0))
            results = [trial(scheme, rows, signal, seed, population) for seed in range(trials)]
            low, high, estimate, truth, slope = np.array(results).T
            covered = np.mean((low <= truth) & (truth <= high))
            error = np.sqrt(covered * (1 - covered) / trials)
            least = min(least, covered)
            print(
                f"{scheme:8} {rows:4} {name:7} {covered:7.1%}  ({error:5.1%})"
                f"  {np.mean(high - low):.3f}  {estimate.mean():8.3f}  {truth.mean():8.3f}"
                + (f"  {np.median(slope):12.2f}" if signal else ""),
                flush=True,
            )
    return int(least < REQUIRED)


if __name__ == "__main__":
    sys.exit(main())
