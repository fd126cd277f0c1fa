import numpy as np
import pytest

from engine.study import ColumnChoice

ROWS = 200
RANDOM = np.random.default_rng(0)
Y = (RANDOM.random(ROWS) < 0.35).astype(int)
NOISE = RANDOM.normal(size=ROWS)
COUNT = np.arange(ROWS)
SHUFFLED = RANDOM.permutation(ROWS)


def suspected(cohort):
    return [name for name, role in cohort.roles.items() if role.suspicion]


@pytest.fixture
def role(opened):
    def role_of(name, cells, **choices):
        return opened({name: cells, "z": NOISE[::-1], "y": Y}, **choices).roles[name]

    return role_of


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("PatientID", SHUFFLED * 37, "identifier"),
        ("Pat. No.", SHUFFLED * 37, "identifier"),
        ("UR", SHUFFLED * 37, "identifier"),
        ("Acct #", SHUFFLED * 37, "identifier"),
        ("CSN", SHUFFLED * 37, "identifier"),
        ("N° IPP", SHUFFLED * 37, "identifier"),
        ("Lab No", SHUFFLED * 37, "identifier"),
        ("ref", [f"{n * 37:06}" for n in SHUFFLED], "leading zeros"),
        ("EMPI", 2_000_003 + SHUFFLED * 7919, "one length"),
        ("Admitted", 45000 + SHUFFLED, "date"),
        ("Aufnahmedatum", 45000 + SHUFFLED, "date"),
        ("baseline_complete", COUNT % 3, "REDCap"),
        ("Key", ["I = early", "II = late", *[""] * (ROWS - 2)], "text"),
        ("lfd", SHUFFLED + 1001, "identifier"),
        ("ref", 4_000_000_000 + SHUFFLED * 7919, "identifier"),
        ("ref", [f"AB-{n:04}" for n in SHUFFLED], "identifier"),
        ("Surname", [f"Mc{'abcdefghij'[n % 10]}{'xyz'[n % 3]}" for n in COUNT], "name"),
        ("comment", [f"seen again on day {n} after a fall" for n in SHUFFLED], "text"),
        ("seen", [f"2024-03-{n % 28 + 1:02}" for n in COUNT], "date"),
        ("visit_date", 20240301 + COUNT % 28, "date"),
        ("Date of scan", 45000 + SHUFFLED, "date"),
        ("unit", ["mg"] * ROWS, "constant"),
        ("spare", [""] * ROWS, "empty"),
        ("copy", np.where(Y, "dead", "alive"), "outcome away"),
        ("slips", np.where(COUNT % 100 == 0, 1 - Y, Y), "outcome away"),
        ("gaps", np.where(COUNT % 5 == 0, "", Y.astype(str)), "outcome away"),
        ("size", Y * 10 + NOISE, "outcome away"),
        ("blank", np.where(Y, "", NOISE.astype(str)), "outcome away"),
        ("cause", np.where(Y, "sepsis", ""), "outcome away"),
    ],
)
def test_starts_as_ignored_and_can_be_kept(role, name, cells, reason):
    found = role(name, cells)
    assert found.role == "ignored"
    assert reason in found.reason
    assert role(name, cells, columns={name: ColumnChoice(role="predictor")}).role == "predictor"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("marker", NOISE + 2.8 * Y),
        ("platelets", 150_000 + SHUFFLED * 1237),
        ("birth weight", np.sort(RANDOM.choice(np.arange(700, 5000), ROWS, replace=False))),
        ("age", np.sort(RANDOM.integers(20, 80, ROWS))),
        ("admission_type_id", COUNT % 6),
        ("drug name", [f"drug {'abcd'[n % 4]}" for n in COUNT]),
        ("number of visits", COUNT % 9),
        ("NO", SHUFFLED * 3 % 47),
        ("mobile", COUNT % 2),
        ("red cells", 3_000_000 + SHUFFLED * 10_000),
        ("admission cost", 30_000 + SHUFFLED * 37),
        ("treatment_complete", COUNT % 2),
        ("Expired CO2", SHUFFLED % 9),
        ("vaginal discharge", COUNT % 2),
        ("IOP OS", SHUFFLED % 9),
        ("time to antibiotics", SHUFFLED % 9),
        ("ticked", np.where(COUNT % 3, "", "x")),
        ("Time", SHUFFLED % 5 * 12),
        ("family history of death", COUNT % 2),
    ],
)
def test_an_honest_predictor_stays(role, name, cells):
    found = role(name, cells)
    assert (found.role, found.suspicion) == ("predictor", "")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("followUpDays", SHUFFLED % 90),
        ("time", SHUFFLED % 90 + 60 * (1 - Y)),
        ("ward", np.where(Y & (COUNT % 2), "morgue", np.where(COUNT % 3, "a", "b"))),
        ("score", np.where(Y & (COUNT % 2), "", NOISE.astype(str))),
    ],
)
def test_a_suspect_starts_left_out_and_is_named_when_kept(opened, name, cells):
    columns = {name: cells, "z": NOISE, "y": Y}
    cohort = opened(columns)
    assert (suspected(cohort), cohort.roles[name].role, cohort.suspects) == ([name], "ignored", ())
    kept = opened(columns, columns=dict.fromkeys([name, "z"], ColumnChoice(role="predictor")))
    assert kept.suspects == (name,)


