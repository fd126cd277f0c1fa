"""Any small table, with any settings, gives a model that saves, or a clear refusal."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.export.model import as_saved
from engine.model.file import read_model, write_model
from engine.model.scoring import risks
from engine.present.rules import rule_text
from engine.result import result_of
from engine.study import PRESETS, Rebalance, Validation
from tests.methods import methods
from tests.tables import dataset_of, run_on

LARGEST = np.finfo(float).max
CELLS = [
    [np.nan],
    [0.0],
    [0.0, 1.0, np.nan],
    [-LARGEST, 0.0, 1.0, LARGEST],
    [0.0, 5e-324, 1e-310],
    [1.0, np.nextafter(1, 2)],
    [""],
    ["a", "b", "c", ""],
    [f"level {number}" for number in range(40)],
]


@given(
    cells=st.lists(st.sampled_from(CELLS), min_size=1, max_size=3),
    rows=st.integers(4, 40),
    classes=st.integers(2, 3),
    patients=st.none() | st.integers(2, 6),
    method=methods(rebalance=st.sampled_from(get_args(Rebalance))),
    scheme=st.sampled_from(["auto", "holdout", "none"]),
)
def test_it_trains_or_is_refused(tmp_path_factory, cells, rows, classes, patients, method, scheme):
    rng = np.random.default_rng(rows)
    columns = {f"x{index}": rng.choice(values, rows) for index, values in enumerate(cells)}
    groups = patients and rng.integers(patients, size=rows)
    dataset = dataset_of(columns, np.arange(rows) % classes, groups)
    try:
        run = run_on(dataset, method=method, validation=Validation(scheme=scheme))
    except InputError:
        return
    path = tmp_path_factory.mktemp("awkward") / "model.stumpwise"
    write_model(path, as_saved(result_of(run)))
    model = read_model(path).model
    assert model == run.model_at(None)
    assert risks(model, dataset.predictors).sum(axis=1) == pytest.approx(1)
    assert all(rule_text(model, done.steps[0].tree, 0) for done in model.rounds)


def test_the_grid_splits_the_widest_range():
    dataset = dataset_of({"x": [-LARGEST, -LARGEST, LARGEST, LARGEST]}, [0, 0, 1, 1])
    run = run_on(dataset, method=PRESETS["textbook"], validation=Validation(scheme="none"))
    assert run.model.rounds[0].train_error == 0


def test_two_patients_are_too_few_for_a_hold_out():
    dataset = dataset_of({"x": range(6)}, [0, 1, 2, 0, 1, 1], groups=np.array([0, 0, 0, 1, 1, 1]))
    with pytest.raises(InputError, match="too few patients"):
        run_on(dataset, validation=Validation(scheme="holdout"))
