"""New columns and one row a patient on a long table, beside polars doing the bare arithmetic.

Run from the checkout: python -m tests.benchmarks.preparing
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from msgspec.structs import replace

from engine.study import Combining, DataChoices, NewColumn
from engine.tables.cohort import open_cohort
from engine.tables.new_columns import with_new_columns
from engine.tables.preparation import one_row_a_patient
from tests.benchmarks.common import best_of, show

MOST_SECONDS = 0.5  # for one new column on 1,000,000 rows
COLUMN = pl.col
JOBS = {
    "weight / (height / 100) ^ 2": COLUMN("weight") / (COLUMN("height") / 100) ** 2,
    "weight >= 100": COLUMN("weight") >= 100,
    "bands(weight, 60, 80, 100)": sum(COLUMN("weight") >= cut for cut in (60, 80, 100)),
    "years(born, seen)": (COLUMN("seen") - COLUMN("born")).dt.total_days() / 365.25,
    "part(BP, 1)": COLUMN("BP").str.extract(r"^(\d+)/").cast(pl.Float64),
    'if(ward in ("a", "b"), "ab", ward)': COLUMN("ward").replace(["a", "b"], "ab"),
}


def visits(rows):
    random = np.random.default_rng()
    pressures = pl.DataFrame(random.integers((90, 50), (200, 120), (rows, 2)))
    return pl.DataFrame(
        {
            "patient": np.arange(rows) // 4,
            "weight": random.normal(78, 14, rows).round(1),
            "height": random.normal(170, 9, rows).round(),
            "born": random.integers(-12_000, 10_000, rows).astype("M8[D]"),
            "seen": random.integers(18_000, 20_000, rows).astype("M8[D]"),
            "BP": pressures.select(pl.concat_str(pl.all(), separator="/")).to_series(),
            "ward": random.choice(list("abcde"), rows),
            "died": (random.random(rows) < 0.05).astype(int),
        }
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    frame = visits(parser.parse_args().rows)
    with tempfile.TemporaryDirectory() as folder:
        frame.write_parquet(path := Path(folder) / "visits.parquet")
        cohort = open_cohort(DataChoices(str(path), outcome="died"))
    table, choices, times = cohort.table, cohort.choices, []
    for formula, peer in JOBS.items():
        new = [NewColumn("new", formula)]
        times.append(best_of(3, lambda new=new: with_new_columns(table, new)))
        show(formula, times[-1], best_of(3, lambda peer=peer: frame.select(peer)), "polars")
    combining = replace(choices, combining=Combining("patient", "seen"))
    firsts = pl.exclude("died").first(), COLUMN("died").max()
    show(
        "one row a patient",
        best_of(3, lambda: one_row_a_patient(table, combining, lambda: None)),
        best_of(3, lambda: frame.sort("seen").group_by("patient").agg(firsts)),
        "polars",
    )
    derived = replace(choices, derived=(NewColumn("new", next(iter(JOBS))),))
    whole = best_of(3, lambda: open_cohort(derived, previous=cohort))
    print(f"From Add to the new table, with every guard run again: {whole:.2f} s")
    print(f"The slowest new column: {max(times):.3f} s (aim: {MOST_SECONDS} s on 1,000,000 rows)")
    return int(max(times) > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