def test_a_symptom_of_the_plainly_ill_is_no_suspect(opened):
    marker = NOISE + 2 * Y
    oedema = np.where(Y & (marker > 2), "yes", "no")
    assert not suspected(opened({"oedema": oedema, "marker": marker, "y": Y}))
    # A follow-up time sets the same rows apart, but proves nothing about when they were marked.
    assert suspected(opened({"ward": oedema, "futime": marker, "y": Y})) == ["ward", "futime"]


@pytest.mark.parametrize("wrong", range(8))
def test_a_measurement_is_ignored_up_to_the_stated_share_of_mistakes(role, wrong):
    flipped = np.isin(COUNT, np.flatnonzero(Y)[:wrong])
    found = role("size", np.where(flipped, 0, Y) * 10 + NOISE)
    assert (found.role == "ignored") == (wrong < 0.025 * ROWS)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("patient", SHUFFLED // 5),
        ("id", np.where(SHUFFLED < 5, "7b", (SHUFFLED // 5).astype(str))),
        ("who", [f"P{n // 5:03}" for n in SHUFFLED]),
        ("k", COUNT // 5 + 1),
    ],
)
def test_a_repeated_id_becomes_the_group(opened, name, cells):
    dataset = opened({name: cells, "z": NOISE, "y": Y}).dataset
    assert set(np.bincount(dataset.groups)) == {5}
    assert [column.name for column in dataset.predictors] == ["z"]


def test_a_tiny_example_keeps_everything(opened):
    ten = {"x": range(10), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}
    separable = {"x": range(6), "w": [1, 1, 1, 0, 0, 0], "y": [0, 0, 0, 1, 1, 1]}
    for columns in (ten, separable):
        assert len(opened(columns).dataset.predictors) == len(columns) - 1


def test_noise_is_not_taken_for_a_leak_when_events_are_few(opened):
    noise = {f"g{n}": RANDOM.normal(size=40).round(2) for n in range(1500)}
    assert len(opened({**noise, "y": [1, 1] + [0] * 38}).dataset.predictors) == 1500


@pytest.mark.parametrize(
    "name",
    [
        "hospital_expire_flag",
        "ICU days",
        "time to treatment failure",
        "Days from baseline to death",
    ],
)
def test_a_name_that_tells_of_afterwards_is_a_suspect(role, name):
    assert "follow-up" in role(name, SHUFFLED % 9).suspicion


def test_pt_is_a_patient_only_where_it_looks_like_one(opened):
    def pt(cells):
        return opened({"z": NOISE, "PT": cells, "y": Y}).roles["PT"].role

    assert (pt(11 + SHUFFLED % 20), pt(1001 + COUNT // 4)) == ("predictor", "group")
    assert opened({"PT": 11 + SHUFFLED % 20, "z": NOISE, "y": Y}).roles["PT"].role == "group"


@pytest.mark.parametrize(
    ("name", "proposed"),
    [("In-hospital mortality", True), ("Exitus", True), ("family history of death", False)],
)
def test_a_death_is_proposed_before_a_last_column_of_two_values(opened, name, proposed):
    cohort = opened({"z": NOISE, name: Y, "diabetes": COUNT % 2})
    assert cohort.choices.outcome == (name if proposed else "diabetes")


def test_an_unguarded_study_is_taken_as_stated(opened):
    columns = {"patient": COUNT // 4, "z": NOISE[COUNT // 4], "w": NOISE, "copy": Y, "y": Y}
    stated = dict.fromkeys(["z", "copy"], ColumnChoice(role="predictor"))
    cohort = opened(columns, outcome="y", columns=stated, guarded=False)
    assert [column.name for column in cohort.dataset.predictors] == ["z", "copy"]
    assert cohort.dataset.groups is None
