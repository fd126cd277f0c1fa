"""The model file: it comes back whole, in this release and in every later one."""

import errno
import json
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.export.model import as_saved
from engine.model.file import read_model, write_model
from engine.model.scoring import risks
from engine.result import result_of
from engine.study import Method, Operating, Validation
from engine.tables.table import CellRules
from tests.methods import methods
from tests.tables import column_of, dataset_of, mixed_dataset, run_on

RELEASED = Path(__file__).parents[2] / "released" / "model-1"
CASES = [
    column_of("age", [-1.0, 0.3, np.nan]),
    column_of("marker", [0.2, np.nan, 2.5]),
    column_of("visits", [0, 3, 40]),
    column_of("ward", ["A", "", "never met"]),
    column_of("sex", ["f", "M", "m"]),
]


def saved_from(dataset, **study):
    run = run_on(dataset, **{"validation": Validation("none")} | study)
    return as_saved(result_of(run))


@given(method=methods(), classes=st.integers(2, 3))
def test_a_model_comes_back_with_identical_risks(tmp_path_factory, method, classes):
    saved = saved_from(mixed_dataset(0, rows=80, classes=classes), method=method)
    path = tmp_path_factory.mktemp("model") / "model.stumpwise"
    write_model(path, saved)
    assert read_model(path) == saved
    assert (risks(read_model(path).model, CASES) == risks(saved.model, CASES)).all()


@pytest.mark.parametrize("name", ["v1-stumps", "v1-trees-of-three-classes"])
def test_a_released_file_opens_whole_and_gives_its_risks(name):
    path = RELEASED / f"{name}.stumpwise"
    saved = read_model(path)
    expected = json.loads((RELEASED / "risks.json").read_text())[name]
    assert risks(saved.model, CASES) == pytest.approx(np.array(expected), abs=1e-12)
    stored = json.loads(path.read_text())
    del stored["version"]
    stored["study"]["data"]["path"] = str(RELEASED / stored["study"]["data"]["path"])
    assert holds(json.loads(msgspec.json.encode(saved)), stored)


def holds(now, then):
    """Whether all that was stored is still there. A later release may add fields."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return all(holds(*pair) for pair in zip(now, then, strict=True))
    return now == then


def test_a_level_of_one_patient_is_not_in_the_file():
    remarks = np.array(["Zelda Quill"] * 8 + ["calm", "restless"] * 46)
    labels = (remarks != "calm").astype(int)
    groups = np.maximum(np.arange(100) - 7, 0)
    rules = CellRules(labels=(("1", "calm"), ("2", "restless"), ("3", "Zelda Quill")))
    column = replace(column_of("remark", remarks), rules=rules)
    text = msgspec.json.encode(saved_from(dataset_of([column], labels, groups)))
    assert b"restless" in text and b"Zelda" not in text


def test_a_cut_off_picked_by_a_rule_is_marked():
    study = {"method": Method(rounds=5), "validation": Validation()}
    by_costs = saved_from(mixed_dataset(0), operating=Operating(miss_cost=4), **study)
    assert (by_costs.cutoff, by_costs.exploratory) == (0.2, False)
    assert saved_from(mixed_dataset(0), operating=Operating(source="youden"), **study).exploratory


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda text: text[:-40], "damaged"),
        (lambda text: b"", "damaged"),
        (lambda text: b"\xff\xfe" + text, "damaged"),
        (lambda text: b"[" * 100_000, "damaged"),
        (lambda text: text.replace(b'"feature":0', b'"feature":99'), "damaged"),
        (lambda text: b'{"format": "stumpwise-model", "version": 99}', "newer Stumpwise"),
    ],
)
def test_a_damaged_or_newer_file_is_named_as_such(tmp_path, harm, cause):
    path = tmp_path / "model.stumpwise"
    path.write_bytes(harm((RELEASED / "v1-stumps.stumpwise").read_bytes()))
    with pytest.raises(InputError, match=cause):
        read_model(path)


def test_any_changed_value_is_refused_or_still_gives_risks(tmp_path):
    chance, path, refused = random.Random(0), tmp_path / "model.stumpwise", 0
    odd = [None, -1, 0, 7, 1e308, -1e99, 10**30, "", "text", "category", [], {}, [0], True]
    for original in sorted(RELEASED.glob("v1-*.stumpwise")) * 300:
        document = json.loads(original.read_text())
        place, key = document, chance.choice([*document, *["model"] * 30])
        while isinstance(inner := place[key], dict | list) and inner and chance.random() < 0.9:
            place, key = inner, chance.choice(list(inner if isinstance(inner, dict) else [0, -1]))
        place[key] = chance.choice(odd)
        path.write_text(json.dumps(document))
        try:
            assert risks(read_model(path).model, CASES).sum(axis=1) == pytest.approx(1)
        except InputError:
            refused += 1
    assert 200 < refused < 600


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def fill(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "model.stumpwise"
    path.write_text("earlier")
    monkeypatch.setattr("os.fsync", fill)
    with pytest.raises(InputError, match="No space left"):
        write_model(path, read_model(RELEASED / "v1-stumps.stumpwise"))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_a_process_that_dies_in_mid_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "model.stumpwise"
    path.write_text("earlier")
    code = (
        "import os, pathlib, sys; from engine.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as draft:\n"
        "    draft.write(b'half' * 9999); os._exit(9)"
    )
    died = subprocess.run([sys.executable, "-c", code, path], cwd=Path(__file__).parents[3])
    assert (died.returncode, path.read_text()) == (9, "earlier")
    assert {each.name for each in tmp_path.iterdir()} <= {path.name, f"{path.name}.unfinished"}
    write_model(path, read_model(RELEASED / "v1-stumps.stumpwise"))
    assert list(tmp_path.iterdir()) == [path]
