"""Opening a table until it is ready to train, against pandas only parsing it.

Run from the checkout: python -m tests.benchmarks.opening
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl

from engine.study import DataChoices
from engine.tables.cohort import open_cohort

TARGET = 1.5


def best_of(repeats, work):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    random = np.random.default_rng()
    table = pl.DataFrame(random.normal(size=(options.rows, options.columns)).round(4))
    table = table.with_columns(outcome=pl.Series(random.integers(0, 2, options.rows)))
    with TemporaryDirectory() as folder:
        text, parquet = Path(folder, "table.csv"), Path(folder, "table.parquet")
        table.write_csv(text)
        table.write_parquet(parquet)
        del table
        peer = best_of(options.repeats, partial(pd.read_csv, text))
        print(f"pandas.read_csv  {peer:6.2f} s")
        ratios = {}
        for path in (text, parquet):
            ours = best_of(options.repeats, partial(open_cohort, DataChoices(str(path))))
            ratios[path] = ours / peer
            print(f"{path.name:<15}  {ours:6.2f} s  {ratios[path]:.2f} x pandas")
    print(f"The target for CSV is at most {TARGET} x.")
    return int(ratios[text] > TARGET)


if __name__ == "__main__":
    sys.exit(main())
