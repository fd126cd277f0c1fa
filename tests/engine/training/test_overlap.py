"""Rows that trained a model never count as its validation."""

import json

import numpy as np
import polars as pl
import pytest

from engine.checks import review
from engine.errors import InputError
from engine.export.model import export_model
from engine.model.applying.batch import read_cases
from engine.model.applying.external import validate_on
from engine.model.file import read_model
from engine.result import result_of
from engine.study import PRESETS, DataChoices, Method, Reading, Study
from engine.tables.cohort import open_cohort
from engine.training.overlap import without_training_rows
from engine.training.trainer import train_to_the_end

QUICK = Method(rounds=5)


def measured(seed, rows=150):
    rng = np.random.default_rng(seed)
    columns = {name: rng.normal(50, 10, rows).round(1) for name in "abcde"}
    return pl.DataFrame(columns | {"y": (columns["a"] + rng.normal(0, 10, rows) > 50) * 1})


def ticks(seed, rows=200):
    rng = np.random.default_rng(seed)
    cough, fever, rash = rng.integers(2, size=(3, rows))
    ill = (cough + rng.normal(size=rows) > 0.5) * 1
    return pl.DataFrame({"cough": cough, "fever": fever, "rash": rash, "y": ill})


@pytest.fixture
def trained(tmp_path):
    def run(table, test=None, method=QUICK):
        table.write_csv(tmp_path / "own.csv")
        if test is not None:
            test.write_csv(tmp_path / "test.csv")
        test_path = None if test is None else str(tmp_path / "test.csv")
        study = Study(DataChoices(str(tmp_path / "own.csv"), test_path=test_path), method)
        return train_to_the_end(open_cohort(study.data), study)

    return run


def validated(source, table, path):
    table.write_csv(path)
    cases = read_cases(path, Reading(), source.model)
    return without_training_rows(validate_on(cases, source.model), cases.source, source)


def overlap_checks(source, predictions):
    checks = review(result_of(source, external=predictions))
    return [(c.key, c.level) for c in checks if c.key in ("overlap", "left_out", "training_rows")]


@pytest.mark.parametrize("repeated", [1, 3, 60])
def test_a_test_files_copies_are_left_out(trained, repeated):
    own = measured(0)
    run = trained(own, pl.concat([measured(1, 80), own.sample(repeated, seed=0)]))
    assert run.validation_at(None).rows.tolist() == list(range(80))
    assert [c.text for c in review(result_of(run)) if c.key == "left_out"] == [
        f"Rows that repeat a training row: {repeated}. They are left out of validation."
    ]


def test_many_copies_are_found_where_no_single_one_is_a_surprise(trained):
    own, other = (measured(seed).select("a", pl.col("b").round(), "y") for seed in (0, 1))
    assert len(trained(own, other).validation_at(None).rows) == 150
    rows = trained(own, pl.concat([other, own.sample(50, seed=0)])).validation_at(None).rows
    assert rows.max() < 150 and len(rows) >= 145


def test_a_test_file_of_nothing_but_copies_is_refused(trained):
    with pytest.raises(InputError, match="Every row"):
        trained(measured(0), measured(0).reverse())


def test_matches_by_coincidence_stay(trained):
    run = trained(ticks(0), ticks(1))
    assert (len(run.validation_at(None).rows), run.cohort.notes) == (200, ())


def test_textbook_keeps_the_books_two_repeated_rows_and_says_so(shared):
    own, test = (str(shared / "book" / f"horseColic{name}2.txt") for name in ("Training", "Test"))
    study = Study(DataChoices(own, test_path=test), PRESETS["textbook"])
    run = train_to_the_end(open_cohort(study.data), study)
    assert len(run.validation_at(None).rows) == 67
    (check,) = (c for c in review(result_of(run)) if c.key == "overlap")
    assert check.level == "note" and "training row: 2." in check.text


@pytest.mark.parametrize("table", [measured, ticks])
def test_of_an_appended_file_only_the_new_patients_count(trained, tmp_path, table):
    own = table(0)
    run = trained(own)
    found = validated(run, pl.concat([own, table(1, 70)]), tmp_path / "own.csv")
    assert found.rows.tolist() == list(range(len(own), len(own) + 70))
    assert overlap_checks(run, found) == [("left_out", "note")]


def test_a_patients_later_visit_is_left_out_too(trained, tmp_path):
    def with_ids(table, first):
        return table.insert_column(0, pl.Series("ref", 8_000_011 + 37 * (first + np.arange(150))))

    run = trained(with_ids(measured(0), 0))
    assert len(validated(run, with_ids(measured(1), 100), tmp_path / "later.csv").rows) == 100


def test_files_that_each_count_from_one_share_no_patient(trained):
    own, other = (measured(seed).with_row_index("id", 1) for seed in (0, 1))
    assert len(trained(own, other).validation_at(None).rows) == 150


def test_the_training_file_itself_is_not_held_out(trained, tmp_path):
    run = trained(measured(0))
    found = validated(run, measured(0), tmp_path / "copy.csv")
    assert overlap_checks(run, found) == [("training_rows", "warning")]


@pytest.mark.parametrize(
    ("table", "name", "expected"),
    [
        (measured(0), "copy.csv", ("training_rows", "warning")),
        (pl.concat([measured(0), measured(1)]), "own.csv", ("overlap", "warning")),
        (measured(1), "other.csv", ("overlap", "note")),
    ],
)
def test_a_bare_model_says_what_it_can_tell(trained, tmp_path, table, name, expected):
    export_model(result_of(trained(measured(0))), tmp_path / "m.stumpwise")
    saved = read_model(tmp_path / "m.stumpwise")
    assert overlap_checks(saved, validated(saved, table, tmp_path / name)) == [expected]


def test_a_model_file_does_not_grow_with_the_rows(trained, tmp_path):
    def longest_list(node):
        inner = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        return max([len(node) if isinstance(node, list) else 0, *map(longest_list, inner)])

    export_model(result_of(trained(measured(0))), tmp_path / "m.stumpwise")
    assert longest_list(json.loads((tmp_path / "m.stumpwise").read_text())) < 20
