import numpy as np
import pytest

from engine.model.file import read_model
from tests.drift import write_drifted


@pytest.fixture
def model(stumpwise, tmp_path):
    write_drifted(old := tmp_path / "old.csv", 3000, seed=1)
    options = "--target outcome --positive died --rounds 40 --learning-rate 0.2 --cost-ratio 9"
    stumpwise("train", old, *options.split(), "--save", tmp_path / "old.stumpwise")
    write_drifted(tmp_path / "new.csv", 2000, seed=2, shift=1.1, first_id=10_000)
    return tmp_path / "old.stumpwise"


def risks_of(stumpwise, model, file):
    return np.array(
        [one["risk"] for one in stumpwise("predict", model, file, "--json")["predictions"]]
    )


@pytest.mark.parametrize("options", [(), ("--slope",)])
def test_an_update_is_the_stated_line_on_the_old_risks(stumpwise, model, tmp_path, options):
    file, new, before = tmp_path / "new.csv", tmp_path / "new.stumpwise", model.read_bytes()
    found = stumpwise("update", model, file, "--save", new, *options, "--json")
    assert (found["before"]["verdict"], found["cutoff"]) == ("fault", 0.1)
    assert (found["slopes"] == [1]) == (not options) and model.read_bytes() == before
    old, now = (risks_of(stumpwise, one, file) for one in (model, new))
    line = found["slopes"][0] * np.log(old / (1 - old)) + found["intercepts"][0]
    assert np.log(now / (1 - now)) == pytest.approx(line, abs=1e-9)
    assert now.mean() == pytest.approx(found["before"]["observed"])

    checks = stumpwise("evaluate", file, "--model", new, "--json")["checks"]
    assert "training_rows" in [check["key"] for check in checks]
    write_drifted(later := tmp_path / "later.csv", 1000, seed=3, first_id=20_000)
    assert "updated from" in stumpwise("update", new, later, "--save", model, status=2)
    stumpwise("update", new, later, "--save", tmp_path / "newer.stumpwise")
    updates = read_model(tmp_path / "newer.stumpwise").updates
    assert [one.file for one in updates] == ["new.csv", "later.csv"]


def test_training_rows_are_left_out_and_no_input_is_overwritten(stumpwise, model, tmp_path):
    old, new, target = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "x.stumpwise"
    for taken in model, old, new:
        assert "another name" in stumpwise("update", model, new, "--save", taken, status=2)
    assert "helped to fit" in stumpwise("update", model, old, "--save", target, status=2)
    (both := tmp_path / "both.csv").write_text(old.read_text() + new.read_text().split("\n", 1)[1])
    assert stumpwise("update", model, both, "--save", target, "--json")["rows"] == 2000
