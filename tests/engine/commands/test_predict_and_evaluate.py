import csv
import io
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

NAMES = ["patient_id", "name", "temperature", "<b>x</b>", "ward", "outcome"]


def patients(seed, rows=150, classes=("lived", "died")):
    rng = np.random.default_rng(seed)
    temperature, x = rng.normal(37, 1, rows).round(1), rng.normal(size=rows).round(2)
    ward = rng.choice(["east", "west"], rows)
    sickness = temperature + x + (ward == "east") + rng.normal(size=rows)
    edges = np.quantile(sickness, np.linspace(0.2, 1, len(classes) + 1)[1:-1])
    outcome = np.array(classes)[edges.searchsorted(sickness)]
    cells = zip(temperature, x, ward, outcome, strict=True)
    return [
        dict(zip(NAMES, map(str, (f"{n:03}", f"Zelda Quill{n}", *row)), strict=True))
        for n, row in enumerate(cells)
    ]


def write(path, rows, names=None, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, names or list(rows[0]), extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture
def train(stumpwise, tmp_path):
    def run(*options, rows=None, name="model"):
        data, model = write(tmp_path / "train.csv", rows or patients(0)), tmp_path / f"{name}.json"
        stumpwise("train", data, "--rounds", 20, "--validation", "none", "--save", model, *options)
        return model

    return run


@pytest.fixture
def predict(stumpwise, tmp_path):
    def run(model, rows, names=None, **dialect):
        printed = stumpwise("predict", model, write(tmp_path / "new.csv", rows, names, **dialect))
        return list(csv.DictReader(io.StringIO(printed)))

    return run


def risks_of(scored, name="risk"):
    return np.array([float(row[name]) for row in scored])


def test_every_row_is_kept_as_it_was_and_called_at_the_saved_cutoff(train, predict):
    rows = patients(1)
    rows[3] |= {"outcome": "", "temperature": "37.50", "name": " two\nlines, "}
    scored = predict(train("--cost-ratio", 4), rows)
    assert list(scored[0]) == [*NAMES, "risk", "prediction", "flags"]
    assert [{name: row[name] for name in NAMES} for row in scored] == rows
    assert [row["prediction"] == "died" for row in scored] == list(risks_of(scored) >= 0.2)
    assert np.any((risks_of(scored) >= 0.2) & (risks_of(scored) < 0.5))


def test_the_saved_prevalence_shifts_the_odds_once(train, predict):
    plain = risks_of(predict(train(), patients(1)))
    shifted = risks_of(predict(train("--prevalence", 0.1), patients(1)))
    assert shifted / (1 - shifted) == pytest.approx(plain / (1 - plain) * (0.1 / 0.9) / (0.4 / 0.6))


def test_shuffled_columns_an_extra_one_and_a_new_category(train, predict):
    model, rows = train(), patients(0)[:20]
    before = predict(model, rows)
    rows[4]["ward"], rows[5]["temperature"], rows[6]["temperature"] = "north", "", "60"
    after = predict(model, [row | {"extra": "1"} for row in rows], ["extra", *NAMES[-2::-1]])
    assert [at for at, row in enumerate(after) if row["flags"]] == [4, 5, 6]
    assert after[4]["flags"] == "ward: a new category"
    assert np.array_equal(*(np.delete(risks_of(each), [4, 5, 6]) for each in (before, after)))


def test_semicolons_and_decimal_commas_give_the_same_risks(train, predict):
    model, rows = train(), patients(1)
    commas = [{name: cell.replace(".", ",") for name, cell in row.items()} for row in rows]
    scored = predict(model, commas, delimiter=";")
    assert np.array_equal(risks_of(scored), risks_of(predict(model, rows)))
    assert scored[0]["temperature"] == commas[0]["temperature"]


@pytest.mark.parametrize("blank", ["outcome", "temperature", "ward"])
def test_one_row_is_enough(blank, train, predict):
    model, rows = train(), patients(1)
    rows[7][blank] = ""
    assert predict(model, rows[7:8]) == predict(model, rows)[7:8]


def test_typed_cells_of_any_kind_are_kept(train, stumpwise, tmp_path):
    frame = pl.read_csv(write(tmp_path / "new.csv", patients(1))).with_columns(
        visits=pl.lit([1, 2]),
        stay=pl.duration(days=2),
        code=pl.lit(b"ab"),
    )
    frame.write_parquet(tmp_path / "new.parquet")
    command = "predict", train(), tmp_path / "new.parquet"
    scored = list(csv.DictReader(io.StringIO(stumpwise(*command))))
    assert (scored[13]["patient_id"], scored[13]["code"]) == ("13", "ab")
    stumpwise(*command, "--out", tmp_path / "out.xlsx")
    assert pl.read_excel(tmp_path / "out.xlsx").columns == list(scored[0])


def test_a_flagged_file_is_plain_ascii_and_unused_columns_get_no_note(train, stumpwise, tmp_path):
    rows = [
        row | {"temperature": "60", "crp": "NA" if row["ward"] == "east" else "5"}
        for row in patients(1)
    ]
    path, out = write(tmp_path / "new.csv", rows), tmp_path / "out.csv"
    found = stumpwise("predict", train(), path, "--out", out, "--json")
    assert (found["flagged"], found["notes"]) == (150, [])
    assert out.read_text(encoding="ascii").startswith("patient_id,")


def test_a_lacking_predictor_is_named(train, stumpwise, tmp_path):
    path = write(tmp_path / "new.csv", patients(1), NAMES[3:])
    assert '"temperature"' in stumpwise("predict", train(), path, status=2)


def test_no_name_enters_the_model_file(train):
    assert "Quill" not in train().read_text(encoding="utf-8")


def test_the_files_own_risk_column_stays(train, predict):
    scored = predict(train(), [row | {"Risk": "high"} for row in patients(1)])
    assert list(scored[0])[-4:] == ["Risk", "risk (2)", "prediction (2)", "flags (2)"]
    assert scored[0]["Risk"] == "high"


def test_many_classes_have_a_risk_each(train, predict):
    classes = "mild", "moderate", "severe"
    scored = predict(train("--depth", 2, rows=patients(0, classes=classes)), patients(1))
    risks = np.array([risks_of(scored, f"risk_{name}") for name in classes])
    assert risks.sum(axis=0) == pytest.approx(1)
    assert [row["prediction"] for row in scored] == [classes[at] for at in risks.argmax(axis=0)]


def test_a_formula_never_runs_and_numbers_stay_numbers(train, predict, stumpwise, tmp_path):
    model, rows = train(), patients(1)
    rows[0] |= {"name": "=1+1", "<b>x</b>": "-1.5"}
    first = predict(model, rows)[0]
    assert (first["name"], first["<b>x</b>"]) == ("'=1+1", "-1.5")
    stumpwise("predict", model, tmp_path / "new.csv", "--out", tmp_path / "out.xlsx")
    sheet = pl.read_excel(tmp_path / "out.xlsx")
    assert sheet.select("patient_id", "name", "<b>x</b>").row(0) == ("000", "=1+1", -1.5)
    assert b"<f>" not in ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    again = stumpwise("predict", model, tmp_path / "out.xlsx", "--json")["predictions"]
    assert [row["risk (2)"] for row in again] == pytest.approx(sheet["risk"].to_list())


def test_a_thousands_point_never_becomes_a_fraction_in_a_sheet(train, stumpwise, tmp_path):
    rows = [{name: cell.replace(".", ",") for name, cell in row.items()} for row in patients(1)]
    path = write(tmp_path / "new.csv", [row | {"ck": "1.153"} for row in rows], delimiter=";")
    stumpwise("predict", train(), path, "--out", tmp_path / "out.xlsx")
    assert pl.read_excel(tmp_path / "out.xlsx")["ck"].unique().to_list() == ["1.153"]


def test_an_outcome_in_mixed_words_is_judged_as_in_training(train, stumpwise, tmp_path):
    rows = patients(0, classes=("no", "yes"))
    for row in rows[::3]:
        row["outcome"] = row["outcome"][0].upper()
    command = "evaluate", tmp_path / "train.csv", "--model", train(rows=rows), "--json"
    (found,) = stumpwise(*command)["scores"]
    assert (found["rows"], found["tp"] + found["fn"]) == (150, 60)
    assert stumpwise(*command, "--positive", "Y")["scores"] == [found]


@pytest.mark.parametrize("cell", [{"temperature": "45%"}, {"name": "x" * 40_000}])
def test_a_failure_leaves_the_earlier_results_whole(cell, train, stumpwise, tmp_path):
    model, out = train(), tmp_path / "out.xlsx"
    path = write(tmp_path / "new.csv", [*patients(1)[:3], patients(1)[3] | cell])
    out.write_bytes(b"earlier")
    before = set(tmp_path.iterdir())
    stumpwise("predict", model, path, "--out", out, status=2)
    assert (out.read_bytes(), set(tmp_path.iterdir())) == (b"earlier", before)


@pytest.mark.parametrize("name", ["new.csv", "train.csv", "model.json", "link.csv", "out.sav"])
def test_no_source_is_overwritten(name, train, stumpwise, tmp_path):
    model, path = train(), write(tmp_path / "new.csv", patients(1))
    (tmp_path / "link.csv").hardlink_to(path)
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    stumpwise("predict", model, path, "--out", tmp_path / name, status=2)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_the_books_files_without_a_header(shared, stumpwise, tmp_path):
    model, test = tmp_path / "horse.json", shared / "book" / "horseColicTest2.txt"
    options = "--preset", "textbook", "--rounds", 50, "--validation", "none", "--save", model
    stumpwise("train", shared / "book" / "horseColicTraining2.txt", *options)
    (found,) = stumpwise("evaluate", test, "--model", model, "--json")["scores"]
    assert (found["rows"], found["fp"] + found["fn"]) == (67, 14)
    lines = test.read_text().splitlines()
    moved = (f"{n}\t{line.rsplit(maxsplit=1)[0]}\n" for n, line in enumerate(lines))
    (tmp_path / "moved.txt").write_text("".join(moved))
    assert "other places" in stumpwise("predict", model, tmp_path / "moved.txt", status=2)


def test_asah_gives_the_values_of_proc(shared, stumpwise):
    options = "--target", "outcome", "--positive", "Poor", "--score", "wfns", "ndka", "s100b"
    found = stumpwise("evaluate", shared / "reference" / "aSAH.csv", *options, "--json")
    assert {each["name"]: (each["auc"], *each["auc_ci"]) for each in found["scores"]} == {
        "s100b": pytest.approx((0.7313685637, 0.6301182118, 0.8326189156), abs=1e-9),
        "ndka": pytest.approx((0.6119579946, 0.5012449993, 0.7226709899), abs=1e-9),
        "wfns": pytest.approx((0.8236788618, 0.7485348878, 0.8988228358), abs=1e-9),
    }
    assert {(each["a"], each["b"]): (each["z"], each["p"]) for each in found["comparisons"]} == {
        ("wfns", "s100b"): pytest.approx((2.2089835914, 0.0271757822), abs=1e-9),
        ("wfns", "ndka"): pytest.approx((2.7977759187, 0.0051455797), abs=1e-9),
        ("ndka", "s100b"): pytest.approx((-1.3907700257, 0.1642951752), abs=1e-9),
    }
    assert all(each["log_loss"] is None and each["rows"] == 113 for each in found["scores"])


def test_a_model_and_a_score_together_agree_with_predict(train, predict, stumpwise, tmp_path):
    model, rows = train("--cost-ratio", 4, "--prevalence", 0.3), patients(1)
    rows[0]["temperature"] = ""
    scored = predict(model, rows)
    options = "--model", model, "--score", "Temperature"
    found = stumpwise("evaluate", tmp_path / "new.csv", *options, "--json")
    own, score = found["scores"]
    died = [row["outcome"] == "died" for row in rows]
    assert own["auc"] == pytest.approx(roc_auc_score(died, risks_of(scored)))
    assert own["tp"] == sum(row["outcome"] == row["prediction"] == "died" for row in scored)
    assert (own["rows"], score["rows"], found["comparisons"][0]["rows"]) == (150, 149, 149)
    assert "model against temperature" in stumpwise("evaluate", tmp_path / "new.csv", *options)


def test_the_outcome_may_be_named_and_spelt_another_way(train, stumpwise, tmp_path):
    model = train("--cost-ratio", 3)
    rows = [row | {"dead": int(row["outcome"] == "died")} for row in patients(1)]
    path = write(tmp_path / "new.csv", rows)

    def judge(*options):
        return stumpwise("evaluate", path, "--model", model, *options, "--json")["scores"][0]

    own, opposite = judge(), judge("--positive", "lived")
    assert judge("--target", "dead", "--positive", 1) == own == judge("--positive", "DIED")
    assert (opposite["auc"], opposite["tp"]) == (pytest.approx(own["auc"]), own["tn"])


def test_some_of_many_classes_as_the_event(train, predict, stumpwise, tmp_path):
    classes = "mild", "moderate", "severe"
    model = train(rows=patients(0, classes=classes))
    scored = predict(model, patients(1, classes=classes))
    command = "evaluate", tmp_path / "new.csv", "--model", model
    assert "auc" not in stumpwise(*command, "--json")["scores"][0]
    assert "--positive" in stumpwise(*command, "--score", "temperature", status=2)
    (found,) = stumpwise(*command, "--positive", "moderate", "severe", "--json")["scores"]
    mild = [row["outcome"] == "mild" for row in scored]
    assert found["auc"] == pytest.approx(roc_auc_score(mild, risks_of(scored, "risk_mild")))


def test_judging_on_the_training_file_says_so(train, stumpwise, tmp_path):
    assert "flatter" in stumpwise("evaluate", tmp_path / "train.csv", "--model", train())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "--score"),
        (("--score", "pulse"), '"pulse"'),
        (("--score", "outcome"), "is the outcome"),
    ],
)
def test_evaluate_names_what_is_wrong(options, cause, stumpwise, tmp_path):
    path = write(tmp_path / "new.csv", patients(1))
    assert cause in stumpwise("evaluate", path, "--target", "outcome", *options, status=2)
