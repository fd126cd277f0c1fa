import hashlib

import pytest

from engine.errors import InputError
from engine.export.model import as_saved
from engine.reopening import saved_sources
from engine.result import result_of
from engine.study import DataChoices, Method, Study
from engine.tables.cohort import open_cohort
from engine.tables.source import pasted_source
from engine.training.trainer import train_to_the_end
from tests.explained import write_patients


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "training.csv", tmp_path / "test.csv"
    write_patients(paths[0])
    header, *rows = paths[0].read_text().splitlines(keepends=True)
    for path, part in zip(paths, (rows[:100], rows[100:]), strict=True):
        path.write_text("".join([header, *part]))
    return paths


def trained(choices, **how):
    study = Study(choices, Method(rounds=3))
    return train_to_the_end(open_cohort(choices, **how), study)


@pytest.mark.parametrize("changed", [0, 1])
def test_the_hash_is_that_of_the_bytes_that_were_read(files, changed):
    choices = DataChoices(str(files[0]), test_path=str(files[1]))
    expected = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]
    run = trained(choices)
    write_patients(files[changed], rows=149)
    saved = as_saved(result_of(run))
    assert [saved.data_sha256, saved.test_sha256] == expected
    with pytest.raises(InputError, match="has changed"):
        saved_sources(saved)


def test_pasted_cells_do_not_take_the_hash_of_a_file_of_their_name(files):
    run = trained(
        DataChoices(str(files[0])), sources=[pasted_source(str(files[0]), files[1].read_text())]
    )
    assert as_saved(result_of(run)).data_sha256 is None
