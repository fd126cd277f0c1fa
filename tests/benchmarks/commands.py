"""What the user waits for on the command line, and how time and memory grow. Needs a Unix."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyreadstat

from engine.study import DataChoices
from engine.tables.cohort import open_cohort
from engine.tables.export import write_table as export
from tests.benchmarks.common import ROOT, best_of, fresh_table, run_python, show, write_table
from tests.benchmarks.fitting import ours

DISCRETE = ["--preset", "textbook", "--thresholds", "quantile", "--rounds", "200"]
LIGHTGBM = """
import sys, lightgbm, polars
table = polars.read_parquet(sys.argv[1])
settings = {"objective": "binary", "max_depth": 1, "num_leaves": 2, "verbose": -1}
rows = lightgbm.Dataset(table.drop("died").to_numpy(), table["died"].to_numpy())
lightgbm.train(settings, rows, int(sys.argv[3])).save_model(sys.argv[2])
"""
# A process inherits its parent's peak, so a small one in between does the measuring.
PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
stumpwise = partial(run_python, "main.py")


def file_to_model(folder):
    table, model = folder / "large.parquet", folder / "model.stumpwise"
    write_table(table, 1_000_000, 50).write_csv(table.with_suffix(".csv"))
    train = ["train", table, "--validation", "none", "--save", model]
    for job, options in (("200 discrete rounds", DISCRETE), ("the default", [])):
        taken = min(stumpwise(*train, *options) for _ in range(2))
        rounds = model.read_text().count('"train_error"')
        peer = run_python("-c", LIGHTGBM, table, folder / "peer.txt", rounds)
        show(f"file to model, {job} ({rounds})", taken, peer, "LightGBM", 2)
    for source in (table, table.with_suffix(".csv")):
        for job, options in (("discrete", DISCRETE), ("default, with validation", [])):
            command = [sys.executable, "-c", PEAK, "main.py", "train", source, *options]
            peak = int(subprocess.check_output(command, cwd=ROOT))
            peak *= 1 if sys.platform == "darwin" else 1024
            print(f"peak memory, {source.suffix}, {job}: {peak / 4e8:.2f} x the table as float64")


def opening(folder):
    """Until the table is ready to train, against pandas only parsing it."""
    frame = write_table(folder / "part.csv", 20_000, 50)
    export(frame, folder / "part.xlsx")
    pyreadstat.write_sav(frame, folder / "part.sav")
    pyreadstat.write_dta(frame, folder / "part.dta")
    write_table(folder / "wide.csv", 500, 20_000)
    peers = {
        "large.csv": pd.read_csv,
        "wide.csv": pd.read_csv,
        "part.sav": pd.read_spss,
        "part.dta": pd.read_stata,
    }
    for name in (*peers, "large.parquet", "part.xlsx"):
        taken = best_of(3, partial(open_cohort, DataChoices(str(folder / name))))
        if name in peers:
            peer = best_of(3, partial(peers[name], folder / name))
            show(f"open {name}", taken, peer, "pandas", 0.67 if name == "large.csv" else None)
        else:
            print(f"open {name:<39}{taken:9.4f} s")


def other_commands(folder):
    model = folder / "model.stumpwise"
    write_table(folder / "small.csv", 1_000, 30)
    for table in (folder / "small.csv", folder / "large.csv"):
        commands = [
            ["inspect", table],
            ["train", table, "--save", model],
            ["predict", model, table, "--out", folder / "scored.csv"],
            ["evaluate", table, "--model", model, "--score", "x0", "x1"],
            ["report", model, "--out", folder / "report.html"],
        ]
        print(f"{table.name}: " + ", ".join(f"{c[0]} {stumpwise(*c):.2f} s" for c in commands))


def growth():
    def taken(rows=100_000, columns=50, rounds=200):
        x, y = fresh_table(rows, columns)
        return min(best_of(1, partial(ours, x, y, rounds=rounds)) for _ in range(2))

    base = sorted(taken() for _ in range(3))[1]
    for name, size in (("rows", 1_000_000), ("columns", 500), ("rounds", 2_000)):
        print(f"ten times the {name}: {taken(**{name: size}) / base:.1f} x the time")


def main():
    with TemporaryDirectory() as name:
        for section in (file_to_model, opening, other_commands):
            section(Path(name))
    growth()


if __name__ == "__main__":
    main()
