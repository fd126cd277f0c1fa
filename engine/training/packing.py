"""Putting a run away without its copies of the table's columns, and bringing it back."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ..tables.cohort import Cohort
from ..tables.dataset import Dataset
from .run import Run


def packed(run: Run) -> Run:
    """It still says all that it did, but cannot score rows until it is unpacked."""
    run = _with_datasets(run, packed_dataset)
    return replace(run, cohort=replace(run.cohort, _parsed=()))


def unpacked(run: Run) -> Run:
    return _with_datasets(run, unpacked_dataset) if _is_packed(run.training) else run


def unpacked_cohort(cohort: Cohort) -> Cohort:
    return _cohort_with(cohort, unpacked_dataset)


def packed_dataset(dataset: Dataset) -> Dataset:
    """The predictors keep their names and lose their values, which the table holds too."""
    empty = np.empty(0)
    return replace(
        dataset, predictors=tuple(replace(one, values=empty) for one in dataset.predictors)
    )


def unpacked_dataset(dataset: Dataset) -> Dataset:
    by_name = {column.name: column for column in dataset.table.columns}
    columns = tuple(by_name[one.name] for one in dataset.predictors)
    if not np.array_equal(dataset.rows, np.arange(len(dataset.table))):
        columns = tuple(column.take(dataset.rows) for column in columns)
    return replace(dataset, predictors=columns)


def _is_packed(dataset: Dataset) -> bool:
    return not len(dataset.predictors[0].values)


def _with_datasets(run: Run, change: Callable[[Dataset], Dataset]) -> Run:
    once, plan = cache(change), run.plan  # a run names one dataset in several places
    if plan.validation_set is not None:
        plan = replace(plan, validation_set=once(plan.validation_set))
    return replace(
        run, cohort=_cohort_with(run.cohort, once), plan=plan, training=once(run.training)
    )


def _cohort_with(cohort: Cohort, change: Callable[[Dataset], Dataset]) -> Cohort:
    dataset, test = (
        None if each is None else change(each) for each in (cohort.dataset, cohort.test)
    )
    return replace(cohort, dataset=dataset, test=test)
