"""Freshly seeded tables, and a clock."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

from engine.training.fit import Fit

ROOT = Path(__file__).parents[2]
PANEL = ROOT.parent / "shared" / "data" / "panel"


def best_of(repeats, work):
    """The shortest time, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def fresh_table(rows, columns, classes=2, events=0.4, missing=0.0, categorical=0):
    """Values [row, column] and labels. The first `categorical` columns hold 2 to 11 levels."""
    rng = np.random.default_rng()
    x = rng.normal(size=(columns, rows))
    x[1::3] = np.exp(x[1::3])
    for column in range(categorical):
        x[column] = rng.integers(2 + column % 10, size=rows)
    score = rng.logistic(size=rows)
    for column in rng.choice(columns, min(columns, 50) // 2, replace=False):
        shape = (np.tanh, np.abs, np.sin, lambda values: values > 0.5)[column % 4]
        effect = shape(x[column]) * 1.0
        score += rng.normal(scale=0.4) * effect / (effect.std() or 1)
    shares = [1 - events] if classes == 2 else np.arange(1, classes) / classes
    if missing:
        x[rng.random(x.shape) < missing] = np.nan
    return x.T, np.quantile(score, shares).searchsorted(score)


def fit_model(dataset, study):
    fit = Fit(dataset, study)
    for _ in fit.rounds():
        pass
    return fit.model().at(fit.auto_round)


def ebm():
    from interpret.glassbox import ExplainableBoostingClassifier

    return ExplainableBoostingClassifier(interactions=0, n_jobs=-1)


def show(job, ours, peer, peer_name, target=None):
    """One line of results. `target` is how many times faster Stumpwise should be."""
    verdict = (
        "" if target is None else f"  target {target:g} x" + " MISSED" * (peer < target * ours)
    )
    print(
        f"{job:<44}{ours:9.4f} s  {peer_name:<13}{peer:9.4f} s {peer / ours:8.2f} x{verdict}",
        flush=True,
    )


def write_table(path, rows, columns, **kind):
    """A fresh table as CSV or Parquet, its outcome last."""
    x, y = fresh_table(rows, columns, **kind)
    frame = pl.DataFrame({f"x{i}": values.round(4) for i, values in enumerate(x.T)} | {"died": y})
    (frame.write_parquet if path.suffix == ".parquet" else frame.write_csv)(path)
    return frame


def run_python(*arguments):
    """Run Python from the checkout, and give the seconds that it took."""
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=ROOT, check=True, capture_output=True
    )
    return time.perf_counter() - start
