"""`stumpwise train`, on the published examples and on what it must refuse."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import make_moons

ROOT = Path(__file__).parents[3]
TEXTBOOK = ("--preset", "textbook", "--validation", "none", "--json")


@pytest.fixture
def table(tmp_path):
    def write(*columns):
        path = tmp_path / "table.csv"
        rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
        path.write_text("\n".join(rows) + "\n")
        return path

    return write


def each(result, key):
    return [done[key] for done in result["rounds"]]


def test_five_points(stumpwise, table):
    path = table([1, 2, 1.3, 1, 2], [2.1, 1.1, 1, 1, 1], [1, 1, -1, -1, 1])
    result = stumpwise("train", path, *TEXTBOOK)
    assert each(result, "feature") == ["Column 1", "Column 2", "Column 1"]
    assert each(result, "threshold") == pytest.approx([1.3, 1.0, 0.9])
    alphas = [0.6931471805599453, 0.9729550745276565, 0.8958797346140273]
    assert each(result, "alpha") == pytest.approx(alphas, abs=1e-13)
    assert each(result, "train_error") == [0.2, 0.2, 0]
    assert "target" in result["stop_reason"]
    assert result["test"] is None


def test_the_five_point_model_calls_the_origin_negative(stumpwise, table, tmp_path):
    path = table([1, 2, 1.3, 1, 2], [2.1, 1.1, 1, 1, 1], [1, 1, -1, -1, 1])
    stumpwise("train", path, "--save", tmp_path / "model", *TEXTBOOK)
    scored = stumpwise("predict", tmp_path / "model", table([0, 5], [0, 5]), "--json")
    assert [row["prediction"] for row in scored["predictions"]] == ["-1", "1"]


def test_ten_points(stumpwise, table):
    path = table(range(10), [1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
    result = stumpwise("train", path, "--thresholds", "exact", *TEXTBOOK)
    assert each(result, "threshold") == [2.5, 8.5, 5.5]
    assert each(result, "weighted_error") == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert each(result, "alpha") == pytest.approx([0.42364893, 0.64964149, 0.75203870])


def test_horse_colic(stumpwise, shared):
    files = shared / "book/horseColicTraining2.txt", "--test", shared / "book/horseColicTest2.txt"
    result = stumpwise("train", *files, "--preset", "textbook", "--rounds", 1000, "--json")
    train = np.rint(np.array(each(result, "train_error")) * 299)
    test = np.rint(np.array(each(result, "test_error")) * 67)
    listed = np.array([1, 10, 50, 100, 200, 500, 1000]) - 1
    assert train[listed].tolist() == [85, 69, 56, 57, 50, 47, 42]
    assert test[listed].tolist() == [18, 16, 14, 15, 15, 17, 21]
    assert train[:10].tolist() == [85, 85, 74, 74, 76, 72, 72, 66, 74, 69]
    first = result["rounds"][0]
    assert (first["feature"], first["threshold"]) == ("Column 10", 3.0)
    assert first["alpha"] == pytest.approx(0.46166238)

    result = stumpwise("train", *files, "--preset", "textbook", "--rounds", 10, "--json")
    assert result["train"]["auc"] == pytest.approx(0.8586916148, abs=1e-10)
    assert result["test"]["auc"] == pytest.approx(0.8069148936, abs=1e-10)


def test_two_moons(stumpwise, table):
    x, y = make_moons(300, noise=0.2, random_state=3)
    options = table(*x.T, y), "--thresholds", "exact", "--criterion", "gini", "--rounds", 100
    result = stumpwise("train", *options, *TEXTBOOK)
    first = result["rounds"][0]
    assert first["feature"] == "Column 2"
    assert (first["threshold"], first["alpha"]) == pytest.approx((0.304033, 0.804719), abs=1e-6)
    errors = [round(300 * each(result, "train_error")[n - 1]) for n in (1, 3, 50, 100)]
    assert errors == [50, 27, 12, 12]
    assert result["train"]["f1"] == pytest.approx(0.96)

    slower = stumpwise("train", *options, "--learning-rate", 0.5, *TEXTBOOK)["train"]
    assert (slower["fp"] + slower["fn"], slower["f1"]) == pytest.approx((15, 0.950495), abs=1e-6)


def test_six_separable_rows_take_one_round(stumpwise, table):
    result = stumpwise("train", table([1, 2, 3, 7, 8, 9], [0, 0, 0, 1, 1, 1]), *TEXTBOOK)
    assert each(result, "alpha") == pytest.approx([np.log(1e16) / 2])
    assert "target" in result["stop_reason"]


@pytest.mark.parametrize("preset", ["textbook", "recommended"])
def test_no_rule_beats_chance_on_xor(stumpwise, table, preset):
    path = table([0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0])
    assert "No rule beats chance" in stumpwise("train", path, "--preset", preset, status=2)


@pytest.mark.parametrize(
    ("name", "most_error"), [("files/dermatology.arff", 0.05), ("files/datasets.ods", 0.07)]
)
def test_many_classes_hold_up_by_default(stumpwise, shared, name, most_error):
    result = stumpwise("train", shared / name, "--json")
    assert "cross-validation" in result["validation"]
    assert result["test"]["error"] <= most_error


def test_what_the_guards_did_is_in_the_notes(stumpwise, shared):
    result = stumpwise("train", shared / "files/CTG.xls", "--rounds", 1, "--json")
    notes = " ".join(result["notes"])
    assert "Grouped by FileName" in notes and "CLASS" in notes
    assert "CLASS" not in result["predictors"]


def test_a_saved_study_gives_the_same_numbers(stumpwise, tmp_path):
    model = tmp_path / "model.stumpwise"
    options = "--seed", 7, "--cost-ratio", 4, "--rounds", 20, "--rebalance", "cost", "--json"
    first = stumpwise("train", ROOT / "data/horse_colic.csv", *options, "--save", model)
    assert first["test"]["cutoff"] == 0.2
    assert stumpwise("train", "--study", model, "--json") == first


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rounds", 0], "rounds cannot be 0"),
        (["--depth", 5], "depth cannot be 5"),
        (["--learning-rate", "nan"], "learning rate cannot be nan"),
        (["--cost-ratio", -1], "cannot be -1"),
        (["--seed", -1], "seed cannot be -1"),
        (["--target", "nowhere"], "nowhere"),
        (["--ignore", "Species", "--keep", "Species"], "two roles"),
        (["--validation", "date"], "needs the column"),
        (["--validation", "cv", "--test", "other.csv"], "cannot go with --validation cv"),
        (["--study", "model.stumpwise"], "cannot go with --study"),
        (["--rounds", 1, "--save", ROOT / "data/iris.csv"], "holds the study's data"),
        (["--rounds", 1, "--save", ROOT / "nowhere/model"], "could not be written"),
    ],
)
def test_bad_input_is_named(stumpwise, options, cause):
    message = stumpwise("train", ROOT / "data/iris.csv", *options, status=2)
    assert cause in message and message.count("\n") == 1


def test_training_loads_no_slow_library_and_bears_a_closed_pipe():
    code = (
        "import sys, main; sys.argv[1:] = ['train', 'data/iris.csv', '--json']; main.main();"
        "assert not {'PySide6', 'scipy', 'sklearn'} & set(sys.modules)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_cells_that_read_two_ways_neither_split_nor_judge(stumpwise, tmp_path):
    data, test = tmp_path / "data.csv", tmp_path / "test.txt"
    rows = (f"0{n % 9 + 1}/0{n % 7 + 1}/2024,{n**2 * 7 % 4001},{n % 2}\n" for n in range(60))
    data.write_text("seen,x,y\n" + "".join(rows))
    split = "--validation", "date", "--split-by", "seen"
    assert "--date-order" in stumpwise("train", data, *split, status=2)
    for order, since in (("day", "2024-06"), ("month", "2024-07")):
        found = stumpwise("train", data, *split, "--date-order", order, "--json")
        assert since in found["validation"]
    test.write_text("x\ty\n3,250\t1\n2,500\t0\n")
    assert "3,250" in stumpwise("train", data, "--test", test, status=2)
    found = stumpwise("train", data, "--test", test, "--test-decimal", ",", "--json")
    assert found["test"]["rows"] == 2
