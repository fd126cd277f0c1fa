"""The memory that each kept run adds, beside the table's. An argument sets the rows."""

import gc
import sys
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.project import Project
from engine.project_comparison import compare_project
from engine.study import DataChoices, Method, Study
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end
from tests.benchmarks.common import write_table

COLUMNS, RUNS = 50, 5


def held():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def main(rows=200_000):
    with TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "table.parquet", rows, COLUMNS)
        data = DataChoices(str(path), outcome="died")
        project = Project.of_table(Study(data), open_cohort(data))
    tracemalloc.start()
    sizes = []
    for number in range(1, RUNS + 1):
        study = Study(project.study.data, Method(rounds=20, learning_rate=1 / number))
        project = project.edited(study).begun_training()
        project = project.grown(train_to_the_end(project.cohort, study)).ended_training()
        compare_project(project, project.result(), every_pair=False)
        sizes.append(held())
    each, table = (sizes[-1] - sizes[1]) / (RUNS - 2), 8 * rows * COLUMNS
    print(
        f"{rows:,} x {COLUMNS}: each further run, once compared, keeps {each / 1e6:.1f} MB: "
        f"{each / rows:.0f} bytes a row, {100 * each / table:.0f} % of the table"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
