"""The speed targets of training, in about eight minutes on two idle cores.

python -m tests.benchmarks.speed [targets recommended catboost scan] [--tiny]
"""

import argparse
import inspect
from functools import partial
from unittest.mock import patch

import catboost
import lightgbm
import numpy as np
import pandas as pd

from engine.boosting import scan
from engine.boosting.threads import THREADS
from engine.study import Study
from tests.benchmarks.accuracy import folds_of, tables
from tests.benchmarks.common import best_of, fit_model, fresh_table, show
from tests.benchmarks.fitting import light, ours
from tests.tables import dataset_of, run_on

CONFIDENT = {"criterion": "gini", "learning_rate": 0.5}
LOGIT = CONFIDENT | {"rule": "logit"}
# Each job is its rows, columns, settings and target, over 200 rounds.
TARGETS = {
    "500 x 20,000": (500, 20_000, {}, 1),
    "depth 2, 100,000 x 50": (100_000, 50, {"depth": 2, "criterion": "gini"}, 1.5),
    "depth 3, 100,000 x 50": (100_000, 50, {"depth": 3, "criterion": "gini"}, 1.5),
    "LogitBoost, 100,000 x 50": (100_000, 50, LOGIT, 1.5),
    "gradient, 100,000 x 50": (100_000, 50, CONFIDENT | {"rule": "gradient"}, 1.5),
    "1,000,000 x 50": (1_000_000, 50, {}, 4),
}
RECOMMENDED = (300, 22), (1_000, 30), (10_000, 30), (100_000, 50), (1_000_000, 50)
WIDE = (500, 200), (500, 2_000), (500, 20_000)
# Each trick is the edit of scan.py that switches it off, and the jobs that it is meant for.
LONG, MIDDLE = (1_000_000, 50, {}), (100_000, 50, {})
BROAD = 2_000, 2_000, LOGIT | {"rounds": 40}
TRICKS = {
    "bundles": (">= self._bundle_from]", ">= np.inf]", "< self._bundle_from]", "< np.inf]"),
    "bundles on long tables": ("_FROM = 300_000", "_FROM = np.inf"),
    "sparse products": ("if self._heavy and _SPARSE", "if False and _SPARSE"),
    "one-column products": ("if columns == 1:", "if False:"),
    "threads": ("import THREADS, each", "import THREADS\neach = lambda f, x, _: [*map(f, x)]"),
    "chunks of rows": ("_CHUNK_CELLS = 2**18", "_CHUNK_CELLS = 2**23"),
    "chunks of columns": ("_CHUNK_COLUMNS = 256", "_CHUNK_COLUMNS = 10**9"),
}
JOBS = {
    "one-column products": [(100_000, 50, LOGIT)],
    "bundles on long tables": [LONG],
    "chunks of columns": [BROAD],
}


def targets(table):
    for job, (rows, columns, settings, target) in TARGETS.items():
        x, y = table(rows, columns)
        peer = best_of(1 + (x.size < 10**7), partial(light, x, y, 0, settings.get("depth", 1)))
        show(job, best_of(2, partial(ours, x, y, **settings)), peer, "LightGBM", target)
    narrow, wide = (best_of(2, partial(ours, *table(*size))) for size in WIDE[:2])
    print(f"200 discrete rounds, from 200 to 2,000 columns: {wide / narrow:.1f} times the time")


def recommended(table):
    """With its validation, against LightGBM's defaults fitted as many times."""
    taken = {}
    for size in (*RECOMMENDED, *WIDE):
        x, y = table(*size)
        runs, dataset = [], dataset_of(x, y)
        taken[size] = best_of(1, lambda runs=runs, dataset=dataset: runs.append(run_on(dataset)))
        peer, rows = lightgbm.LGBMClassifier(n_jobs=THREADS, verbose=-1), runs[0].training.rows
        once = best_of(1, partial(peer.fit, x[rows], y[rows]))
        job = "Recommended, validated, {:,} x {:,}".format(*size)
        show(job, taken[size], once * (1 + len(runs[0].folds)), "LightGBM")
    growth = taken[WIDE[1]] / taken[WIDE[0]]
    print(f"Recommended, from 200 to 2,000 columns: {growth:.1f} times the time; at most 12")


def against_catboost(most):
    """One fit, on the first fold of each public table."""
    times = []
    for path, dataset in tables("panel", "larger"):
        train = np.random.default_rng(0).permutation(folds_of(path, dataset)[0][0])[:most]
        frame = pd.get_dummies(pd.read_csv(path).drop(columns="outcome"), dtype=float).iloc[train]
        peer = catboost.CatBoostClassifier(
            iterations=most, thread_count=THREADS, verbose=0, allow_writing_files=False
        )
        fits = partial(fit_model, dataset.take(train), Study())
        times.append(
            (best_of(1, fits), best_of(1, partial(peer.fit, frame, dataset.labels[train])))
        )
        show(path.stem, *times[-1], "CatBoost")
    if times:
        show("one fit, the mean of both folders", *np.mean(times, 0).tolist(), "CatBoost", 2)


def without(edits):
    """Puts a scanner with these edits of its source in place of the real one."""
    source, names = inspect.getsource(scan), {"__package__": scan.__package__}
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    exec(source, names)
    return patch("engine.boosting.histograms.Scanner", names["Scanner"])


def tricks(table):
    """How much longer each job takes without a trick."""
    made = {}
    for trick, edits in TRICKS.items():
        for rows, columns, settings in JOBS.get(trick, [MIDDLE, LONG]):
            repeats = 2 if rows * columns > 10**7 else 4
            if (rows, columns) not in made:
                job = partial(ours, *table(rows, columns), **settings)
                made[rows, columns] = job, best_of(repeats + 1, job)
            job, usual = made[rows, columns]
            with without(edits):
                extra = best_of(repeats, job) / usual - 1
            print(f"without {trick:<24}{rows:>10,} x {columns:<6,}{extra:+7.0%}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["targets", "recommended", "catboost", "scan"])
    parser.add_argument("--tiny", action="store_true", help="only check that it all runs")
    given = parser.parse_args()

    def table(rows, columns):
        return fresh_table(100, 4) if given.tiny else fresh_table(rows, columns)

    parts = {
        "targets": partial(targets, table),
        "recommended": partial(recommended, table),
        "catboost": partial(against_catboost, 60 if given.tiny else None),
        "scan": partial(tricks, table),
    }
    for part in given.parts:
        parts[part]()


if __name__ == "__main__":
    main()
