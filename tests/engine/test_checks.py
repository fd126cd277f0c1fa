"""Each check is raised by the study that deserves it, and a sound study raises none."""

import numpy as np
import polars as pl
import pytest

from engine.checks import review
from engine.checks.of_validation import review_validation
from engine.export.model import export_model
from engine.model.file import read_model
from engine.result import result_of
from engine.samples import samples
from engine.study import PRESETS, ColumnChoice, DataChoices, Method, Operating, Study, Validation
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end
from tests.predictions import assessed, predictions_of, true_risks

ROWS = 400
RANDOM = np.random.default_rng(0)
A, B, C, NOISE = RANDOM.normal(size=(4, ROWS)).round(3)
Y = (A + B + RANDOM.logistic(size=ROWS) > 0.7).astype(int)
SOUND = {"a": A, "b": B, "c": C, "y": Y}
QUICK = Method(rounds=15, learning_rate=0.5)
RISKS, EVENTS = true_risks(600)


@pytest.fixture
def result(tmp_path):
    def trained(columns, method=QUICK, keep=(), scheme="holdout"):
        pl.DataFrame(columns).write_csv(tmp_path / "t.csv")
        kept = dict.fromkeys(keep, ColumnChoice(role="predictor"))
        data = DataChoices(str(tmp_path / "t.csv"), outcome="y", columns=kept)
        study = Study(data, method, Validation(scheme, share=0.4))
        return result_of(train_to_the_end(open_cohort(data), study))

    return trained


def warnings(checks):
    return {check.key: check for check in checks if check.level == "warning"}


def levels(predictions, **operating):
    checks = review_validation(*assessed(predictions, Operating(**operating)))
    return {check.key: check.level for check in checks}


def test_a_sound_study_gets_no_check(result):
    assert review(result(SOUND)) == []


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.title)
def test_no_sample_gets_a_warning(sample):
    run = train_to_the_end(open_cohort(sample.study.data), sample.study)
    assert not warnings(review(result_of(run)))


@pytest.mark.parametrize("twice", [False, True])
def test_a_predictor_that_explains_implausibly_much_is_named(result, twice):
    leak = (NOISE + 2.6 * Y).round(2)
    leaks = {"x": leak, "band": leak.round()} if twice else {"x": leak}
    assert warnings(review(result(SOUND | leaks)))["dominant"].columns == tuple(leaks)


def test_strength_that_several_predictors_share_is_honest(result):
    strong = {f"x{n}": (np.roll(NOISE, n) + 2.4 * Y).round(2) for n in range(4)}
    assert not warnings(review(result(SOUND | strong)))


def test_a_kept_suspect_is_named_also_by_the_saved_model(result, tmp_path):
    found = result(SOUND | {"discharge ward": NOISE > 0}, keep=["discharge ward"])
    export_model(found, tmp_path / "m.stumpwise")
    for each in found, result_of(read_model(tmp_path / "m.stumpwise")):
        assert warnings(review(each))["suspects"].columns == ("discharge ward",)


def test_too_few_events_for_the_predictors(result):
    wide = {f"g{n}": RANDOM.normal(size=ROWS).round(2) for n in range(60)}
    assert "for each predictor" in warnings(review(result(SOUND | wide)))["few_events"].text


def test_events_that_were_copied_beforehand(result):
    rows = np.concatenate([np.arange(ROWS), *[np.flatnonzero(Y)] * 2])
    found = warnings(review(result({name: values[rows] for name, values in SOUND.items()})))
    assert f"{Y.mean():.0%}"[:-1] + " % of the patients" in found["copied_class"].text


def test_early_stopping_that_never_stopped(result, monkeypatch):
    monkeypatch.setattr("engine.training.recipe.MOST_AUTOMATIC_ROUNDS", 60)
    assert "never_stopped" in warnings(review(result(SOUND, Method(learning_rate=0.02))))


@pytest.mark.parametrize(
    ("closing", "warned"), [(RANDOM.uniform(200, 900, ROWS), True), (365, False)]
)
def test_follow_up_that_differs_between_patients(result, closing, warned):
    times = np.where(Y, RANDOM.random(ROWS) * closing, closing).round()
    found = result(SOUND | {"q": times})
    assert found.run.cohort.roles["q"].follow_up
    assert ("follow_up" in warnings(review(found))) == warned


def test_choices_that_are_to_be_reported_are_notes(result):
    run = result(SOUND, PRESETS["textbook"], scheme="none").run
    found = {check.key: check.level for check in review(result_of(run, picked_round=3))}
    assert found == dict.fromkeys(["not_validated", "uncalibrated", "exploratory_round"], "note")


@pytest.mark.parametrize(
    ("predictions", "operating", "expected"),
    [
        (predictions_of(RISKS, EVENTS), {}, {}),
        (predictions_of(RISKS[:90], EVENTS[:90]), {}, {"few_validation_events": "note"}),
        (predictions_of(RISKS[:30], EVENTS[:30]), {}, {"few_validation_events": "warning"}),
        (
            predictions_of(np.full(600, EVENTS.mean()), EVENTS),
            {"miss_cost": 4},
            {"chance": "warning"},
        ),
        (predictions_of(1 - RISKS, EVENTS, calibrated=False), {}, {"wrong_way": "warning"}),
        (predictions_of(RISKS, EVENTS, held_out=False), {}, {"training_rows": "warning"}),
        (predictions_of(RISKS, EVENTS), {"miss_cost": 0.05}, {"no_events_found": "warning"}),
        (predictions_of(RISKS, EVENTS), {"source": "youden"}, {"exploratory_cutoff": "note"}),
        (
            predictions_of(np.where(RISKS > 0.5, 1, RISKS), EVENTS, calibrated=False),
            {"source": "specificity", "required": 1},
            {"exploratory_cutoff": "note", "unreachable": "warning"},
        ),
    ],
)
def test_the_validation_rows(predictions, operating, expected):
    assert levels(predictions, **operating) == expected


@pytest.mark.parametrize(("factor", "word"), [(2.5, "too high"), (0.4, "too low")])
def test_risks_that_are_off_are_mended_by_the_prevalence(factor, word):
    def scaled(risk):
        return factor * risk / (factor * risk + 1 - risk)

    trained_at = scaled(EVENTS.mean())
    rows = predictions_of(scaled(RISKS), EVENTS, base_rates=np.array([1 - trained_at, trained_at]))
    assert word in warnings(review_validation(*assessed(rows)))["miscalibrated"].text
    assert levels(rows, prevalence=EVENTS.mean()) == {}
