"""Repeats and identifiers are found by the data alone, whatever the headings."""

import numpy as np
import polars as pl
import pytest

from engine.commands.cli import run_command
from engine.export.model import export_model
from engine.result import result_of
from engine.study import DataChoices, Method, Study
from engine.tables.cohort import open_cohort
from engine.tables.follow_up.offer import likely_timing
from engine.training.trainer import train_to_the_end

ALPHABETS = "bcdfghjkqvwxz", "бвгджзклмнпрст", "甲乙丙丁戊己庚辛壬癸", "βγδζθκλμξπ"
PATIENTS = 80
DISGUISES = ["copies", "one changes", "few traits", "jitter", "number", "name", "first row only"]


def words(rng, count, length=6):
    letters = list(ALPHABETS[rng.integers(len(ALPHABETS))])
    made = dict.fromkeys("".join(rng.choice(letters, length)) for _ in range(2 * count))
    return np.array(list(made)[:count])


def disguised(rng, disguise):
    """Pure noise, each patient several times: the columns, each row's patient, and the secrets."""
    who = np.arange(PATIENTS).repeat(rng.integers(3, 7, PATIENTS))
    if disguise != "first row only" and rng.random() < 0.5:
        who = rng.permutation(who)

    def measured(spread):
        return (rng.normal(50, 10, PATIENTS)[who] + rng.normal(0, spread, len(who))).round(1)

    traits = [rng.integers(20, 90, PATIENTS)[who], rng.choice(["f", "m"], PATIENTS)[who]]
    numbers = rng.choice(np.arange(1000, 10_000), PATIENTS, replace=False)[who]
    names, secrets = words(rng, PATIENTS, 9), []
    columns = {
        "copies": [measured(0) for _ in range(6)],
        "one changes": [*(measured(0) for _ in range(6)), measured(10)],
        "few traits": [*traits, measured(0).round(), measured(30), measured(30)],
        "jitter": [measured(0.7) for _ in range(9)],
    }.get(disguise, [*traits, *(measured(4) for _ in range(4))])
    if disguise == "number":
        columns.append(numbers)
    elif disguise in ("name", "first row only"):
        secrets += names.tolist()
        written = (np.diff(who, prepend=-1) != 0) | (disguise == "name")
        columns.append(np.where(written, names[who], ""))
    if rng.random() < 0.5:  # a number for each visit, which hides that rows are copies
        columns.append(rng.integers(10**9, 10**10, len(who)))
        secrets += columns[-1].astype(str).tolist()
    columns = [columns[at] for at in rng.permutation(len(columns))]
    return [*columns, (rng.random(PATIENTS) < 0.45)[who] * 1], who, secrets


@pytest.fixture
def cohort_of(tmp_path):
    def open_(rng, columns):
        headings = words(rng, len(columns)).tolist()
        pl.DataFrame(dict(zip(headings, columns, strict=True))).write_csv(tmp_path / "t.csv")
        return open_cohort(DataChoices(str(tmp_path / "t.csv"), outcome=headings[-1]))

    return open_


@pytest.mark.parametrize("disguise", DISGUISES)
def test_noise_scores_as_chance_does_and_no_patient_is_exported(cohort_of, tmp_path, disguise):
    aucs = []
    for seed in range(6):
        rng = np.random.default_rng([seed, DISGUISES.index(disguise)])
        columns, who, secrets = disguised(rng, disguise)
        cohort = cohort_of(rng, columns)
        run = train_to_the_end(cohort, Study(cohort.choices, Method(rounds=60, learning_rate=0.5)))
        result = result_of(run)
        aucs.append(result.assessment.table.auc)
        for folds in result.predictions.folds[0], *run.inner_folds:
            assert len(set(zip(who, folds, strict=True))) <= PATIENTS + 1
        model, report = tmp_path / "m.stumpwise", tmp_path / "r.html"
        export_model(result, model)
        shared = model.read_text(encoding="utf-8")
        if secrets and seed < 2 and disguise == "name":
            assert run_command(["report", str(model), "--out", str(report)]) == 0
            shared += report.read_text(encoding="utf-8")
        assert not [secret for secret in secrets if secret in shared]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.1)


