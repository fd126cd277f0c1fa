"""Missing codes, mapped values, dialects and odd file names, from the command line."""

import os
import sys

import numpy as np
import pytest

from engine.export.command import train_arguments
from engine.model.applying import batch
from engine.model.file import read_model

RANDOM = np.random.default_rng(2)


@pytest.fixture
def table(tmp_path):
    lines = ["sbp,dose,grade,died"]
    for row in range(120):
        sbp, grade = RANDOM.integers(95, 180), ("mild", "moderate")[row % 2]
        died = int(RANDOM.random() < 0.15 + 0.6 * (row % 2))
        lines.append(f"{9999 if row % 9 == 0 else sbp},{row % 4 or -9},{grade},{died}")
    (tmp_path / "own.csv").write_text("\n".join(lines) + "\n")
    return tmp_path / "own.csv"


@pytest.fixture
def score(stumpwise, table, tmp_path):
    def run(text, *options, training=(), status=0):
        model = tmp_path / "model.stumpwise"
        stumpwise(
            "train", table, "--rounds", 20, "--validation", "none", "--save", model, *training
        )
        (tmp_path / "new.csv").write_text(text)
        return stumpwise("predict", model, tmp_path / "new.csv", *options, status=status)

    return run


@pytest.mark.parametrize(
    ("training", "missing"),
    [
        ((), [True, False]),
        (("--missing", "DOSE", "-9", "--keep", "dose"), [True, True]),
        (("--keep-codes", "sbp"), [False, False]),
        (("--preset", "textbook"), [False, False]),
        (("--preset", "textbook", "--missing", "sbp", "9999"), [True, False]),
    ],
)
def test_the_model_scores_its_codes_as_missing(score, monkeypatch, training, missing):
    seen, risks = [], batch.risks
    monkeypatch.setattr(batch, "risks", lambda *given: seen.extend(given[1]) or risks(*given))
    score("sbp,dose,grade\n9999,-9,mild\n", training=training)
    assert [bool(np.isnan(column.values[0])) for column in seen[:2]] == missing


def test_missing_needs_a_column_and_codes(stumpwise, table):
    assert "its codes" in stumpwise("inspect", table, "--missing", "sbp", status=2)
    assert "no column" in stumpwise("inspect", table, "--missing", "dbp", "0", status=2)


def test_a_slip_is_refused_until_it_is_mapped(score):
    text = "sbp,dose,grade\n120,1,modrate\n120,1,moderate\n120,1,extreme\n"
    assert '--map "grade" "modrate" "moderate"' in score(text, status=2)
    slip, meant, new = score(text, "--map", "grade", "modrate", "moderate", "--json")["predictions"]
    assert slip == meant
    assert "new category" in new["flags"]


def test_commas_and_points_are_written_unless_the_source_is_to_be_followed(score):
    text = "sbp;dose;grade\n120,5;1;mild\n"
    assert score(text).splitlines()[1].startswith('"120,5",1,mild,0.')
    assert score(text, "--like-source").splitlines()[1].startswith("120,5;1;mild;0,")
    assert (
        score(text.replace(",", "."), "--like-source").splitlines()[1].startswith("120.5;1;mild;0.")
    )
    assert "--like-source" in score(text, "--like-source", "--out", "risks.xlsx", status=2)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_file_name_that_is_not_utf8(stumpwise, table, tmp_path):
    odd = table.rename(tmp_path / os.fsdecode(b"donn\xe9es.csv"))
    model = tmp_path / os.fsdecode(b"mod\xe8le.stumpwise")
    stumpwise("train", odd, "--rounds", 5, "--save", model)
    assert stumpwise("report", model, "--out", tmp_path / "report.html", "--json")["full"]
    assert stumpwise("predict", model, odd, "--out", tmp_path / "out.csv", "--json")["rows"] == 120


def test_the_printed_command_repeats_the_codes_and_the_mapping(
    stumpwise, table, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    options = "--missing dose -9 --keep-codes sbp --map grade mild light --last-row 100 --rounds 5"
    stumpwise("train", table, *options.split(), "--save", "first.stumpwise")
    first = read_model(tmp_path / "first.stumpwise")
    stumpwise("train", *train_arguments(first.study), "--save", "again.stumpwise")
    assert read_model(tmp_path / "again.stumpwise").study == first.study
