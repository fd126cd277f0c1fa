import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from engine.evaluation.assessment import Assessment
from engine.samples import FOLDER, samples
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end

STUDIES = {sample.title: sample.study for sample in samples()}


def trained(title, **method):
    study = STUDIES[title]
    study = replace(study, method=replace(study.method, **method))
    return train_to_the_end(open_cohort(study.data), study)


def steps(run):
    return [done.steps[0] for done in run.model.rounds]


@pytest.mark.parametrize(
    ("title", "predictors", "sizes"),
    [
        ("Horse colic, as in the book", 21, {"died": 121, "lived": 178}),
        ("Horse colic", 21, {"lived": 178, "died": 121}),
        ("Wisconsin breast cancer", 30, {"benign": 357, "malignant": 212}),
        ("German credit", 20, {"good": 700, "bad": 300}),
        ("Iris", 4, {"setosa": 50, "versicolor": 50, "virginica": 50}),
        ("Five points", 2, {"minus": 2, "plus": 3}),
        ("Ten points", 1, {"minus": 4, "plus": 6}),
        ("Two moons", 2, {"upper": 150, "lower": 150}),
    ],
)
def test_a_sample_opens_whole_and_trains(title, predictors, sizes):
    run = trained(title)
    cohort, dataset = run.cohort, run.cohort.dataset
    found = [(name, (dataset.labels == k).sum()) for k, name in enumerate(dataset.outcome.classes)]
    assert found == list(sizes.items())
    assert (len(dataset.predictors), cohort.suspects) == (predictors, ())
    assert "ignored" not in {one.role for one in cohort.roles.values()}
    assert cohort.table.notes == ()
    assert run.model_at(None).rounds[-1].train_error < 1 - max(sizes.values()) / len(dataset)


def test_the_books_horse_colic_gives_the_books_errors():
    run = trained("Horse colic, as in the book")
    rows = [number - 1 for number in (1, 10, 50, 100, 200, 500, 1000)]
    training = [round(299 * run.model.rounds[row].train_error) for row in rows]
    assert training == [85, 69, 56, 57, 50, 47, 42]
    assert (67 * run.test_errors[rows]).round().tolist() == [18, 16, 14, 15, 15, 17, 21]
    assert Assessment(run.training_at(10)).auc.value == pytest.approx(0.8586916148)
    assert Assessment(run.validation_at(10)).auc.value == pytest.approx(0.8069148936)


def test_five_points_give_the_books_rounds():
    run = trained("Five points")
    stumps = [(step.tree.feature, step.tree.threshold, step.tree.low < 0) for step in steps(run)]
    assert stumps == [(0, pytest.approx(1.3), True), (1, 1, True), (0, pytest.approx(0.9), True)]
    alphas = [0.6931471805599453, 0.9729550745276565, 0.8958797346140273]
    assert [step.alpha for step in steps(run)] == pytest.approx(alphas, abs=1e-12)
    assert [done.train_error for done in run.model.rounds] == pytest.approx([0.2, 0.2, 0])


def test_ten_points_give_the_books_rounds():
    found = steps(trained("Ten points"))
    assert [step.tree.threshold for step in found] == [2.5, 8.5, 5.5]
    assert [step.weighted_error for step in found] == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert [step.alpha for step in found] == pytest.approx([0.42364893, 0.64964149, 0.75203870])


def test_two_moons_give_the_known_errors():
    run = trained("Two moons")
    first = steps(run)[0]
    assert (first.tree.feature, round(first.tree.threshold, 6)) == (1, 0.304033)
    assert round(first.alpha, 6) == 0.804719
    errors = [round(300 * run.model.rounds[n - 1].train_error) for n in (1, 3, 50, 100)]
    assert errors == [50, 27, 12, 12]
    assert round(300 * trained("Two moons", learning_rate=0.5).model.rounds[99].train_error) == 15


def test_biliary_cirrhosis_gives_the_risk_within_five_years():
    run = trained("Biliary cirrhosis")
    dataset = run.cohort.dataset
    assert dataset.outcome.classes[1] == "died within 5 years"
    assert (len(dataset), dataset.labels.sum(), len(dataset.predictors)) == (418, 115, 17)
    assert Assessment(run.validation_at(None)).auc.low > 0.8


def test_german_credit_has_its_published_costs():
    operating = STUDIES["German credit"].operating
    assert operating.miss_cost / operating.false_alarm_cost == 5


def test_every_file_is_a_sample_with_its_credit():
    files = set(FOLDER.glob("*.csv"))
    paths = [(study.data.path, study.data.test_path) for study in STUDIES.values()]
    assert files == {Path(path) for pair in paths for path in pair if path}
    credits = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert all(file.name in credits for file in files)


def test_listing_the_samples_loads_no_reader():
    code = "import sys, engine.samples as s; s.samples(); sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=FOLDER.parent).returncode == 0
