"""Datasets made from arrays, for tests and benchmarks that need no file."""

import numpy as np

from engine.progress import silent
from engine.study import Study
from engine.tables.cohort import Cohort
from engine.tables.dataset import Dataset, Outcome
from engine.tables.table import Column, Table
from engine.training.trainer import train_to_the_end


def column_of(name, values):
    """Text becomes a category, in which an empty cell is missing."""
    values = np.asarray(values)
    if values.dtype.kind not in "UO":
        return Column(name, "number", np.ascontiguousarray(values, dtype=float))
    levels = sorted(set(values.tolist()) - {""})
    positions = {level: float(position) for position, level in enumerate(levels)}
    coded = np.array([positions.get(value, np.nan) for value in values.tolist()])
    return Column(name, "category", coded, tuple(levels))


def dataset_of(columns, labels, groups=None, weights=None):
    """`columns` is a [row, column] array, a list of Columns, or a dict of values by name."""
    if isinstance(columns, np.ndarray):
        columns = {f"x{index}": values for index, values in enumerate(columns.T)}
    if isinstance(columns, dict):
        columns = [column_of(name, values) for name, values in columns.items()]
    labels = np.asarray(labels, dtype=np.intp)
    classes = tuple(str(label) for label in range(max(labels.max() + 1, 2)))
    return Dataset(
        predictors=tuple(columns),
        outcome=Outcome("outcome", classes, tuple((name,) for name in classes)),
        labels=labels,
        table=Table(tuple(columns)),
        rows=np.arange(len(labels)),
        groups=groups,
        weights=weights,
    )


def mixed_dataset(seed, rows=200, classes=2):
    """Numbers, a count, categories and missing values, with some signal in each."""
    rng = np.random.default_rng(seed)
    age, marker = rng.normal(size=(2, rows))
    visits = rng.poisson(2, rows).astype(float)
    ward = rng.integers(5, size=rows)
    score = age - np.abs(marker) + 0.3 * visits + (ward % 2) + rng.logistic(size=rows)
    labels = np.quantile(score, np.arange(1, classes) / classes).searchsorted(score)
    marker[rng.random(rows) < 0.2] = np.nan
    wards = np.where(rng.random(rows) < 0.1, "", np.array(list("ABCDE"))[ward])
    columns = {"age": age, "marker": marker, "visits": visits, "ward": wards}
    return dataset_of(columns | {"sex": rng.choice(["f", "m"], rows)}, labels)


def run_on(dataset, test=None, progress=silent, **study):
    """A finished run of a study that has these fields."""
    study = Study(**study)
    cohort = Cohort(study.data, dataset.table, {}, dataset=dataset, test=test)
    return train_to_the_end(cohort, study, progress)


def crossed_dataset(seed, rows=500, classes=2):
    """A dose that helps on some wards and harms on the others, beside a plain effect and noise."""
    rng = np.random.default_rng(seed)
    dose, age, noise = rng.normal(size=(3, rows)).round(2)
    ward = rng.integers(4, size=rows)
    score = 2 * dose * np.where(ward % 2, 1, -1) + age + rng.logistic(size=rows)
    labels = np.quantile(score, np.arange(1, classes) / classes).searchsorted(score)
    age[rng.random(rows) < 0.1] = np.nan
    wards = np.array(list("ABCD"))[ward]
    return dataset_of({"dose": dose, "age": age, "ward": wards, "noise": noise}, labels)
