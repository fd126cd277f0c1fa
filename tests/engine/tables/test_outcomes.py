"""Proposing the outcome and its event, and rows whose outcome is none of the two classes."""

import numpy as np
import pytest

from engine.study import Mapped, Reading

AGES = [30 + n * 7 % 53 for n in range(60)]


def table(**columns):
    return {name: (cells.split("|") * 60)[:60] for name, cells in columns.items()}


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"性别": "1|2", "是否死亡": "0|1|1", "吸烟": "0|0|1"}, "是否死亡"),
        ({"糖尿病史": "0|1", "术后复发": "0|1|1", "性别": "男|女"}, "术后复发"),
        ({"临床结局": "0|1", "饮酒": "是|否|否"}, "临床结局"),
        ({"组别": "存活|死亡", "吸烟": "是|否|否"}, "组别"),
        ({"Status": "Dead|Alive", "Smoker": "yes|no|no"}, "Status"),
        ({"Status": "0|1", "Marital status": "single|wed|wed"}, "Status"),
        ({"histology": "benign|malignant", "menopause": "0|1|1"}, "histology"),
        ({"father": "dead|alive", "stroke": "0|1|1"}, "stroke"),
        ({"stroke": "0|1|1", "Geschlecht": "m|f"}, "stroke"),
        ({"a": "0|1", "Loan_Status": "Y|N|N"}, "Loan_Status"),
        ({"a": "0|1", "b": "1|2|3"}, "b"),
        ({"redcap_event_name": "first|second"}, None),
        ({"Ereignis": "baseline_arm_1|day_30_arm_1", "redcap_repeat_instance": "1|2"}, None),
    ],
)
def test_the_outcome_is_proposed_by_its_values_and_its_name(opened, columns, outcome):
    assert opened({"age": AGES} | table(**columns)).choices.outcome == outcome


@pytest.mark.parametrize(
    "values",
    [
        "Dead|Alive",
        "1:DECEASED|0:LIVING",
        "malignant|benign",
        "M|B",
        "Non-survivor|Survivor",
        "Died of disease|Alive with recurrence",
        "recurrence-events|no-recurrence-events",
        "Recurred|Disease free",
        "Unfavourable|Favourable",
        "abnormal|normal",
        "死亡|存活",
        "恶性|良性",
        "复发|未复发",
        "预后不良|预后良好",
    ],
)
def test_the_event_is_the_bad_value_however_common(opened, values):
    bad, good = values.split("|")
    for cells in f"{bad}|{bad}|{good}", f"{good}|{bad}|{good}":
        assert opened({"age": AGES} | table(outcome=cells)).choices.events == (bad,)


def with_rows(*rows, classes=("Dead", "Alive")):
    lines = [f"{age},{age % 11}.5,{'mf'[age % 2]},{classes[n % 2]}" for n, age in enumerate(AGES)]
    return "\n".join(["age,crp,sex,outcome", *lines[:30], *rows, *lines[30:], ""])


@pytest.mark.parametrize(
    ("row", "classes"),
    [
        ("3311,402.5,,30", ("Dead", "Alive")),
        ("years,mg/L,m or f,at discharge", ("Dead", "Alive")),
        ("55.18,5.4,,0.5", (1, 0)),
    ],
)
def test_a_stray_row_that_is_no_patient_is_left_out_by_number(opened, row, classes):
    cohort = opened(with_rows(row, classes=classes))
    assert np.bincount(cohort.dataset.labels).tolist() == [30, 30]
    assert any("a patient's: row 31." in note for note in cohort.notes)
    assert (
        opened(with_rows(row, classes=classes), events=cohort.choices.events).notes == cohort.notes
    )


MISTYPED = with_rows("61,2.5,m,Deid", "48,7.5,f,Deid")


@pytest.mark.parametrize("events", [(), ("Dead",)])
def test_a_mistyped_outcome_is_asked_about(opened, events):
    cohort = opened(MISTYPED, events=events)
    assert cohort.dataset is None
    assert '"Deid" in row 31, 32' in cohort.problem
    assert cohort.strays[0].like == "Dead"


@pytest.mark.parametrize(
    ("choices", "counts"),
    [
        ({"reading": Reading(mapped=(Mapped("outcome", "Deid", "Dead"),))}, [30, 32]),
        ({"reading": Reading(mapped=(Mapped("outcome", "Deid", ""),))}, [30, 30]),
        ({"reading": Reading(mapped=(Mapped("outcome", "Deid", "Deid"),))}, [30, 30, 2]),
        ({"events": ("Dead", "Deid")}, [30, 32]),
        ({"dropped_rows": (30, 31)}, [30, 30]),
    ],
)
def test_each_answer_is_taken(opened, choices, counts):
    assert np.bincount(opened(MISTYPED, **choices).dataset.labels).tolist() == counts


def test_a_third_class_and_an_unknown_outcome_are_no_strays(opened):
    assert len(opened(with_rows(*["61,2.5,m,Moved"] * 3)).dataset.outcome.classes) == 3
    assert len(opened(with_rows("61,2.5,m,unknown")).dataset) == 60
