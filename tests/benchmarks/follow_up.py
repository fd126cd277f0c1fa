"""Risk within a time on simulated cohorts: the bias of the risks, and the AUC interval's coverage.

    python -m tests.benchmarks.follow_up [--trials 200] [--rows 600] [--score] [SCENARIO ...]

Each trial writes a cohort, opens and trains it as the command line would, and scores the kept model
on a large population in which no one is lost. The exit status is 1 if a scenario misses a target.
With --score nothing is trained: the interval is that of a fixed score, as for another file.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.evaluation.cutoffs import CutoffTable
from engine.evaluation.delong import estimate_auc
from engine.evaluation.sampling import Sampling
from engine.model.scoring import risks
from engine.result import result_of
from engine.study import Study
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end
from tests.cohorts import HORIZON, SCENARIOS, choices_for, followed_dataset, simulate
from tests.tables import column_of

MOST_BIAS, LEAST_COVERAGE = 0.015, 0.92
POPULATION = 40_000


def trial(scenario, rows, seed, population, folder):
    cohort = open_cohort(choices_for(simulate(scenario, rows, seed), folder / "cohort.csv"))
    result = result_of(train_to_the_end(cohort, Study(cohort.choices, seed=seed)))
    columns = [column_of(name, values) for name, values in population.predictors.items()]
    found = risks(result.model, columns)[:, 1]
    auc, true_auc = result.assessment.auc, CutoffTable.of(found, population.truth).auc
    follow_up = cohort.dataset.follow_up
    return {
        "true risk": population.truth.mean(),
        "mean risk": found.mean(),
        "observed": follow_up.observed_risk,
        "plain KM": replace(follow_up, loss_scores=None).observed_risk,
        "true AUC": true_auc,
        "AUC": auc.value,
        "covered": auc.low <= true_auc <= auc.high,
        "year kept": "year" in (one.name for one in result.model.features),
        "age kept": "age" in (one.name for one in result.model.features),
    }


def score_of(cohort):
    return 0.08 * cohort.predictors["age"] + np.log(cohort.predictors["marker"])


def score_trial(scenario, rows, seed, population, _folder):
    cohort = simulate(scenario, rows, seed)
    endings = (cohort.status == "relapsed") + 2 * (cohort.status == "died")
    dataset = followed_dataset(cohort.predictors, cohort.times, endings, HORIZON)
    sampling = Sampling(weights=dataset.weights / dataset.weights.mean())
    auc = estimate_auc(score_of(cohort), dataset.labels == 1, sampling)
    true_auc = CutoffTable.of(score_of(population), population.truth).auc
    return {
        "true risk": population.truth.mean(),
        "mean risk": dataset.follow_up.observed_risk,
        "true AUC": true_auc,
        "AUC": auc.value,
        "covered": auc.low <= true_auc <= auc.high,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--rows", type=int, default=600)
    parser.add_argument("--score", action="store_true")
    given, missed = parser.parse_args(), False
    for scenario in given.scenarios:
        population = simulate(scenario, POPULATION, seed=10**6)
        with TemporaryDirectory() as folder:
            trials = [
                (score_trial if given.score else trial)(
                    scenario, given.rows, seed, population, Path(folder)
                )
                for seed in range(given.trials)
            ]
        means = {name: np.mean([one[name] for one in trials]) for name in trials[0]}
        bias = abs(means["mean risk"] - means["true risk"])
        short = bool(bias > MOST_BIAS or means["covered"] < LEAST_COVERAGE)
        missed |= short
        figures = "  ".join(f"{name} {value:.3f}" for name, value in means.items())
        print(f"{scenario:10} {figures}" + "  MISSED" * short, flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
