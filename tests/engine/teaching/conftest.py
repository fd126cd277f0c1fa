import pytest
from msgspec.structs import replace

from engine.study import PRESETS, Validation
from engine.teaching.lesson import Lesson
from tests.tables import dataset_of, run_on


@pytest.fixture(scope="session")
def learn():
    """Trains on a dataset with no validation, and gives the run's lesson."""

    def lesson(dataset, preset="textbook", **method):
        method = replace(PRESETS[preset], **method)
        return Lesson(run_on(dataset, method=method, validation=Validation("none")))

    return lesson


@pytest.fixture(scope="session")
def ten_points(learn):
    return learn(dataset_of({"x": range(10)}, [1, 1, 1, 0, 0, 0, 1, 1, 1, 0]), thresholds="exact")
