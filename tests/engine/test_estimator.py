"""The scikit-learn estimator, and the page that documents it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import check_estimator

from engine.commands.cli import run_command
from engine.estimator import StumpwiseClassifier

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def patients():
    rng = np.random.default_rng(0)
    age, ward = rng.normal(60, 12, 300).round(), rng.choice(["east", "west", "north"], 300)
    died = (age - 60) / 12 + (ward == "east") + rng.normal(size=300) > 0.5
    frame = pd.DataFrame({"age": age, "ward": ward, "smoker": rng.random(300) < 0.3})
    frame.loc[::9, "age"], frame.loc[::11, "ward"] = np.nan, None
    return frame, pd.Series(np.where(died, "died", "lived"), name="outcome")


def command(capsys, *arguments):
    assert run_command([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_scikit_learns_checks():
    found = check_estimator(StumpwiseClassifier(), on_fail=None)
    failed = {one["check_name"]: one["exception"] for one in found if one["status"] == "failed"}
    assert list(failed) == ["check_sample_weight_equivalence_on_dense_data"], failed


def test_the_examples_of_its_page_run_without_qt(tmp_path):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    shutil.copytree(ROOT / "data", tmp_path / "data")
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r})"
    script = "\n".join([start, *examples, "assert 'PySide6' not in sys.modules"])
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (len(examples), done.returncode) == (5, 0), done.stderr.decode()


def test_every_kind_of_table_gives_the_same_risks(patients):
    X, y = patients
    cells = {name: [None if pd.isna(one) else one for one in X[name].tolist()] for name in X}
    tables = [
        X.convert_dtypes(),
        X.astype({"ward": object}),
        pl.DataFrame(cells),
        X.to_numpy(),
        X.convert_dtypes().to_numpy(),
        X.to_numpy().tolist(),
    ]
    expected = StumpwiseClassifier(rounds=20).fit(X, y).predict_proba(X)
    for table in tables:
        found = StumpwiseClassifier(rounds=20).fit(table, y).predict_proba(table)
        assert found == pytest.approx(expected)


def test_named_columns_are_matched_by_name(patients):
    X, y = patients
    model = StumpwiseClassifier(rounds=20).fit(X.astype({"ward": "category"}), y)
    shuffled = X[["ward", "smoker", "age"]].assign(extra=1)
    assert (model.predict_proba(shuffled) == model.predict_proba(X)).all()
    with pytest.raises(ValueError, match='lacks a column that is needed: "age"'):
        model.predict(X.drop(columns="age"))


def test_it_gives_what_the_command_line_gives_and_shares_its_files(patients, tmp_path, capsys):
    X, y = patients
    table, theirs, ours = (tmp_path / name for name in ("t.csv", "a.stumpwise", "b.stumpwise"))
    X.join(y).to_csv(table, index=False)
    command(capsys, "train", table, "--preset", "textbook", "--cost-ratio", 3, "--save", theirs)
    fitted = StumpwiseClassifier("textbook", event="died", cost_ratio=3).fit(X, y)
    fitted.save(ours)
    for path in theirs, ours:
        scored = command(capsys, "predict", path, table)["predictions"]
        for model in fitted, StumpwiseClassifier.load(path):
            assert model.predict_proba(X)[:, 0] == pytest.approx([row["risk"] for row in scored])
            assert model.predict(X).tolist() == [row["prediction"] for row in scored]


def test_it_uses_every_column_and_guesses_no_missing_code():
    rng = np.random.default_rng(0)
    pressure = np.where(np.arange(200) % 10, rng.normal(130, 15, 200).round(), 9999)
    X = pd.DataFrame({"patient_id": np.arange(20240101, 20240301), "pressure": pressure})
    model = StumpwiseClassifier(rounds=20).fit(X, np.arange(200) >= 100)
    assert model.terms_[:2] == list(X) and model.score(X, np.arange(200) >= 100) > 0.95
    assert not model._saved.model.features[1].has_missing


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_contributions_of_many_classes_add_up(depth, tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = np.array([10, 2, 33])[(X[:, 0] * X[:, 1] > 0) + 1 * (X[:, 2] > 0.5)]
    model = StumpwiseClassifier(rounds=15, depth=depth).fit(X, y)
    model.save(tmp_path / "m.stumpwise")
    for one in model, StumpwiseClassifier.load(tmp_path / "m.stumpwise"):
        average, parts = one.contributions(X)
        risks = 1 / (1 + np.exp(-average[:, None] - parts.sum(axis=2)))
        assert pytest.approx(model.predict_proba(X)) == (risks / risks.sum(axis=0)).T
        assert (one.classes_.tolist(), parts.shape[2]) == ([2, 10, 33], len(one.terms_))
        assert (list(one.staged_predict(X))[-1] == model.predict(X)).all()


@pytest.mark.parametrize(
    "setting", [{"preset": "best"}, {"rounds": 0}, {"event": "x"}, {"increasing": ["pulse"]}]
)
def test_a_bad_setting_is_a_value_error(patients, setting):
    with pytest.raises(ValueError, match=r"cannot be|not among|pulse"):
        StumpwiseClassifier(**setting).fit(*patients)
