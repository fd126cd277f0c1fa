"""Small finished runs, for the tests of effects, the points card and the report."""

import csv

import numpy as np

from engine.study import DataChoices, Method, Study
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end
from tests import tables

QUICK = Method(rounds=30)


def run_on(dataset, method=QUICK, **fields):
    return tables.run_on(dataset, method=method, **fields)


def write_patients(path, rows=150, classes=("lived", "died")):
    """Invented patients, with a name each, one rare ward, and names that look like markup."""
    rng = np.random.default_rng(1)
    age, pulse = rng.normal(60, 12, rows).round(), rng.normal(80, 15, rows).round(1)
    ward = rng.choice(["内科", "=1+1", "a&b</svg>"], rows).astype(object)
    sickness = (age - 60) / 9 + (pulse - 80) / 20 + (ward == "内科") + rng.normal(size=rows)
    edges = np.quantile(sickness, np.arange(1, len(classes)) / len(classes))
    ward[3] = "Lonely Ward"
    columns = {
        "patient_name": [f"Quillon{number}" for number in rng.permutation(rows)],
        "<b>x</b>": age,
        "脉搏": np.where(rng.random(rows) < 0.15, "", pulse.astype(str)),
        "ward's name": ward,
        "followup_days": rng.integers(1, 400, rows),
        "outcome": np.array(classes)[edges.searchsorted(sickness)],
    }
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def run_of(path, method=QUICK, data=None, **fields):
    study = Study(DataChoices(str(path), **(data or {})), method, **fields)
    return train_to_the_end(open_cohort(study.data), study)
