"""What the guards cost: honest predictors and AUC on the public tables, and time as rows grow.

Run from the checkout: python -m tests.benchmarks.guards [MOST_ROWS]
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np

from engine.result import result_of
from engine.study import DataChoices, Study
from engine.tables.cohort import open_cohort
from engine.tables.guards.repeats import find_repeats
from engine.training.trainer import train_to_the_end
from tests.benchmarks.common import PANEL, best_of, fresh_table
from tests.tables import dataset_of


def auc(cohort):
    return result_of(train_to_the_end(cohort, Study(cohort.choices))).assessment.table.auc


def public_tables():
    for path in sorted([*PANEL.glob("*.csv"), *PANEL.with_name("larger").glob("*.csv")]):
        cohort = open_cohort(DataChoices(str(path)))
        lost = [name for name, role in cohort.roles.items() if role.suspicion or role.identifies]
        line = f"{path.stem:<26}left out: {', '.join(lost) or 'none'}"
        if (groups := cohort.dataset.groups) is not None:
            unlinked = replace(cohort, dataset=replace(cohort.dataset, groups=None))
            change = auc(cohort) - auc(unlinked)
            line += f"; {len(groups) - groups.max() - 1} rows linked; AUC {change:+.4f}"
        print(line, flush=True)


def growth(most_rows):
    for visits in 1, 4:
        for rows in most_rows // 100, most_rows // 10, most_rows:
            x, y = fresh_table(rows // visits, 20, categorical=5)
            order = np.random.default_rng(0).permutation(len(y) * visits) // visits
            table = dataset_of(x[order].round(2), y[order])
            search = partial(find_repeats, table.predictors, table.rows, table.labels, None)
            each = 1e6 * best_of(2, search) / rows
            print(f"{rows:>9,} rows, {visits} for each patient: {each:6.1f} µs a row", flush=True)


if __name__ == "__main__":
    public_tables()
    growth(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
