import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.commands.cli import run_command
from engine.export.model import export_model
from engine.result import result_of
from tests.explained import run_of, write_patients

MAIN = Path(__file__).parents[3] / "main.py"
QUICK = "--sections", "rounds"


@pytest.fixture
def model(tmp_path):
    run = run_of(write_patients(tmp_path / "cases.csv"))
    export_model(result_of(run), tmp_path / "model.stumpwise")
    return tmp_path / "model.stumpwise"


def report(model):
    out = model.with_name("report.html")
    assert run_command(["report", str(model), "--out", str(out)]) == 0
    return out.read_text(encoding="utf-8")


def test_with_its_data_a_model_gets_the_full_report(model):
    html = report(model)
    assert "ROC curve" in html and "From total to risk" in html


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: write_patients(path, rows=149)])
def test_without_its_data_the_report_says_what_it_lacks(model, harm, capsys):
    harm(model.with_name("cases.csv"))
    html = report(model)
    assert "only what the model file holds" in html and "Sensitivity" in html and "<svg" in html
    assert "From total to risk" not in html and str(model.parent) not in html
    assert "cases.csv" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("out", "cause"), [("report.doc", ".docx, .html or .pdf"), ("absent/report.html", "be written")]
)
def test_a_report_that_cannot_be_written_is_refused(model, out, cause, capsys):
    assert run_command(["report", str(model), "--out", str(model.parent / out)]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("name", "start"), [("report.pdf", b"%PDF"), ("report.docx", b"PK")])
def test_no_display_and_no_scikit_learn_is_needed(model, name, start):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            MAIN,
            "report",
            model,
            "--out",
            model.with_name(name),
            *QUICK,
        ],
        env={key: value for key, value in os.environ.items() if key not in hidden},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-500:]
    assert model.with_name(name).read_bytes().startswith(start)
    assert "sklearn" not in done.stderr and "PySide6" not in done.stderr
