import random

import numpy as np
import pytest

from engine.errors import InputError
from engine.study import Combining, FollowUp, NewColumn

VISITS = """id,visit,crp,ward,died
7,2,30,B,no
7,1,10,A,
7,3,99,C,yes
7,4,500,C,no
3,1,,A,no
3,2,8,B,no
3,3,4,,
5,1,6,A,
5,2,7,A,unknown
"""


def test_predictors_come_from_the_first_visit_and_the_outcome_from_any(opened, shown):
    cohort = opened(VISITS, combining=Combining("id"), outcome="died")
    assert cohort.choices.combining.order == "visit"
    assert shown(cohort.table) == {
        "id": ["7", "3", "5"],
        "visit": ["1", "1", "1"],
        "crp": ["10", "", "6"],
        "ward": ["A", "A", "A"],
        "died": ["yes", "no", ""],
    }
    assert (cohort.table.visit_rows, len(cohort.dataset)) == (9, 2)
    assert [cohort.roles[name].role for name in ("id", "visit")] == ["ignored", "ignored"]


@pytest.mark.parametrize(
    ("how", "expected"),
    [("last", [30, 4, 7]), ("mean", [20, 6, 6.5]), ("lowest", [10, 4, 6]), ("highest", [30, 8, 7])],
)
def test_a_summary_uses_only_the_visits_before_the_event(opened, how, expected):
    derived = (NewColumn("twice", "crp * 2"),)
    combining = Combining("id", summaries={"crp": how})
    table = opened(VISITS, combining=combining, outcome="died", derived=derived).table
    assert table.column("crp").values.tolist() == expected
    assert table.column("twice").values.tolist() == [2 * value for value in expected]


def test_it_agrees_with_going_through_each_patient(opened):
    draw = random.Random(0)
    rows = [
        (patient, f"2020-01-{day:02}", draw.choice(["", *range(50)]), draw.choice(["", 0, 0, 1]))
        for patient in range(60)
        for day in draw.sample(range(1, 29), draw.randint(1, 5))
    ]
    draw.shuffle(rows)
    columns = dict(zip(("id", "day", "x", "y"), zip(*rows, strict=True), strict=True))
    combining = Combining("id", summaries={"top": "highest"})
    table = opened({**columns, "top": columns["x"]}, combining=combining, outcome="y").table
    for at, patient in enumerate(table.column("id").values):
        own = sorted((row for row in rows if row[0] == patient), key=lambda row: row[1])
        outcomes = [row[3] for row in own]
        before = own[: outcomes.index(1)] if 1 in outcomes else own
        expected = (
            own[0][2],
            max((row[2] for row in before if row[2] != ""), default=""),
            max((one for one in outcomes if one != ""), default=""),
        )
        assert [table.column(name).text(at) for name in ("x", "top", "y")] == [*map(str, expected)]


def test_named_visits_follow_the_file_and_not_the_alphabet(opened):
    text = "id,event,x,y\n" + "".join(
        f"{n},screening,{n},\n{n},day_7,90,\n{n},day_30,99,{n % 2}\n" for n in range(1, 9)
    )
    cohort = opened(text, combining=Combining("id", "event"), outcome="y")
    assert cohort.choices.combining.visits == ("screening", "day_7", "day_30")
    assert cohort.table.column("x").values.tolist() == list(range(1, 9))
    given = Combining("id", "event", visits=("DAY_7", "screening", "day_30"))
    assert set(opened(text, combining=given, outcome="y").table.column("x").values) == {90}
    with pytest.raises(InputError, match="each once"):
        opened(text, combining=Combining("id", "event", visits=("day_7",)), outcome="y")


def test_without_a_column_for_the_order_it_asks(opened):
    random = np.random.default_rng(0)
    columns = {
        "row": range(80),
        "id": np.arange(80) // 2,
        "x": random.normal(size=80).round(2),
        "sex": np.arange(80) // 2 % 2,
        "y": random.integers(2, size=80),
    }
    with pytest.raises(InputError, match="--file-order"):
        opened(columns, combining=Combining("id"), outcome="y")
    with pytest.raises(InputError, match="never differs"):
        opened(columns, combining=Combining("id", "sex"), outcome="y")
    with pytest.raises(InputError, match="no rows to combine"):
        opened(columns, combining=Combining("row"), outcome="y")
    table = opened(columns, combining=Combining("id", file_order=True), outcome="y").table
    assert table.column("x").values.tolist() == columns["x"][::2].tolist()


def test_a_visit_without_a_date_counts_only_for_the_outcome(opened, shown):
    text = "id,day,x,y\n1,,99,1\n1,2020-01-01,5,0\n2,2020-01-01,6,0\n2,2020-02-01,7,0\n3,,8,1\n"
    cohort = opened(text, combining=Combining("id", "day"), outcome="y")
    assert (shown(cohort.table)["x"], shown(cohort.table)["y"]) == (list("568"), list("101"))
    assert any("only for the outcome: 1" in note for note in cohort.notes)


def test_a_new_outcome_may_use_a_date_from_an_earlier_row(opened, shown):
    text = (
        "id,visit,enrolled,died_on,x\n1,1,2020-01-01,,5\n1,2,,2020-01-20,\n"
        "2,1,2020-01-01,,6\n2,2,,2020-05-20,\n3,1,2020-01-01,,7\n3,2,,,\n"
    )
    derived = (NewColumn("early", "firstknown(days(enrolled, died_on) <= 30, false)"),)
    cohort = opened(text, combining=Combining("id"), derived=derived, outcome="early")
    assert shown(cohort.table)["early"] == ["yes", "no", "no"]


def test_follow_up_runs_to_the_event_or_the_last_word_on_it(opened):
    text = "id,day,x,y\n" + "".join(
        f"{n},0,{n},0\n{n},{50 + n},0,{n % 2}\n{n},400,0,{'' if n % 4 == 0 else n % 2}\n"
        for n in range(1, 81)
    )
    cohort = opened(text, combining=Combining("id"), outcome="y", follow_up=FollowUp("day", 100))
    assert cohort.table.column("day").values[:4].tolist() == [51, 400, 53, 54]


def test_a_redcap_long_export_becomes_usable(opened, shared):
    text = (shared / "faults/redcap_long.csv").read_text()
    assert "--combine" in opened(text).problem
    dataset = opened(text, combining=Combining("record_id")).dataset
    assert (len(dataset), [one.name for one in dataset.predictors]) == (100, ["age", "crp"])
