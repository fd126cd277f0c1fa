from pathlib import Path

import numpy as np
import pytest

from engine.training.overlap import with_overlap
from tests.tables import dataset_of, mixed_dataset, run_on


def ticks(seed):
    rng = np.random.default_rng(seed)
    cough, fever = rng.integers(2, size=(2, 200))
    return dataset_of({"cough": cough, "fever": fever}, cough + rng.normal(size=200) > 0.5)


@pytest.mark.parametrize(
    ("training", "other", "held_out", "identical"),
    [
        (mixed_dataset(0), mixed_dataset(1), True, False),
        (mixed_dataset(0), mixed_dataset(0), False, True),
        (ticks(0), ticks(1), True, True),
    ],
)
def test_a_copy_of_the_training_rows_is_not_held_out(training, other, held_out, identical):
    run = run_on(training, test=other)
    predictions = with_overlap(run.validation_at(None), Path("other.csv"), run)
    assert predictions.held_out == held_out
    assert ("200 of them identical" in predictions.description) == identical