def strangers(rng, rows):
    level, skipped = rng.normal(size=rows), rng.random(rows) < 0.7
    age = np.sort(rng.integers(0, 90, rows))
    return {
        "ticks": [rng.integers(2, size=rows) for _ in range(8)],
        "mostly blank": [
            np.where(skipped, "", rng.normal(50, 9, rows).round().astype(str)) for _ in range(8)
        ],
        "questionnaire": [
            (3 + level + rng.normal(0, 0.4, rows)).round().clip(1, 5) for _ in range(20)
        ],
        "sorted, with bands": [age // 10, age, 2020 - age, (age + 5 * level).round(1)],
        "sorted on a cause": [
            (np.sort(level) + rng.normal(0, 0.1, rows)).round(2) for _ in range(8)
        ],
        "score and band": [
            score := rng.integers(1, 31, rows),
            score > 20,
            score**2,
            level.round(2),
        ],
    }


@pytest.mark.parametrize("kind", strangers(np.random.default_rng(0), 1))
@pytest.mark.parametrize("rows", [100, 900])
def test_rows_that_agree_by_coincidence_are_different_patients(cohort_of, kind, rows):
    rng = np.random.default_rng(rows)
    columns = strangers(rng, rows)[kind]
    dataset = cohort_of(rng, [*columns, rng.integers(2, size=rows)]).dataset
    assert dataset.groups is None and len(dataset.predictors) == len(columns)


def followed(rng, rows, closing):
    event = rng.exponential(700, rows)
    return np.ceil(np.minimum(event, closing)), (event < closing) * 1


@pytest.mark.parametrize("design", ["staggered", "fixed", "fixed, with loss", "open-ended"])
def test_a_follow_up_time_is_known_by_its_shape(cohort_of, design):
    rng = np.random.default_rng(0)
    closing = {
        "staggered": rng.uniform(250, 1000, 300),
        "fixed": 365,
        "fixed, with loss": np.minimum(500, rng.exponential(3000, 300)),
        "open-ended": 400 + rng.exponential(300, 300),
    }[design]
    roles = cohort_of(rng, [rng.normal(size=300).round(2), *followed(rng, 300, closing)]).roles
    assert [(one.role, one.follow_up) for one in roles.values()][:2] == [
        ("predictor", False),
        ("ignored", True),
    ]


@pytest.mark.parametrize("study", ["whas500", "gbsg2", "flchain", "aids"])
def test_and_so_it_is_in_published_studies(cohort_of, study):
    table, outcome = getattr(pytest.importorskip("sksurv.datasets"), f"load_{study}")()
    event, time = (outcome[name].copy() for name in outcome.dtype.names)
    numbers = [values.to_numpy() for _, values in table.select_dtypes("number").items()]
    cohort = cohort_of(np.random.default_rng(0), [*numbers, time, event * 1])
    roles = [one.role for one in cohort.roles.values()]
    assert roles == [*["predictor"] * len(numbers), "ignored", "outcome"]
    groups = cohort.dataset.groups
    assert groups is None or groups.max() > 0.99 * len(groups)


def test_a_second_status_and_its_months_are_known_by_how_they_nest(cohort_of):
    rng = np.random.default_rng(0)
    months, died = followed(rng, 300, rng.exponential(900, 300))  # no sign in the time alone
    relapse = np.ceil(rng.exponential(900, 300))
    sister = [np.where(relapse < months, "ja", "nee"), np.minimum(relapse, months)]
    roles = cohort_of(rng, [rng.normal(size=300).round(2), months, *sister, died]).roles
    assert [one.role for one in roles.values()] == ["predictor", *["ignored"] * 3, "outcome"]


@pytest.mark.parametrize("kind", ["capped at 90", "skewed", "a percentile", "a probability"])
def test_a_measurement_that_is_low_in_the_ill_is_no_follow_up_time(cohort_of, kind):
    rng = np.random.default_rng(0)
    rank = rng.uniform(0, 100, 500)
    ill = (rng.random(500) < 1 / (1 + np.exp((rank - 35) / 14))) * 1
    values = {
        "capped at 90": rng.normal(80 - 40 * ill, 25).clip(3, 90).round(),
        "skewed": rng.gamma(5 - 3.8 * ill, 100).round(),
        "a percentile": rank.round(1),
        "a probability": rng.beta(3 - 2 * ill, 1.5 + ill).round(3),
    }[kind]
    assert len(cohort_of(rng, [values, rng.normal(size=500).round(2), ill]).dataset.predictors) == 2


@pytest.mark.parametrize(("rows", "share"), [(220, 0.35), (220, 0.8), (900, 0.5)])
def test_days_that_are_0_without_the_event_are_a_leak_and_nothing_else(opened, rows, share):
    rng = np.random.default_rng(0)
    event = rng.random(rows) < share
    cohort = opened(
        {
            "age": rng.integers(40, 90, rows),
            "albumin": rng.normal(38, 5, rows).round(1),
            "days in hospital": rng.integers(1, 12, rows) * event,
            "readmitted": np.where(event, "yes", "no"),
        }
    )
    days = cohort.roles["days in hospital"]
    assert (days.role, days.suspicion) == ("ignored", "By itself it gives the outcome away.")
    assert cohort.dataset.groups is None
    assert likely_timing(cohort) is None
