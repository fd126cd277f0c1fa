"""Model files that a release wrote, with their data. The expected values are that release's."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "released"
EXPECTED = {
    f"{path.parent.name}/{name}": expected
    for path in sorted(FOLDER.glob("model-*/expected.json"))
    for name, expected in json.loads(path.read_text()).items()
}
TRAINED = [name for name, expected in EXPECTED.items() if "test" in expected]


@pytest.mark.parametrize("name", EXPECTED)
def test_it_predicts_the_same(stumpwise, name):
    found = stumpwise("predict", FOLDER / f"{name}.stumpwise", FOLDER / f"{name}.csv", "--json")
    for now, then in zip(found["predictions"], EXPECTED[name]["predictions"], strict=False):
        assert {key: now[key] for key in then} == pytest.approx(then, abs=1e-12)


@pytest.mark.parametrize("name", TRAINED)
def test_its_study_comes_back(stumpwise, tmp_path, name):
    model, then = FOLDER / f"{name}.stumpwise", EXPECTED[name]
    found = stumpwise("train", "--study", model, "--json")
    assert found["predictors"] == then["predictors"]
    # That release left weights out of the metrics, so a weighted study keeps only its rows.
    kept = ["rows"] if name == "model-1/visits" else then["test"]
    assert {key: found["test"].get(key) for key in kept} == pytest.approx(
        {key: then["test"][key] for key in kept}
    )
    assert stumpwise("report", model, "--out", tmp_path / "report.html", "--json")["full"]
