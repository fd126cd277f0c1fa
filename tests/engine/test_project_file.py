"""The project file: all of the work comes back, and a bad file is refused by name."""

import json
import random
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine import project_file
from engine.errors import InputError
from engine.export.model import as_saved
from engine.project_file import read_project, write_project
from engine.study import DataChoices, Method, Study, Validation
from engine.training.packing import unpacked
from tests.explained import write_patients
from tests.methods import methods
from tests.projects import project_of, with_run, without_training

CONTENTS = "stumpwise-project.json"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "patients.csv"
    write_patients(path, rows=90)
    return str(path)


@pytest.fixture
def saved(table, tmp_path):
    path = tmp_path / "study.stumpwise-project"
    write_project(with_run(project_of(Study(DataChoices(table), Method(rounds=3)))), path)
    return path


def rewritten(path, change):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    other = path.with_stem("changed")
    with ZipFile(other, "w", ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return other


@settings(max_examples=12)
@given(methods(), st.sampled_from(["cv", "holdout", "none"]), st.none() | st.integers(1, 3))
def test_every_run_comes_back_without_training(table, tmp_path_factory, method, scheme, number):
    project = with_run(project_of(Study(DataChoices(table), Method(rounds=2), seed=1)))
    study = replace(project.study, method=method, validation=Validation(scheme, folds=2))
    project = with_run(project.edited(replace(study, seed=0))).at_round(number)
    path = tmp_path_factory.mktemp("saved") / "study.stumpwise-project"
    write_project(project, path)
    with without_training():
        again = read_project(path)
        assert (again.study, again.round, again.stale) == (project.study, project.round, False)
        assert as_saved(again.result()) == as_saved(project.result())
        earlier, now = (unpacked(one.runs[0].run).validation_at(None) for one in (project, again))
    assert np.array_equal(earlier.risks, now.risks) and np.array_equal(earlier.folds, now.folds)


def test_a_table_that_runs_share_is_stored_once(table, saved):
    project = read_project(saved)
    write_project(with_run(project.edited(replace(project.study, seed=1))), saved)
    with ZipFile(saved) as archive:
        contents = json.loads(archive.read(CONTENTS))
    assert [len(contents[kind]) for kind in ("source", "table")] == [1, 1]
    assert len(contents["project"]["runs"]) == 2


def test_a_pickled_array_is_refused(saved, tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}]), allow_pickle=True)

    def change(parts):
        name = next(name for name in parts if name.endswith(".npy"))
        parts[name] = (tmp_path / "objects.npy").read_bytes()

    with pytest.raises(InputError, match="damaged"):
        read_project(rewritten(saved, change))


def test_a_newer_file_is_named_as_such(saved):
    with pytest.raises(InputError, match="newer Stumpwise"):
        read_project(rewritten(saved, lambda parts: parts.update({CONTENTS: b'{"version": 99}'})))


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(project_file, "MOST_BYTES", 10**6)
    with pytest.raises(InputError, match="limit"):
        read_project(rewritten(saved, lambda parts: parts.update({"999.bytes": bytes(10**7)})))


def test_damaged_bytes_are_refused_or_change_nothing(saved):
    chance, whole, refused = random.Random(0), saved.read_bytes(), 0
    risks = read_project(saved).result().predictions.risks
    for _ in range(150):
        at = chance.randrange(len(whole))
        rest = chance.choice([b"", bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]])
        saved.write_bytes(whole[:at] + rest)
        try:
            assert np.array_equal(read_project(saved).result().predictions.risks, risks)
        except InputError:
            refused += 1
    assert refused > 100


def test_any_changed_value_is_refused_or_still_gives_a_result(saved):
    chance, refused = random.Random(0), 0
    odd = [None, -1, 0, 7, 1e308, 10**30, "", "text", [], {}, [0], True, {"$part": 1}]

    def change(parts):
        document = json.loads(parts[CONTENTS])
        place, key = document, chance.choice([*document, *["project"] * 5])
        while isinstance(inner := place[key], dict | list) and inner and chance.random() < 0.9:
            place, key = inner, chance.choice(list(inner if isinstance(inner, dict) else [0, -1]))
        place[key] = chance.choice(odd)
        parts[CONTENTS] = json.dumps(document)

    for _ in range(200):
        try:
            result = read_project(rewritten(saved, change)).result()
            assert result is None or 0 <= result.cutoff <= 1
        except InputError:
            refused += 1
    assert 100 < refused < 200


@pytest.mark.skipif(sys.platform != "linux", reason="the limit set here is Linux's")
def test_a_kill_in_mid_save_leaves_the_earlier_project_and_no_hidden_rows(saved):
    before = saved.read_bytes()
    # The system ends the process as its 2,000th byte is written, with no chance to tidy up.
    script = """if True:
        import pathlib, resource, signal, sys
        from engine.project_file import read_project, write_project
        project = read_project(path := pathlib.Path(sys.argv[1]))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        write_project(project, path)"""
    ended = subprocess.run(
        [sys.executable, "-B", "-c", script, saved], cwd=Path(__file__).parents[2]
    )
    assert ended.returncode < 0 and saved.read_bytes() == before
    assert {one.name for one in saved.parent.iterdir()} <= {saved.name, f"{saved.name}.unfinished"}
