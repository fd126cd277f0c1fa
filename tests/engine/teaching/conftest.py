from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from engine.study import PRESETS, Study, Validation
from engine.teaching.lesson import Lesson
from engine.training.trainer import train_to_the_end
from tests.tables import dataset_of


@pytest.fixture(scope="session")
def learn():
    """Trains on a dataset with no validation, and gives the run's lesson."""

    def lesson(dataset, preset="textbook", **method):
        study = Study(method=replace(PRESETS[preset], **method), validation=Validation("none"))
        return Lesson(train_to_the_end(SimpleNamespace(dataset=dataset, test=None), study))

    return lesson


@pytest.fixture(scope="session")
def ten_points(learn):
    return learn(dataset_of({"x": range(10)}, [1, 1, 1, 0, 0, 0, 1, 1, 1, 0]), thresholds="exact")
