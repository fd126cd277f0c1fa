import math
from dataclasses import replace

import numpy as np
import pytest

from engine.boosting.rules import RULES
from engine.teaching import formulas, worked, worked_votes
from engine.teaching.round_state import RoundState
from engine.teaching.worked import work_through
from tests.tables import dataset_of, mixed_dataset


def lines_of(lesson, number, booster=0):
    return [
        line for stage in work_through(RoundState(lesson, number, booster)) for line in stage.lines
    ]


def by_calculator(numbers):
    for written, typed in {"×": "*", "−": "-", "½ ": "0.5 * "}.items():
        numbers = numbers.replace(written, typed)
    return eval(numbers, {"ln": math.log, "exp": math.exp})


def check_arithmetic(lesson, rounds, booster=0):
    """With all the digits printed, so that rounding can hide no wrong term."""
    with pytest.MonkeyPatch.context() as patch:
        for module in formulas, worked, worked_votes:
            patch.setattr(module, "worked_number", lambda value: repr(float(value)))
        lines = [line for number in rounds for line in lines_of(lesson, number, booster)]
    assert all(line.numbers for line in lines if line.name in ("v", "w′", "F"))
    for line in filter(lambda line: line.numbers, lines):
        assert by_calculator(line.numbers) == pytest.approx(line.value, abs=1e-7), line


def test_the_second_round_of_the_ten_points_reads_as_in_the_book(ten_points):
    assert [line.text for line in lines_of(ten_points, 2)] == [
        "ε = Σ w = 3 × 0.07143 = 0.2143",
        "α = ½ ln((1 − ε) / ε) = ½ ln((1 − 0.2143) / 0.2143) = 0.6496",
        "Z = (1 − ε) exp(−α) + ε exp(α) = (1 − 0.2143) × exp(−0.6496) + 0.2143 × exp(0.6496)"
        " = 0.8207",
        "bound = the bound before × Z = 0.9165 × 0.8207 = 0.7521",
        "w′ = w exp(−y v) / Z = 0.07143 × exp(−0.6496) / 0.8207 = 0.04545",
        "w′ = w exp(−y v) / Z = 0.07143 × exp(0.6496) / 0.8207 = 0.1667",
        "F = F before + v = −0.4236 + 0.6496 = 0.226",
    ]


def test_the_five_points(learn):
    rows = np.array([(1, 2.1), (2, 1.1), (1.3, 1), (1, 1), (2, 1)])
    lesson = learn(dataset_of(rows, [1, 1, 0, 0, 1]))
    assert RoundState(lesson, 1, 0).after == pytest.approx([0.5, 0.125, 0.125, 0.125, 0.125])
    assert lines_of(lesson, 3)[1].text.endswith("= 0.8959")
    check_arithmetic(lesson, [1, 2, 3])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("preset", "method"),
    [
        ("textbook", {}),
        ("textbook", {"learning_rate": 0.3, "depth": 2, "criterion": "gini"}),
        ("textbook", {"resample": True, "thresholds": "exact"}),
        ("recommended", {}),
    ],
)
def test_the_numbers_shown_lead_to_what_training_recorded(learn, rule, preset, method):
    dataset = replace(mixed_dataset(1), weights=np.random.default_rng(0).uniform(0.5, 3, 200))
    lesson = learn(dataset, preset, rule=rule, rounds=8, **method)
    check_arithmetic(lesson, range(1, len(lesson.model.rounds) + 1))


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_without_mistakes_and_many_classes(learn, rule):
    check_arithmetic(learn(dataset_of({"x": range(6)}, [0, 0, 0, 1, 1, 1]), rule=rule), [1])
    check_arithmetic(learn(mixed_dataset(2, classes=3), rule=rule, rounds=4), [1, 4], booster=2)


def test_the_default_method_too(learn):
    lesson = learn(mixed_dataset(5), "recommended")
    check_arithmetic(lesson, [1, 2, len(lesson.model.rounds)])


def test_sums_of_weights_that_training_never_used_are_left_out(learn):
    lesson = learn(mixed_dataset(3), rounds=3, rebalance="under")
    lines = lines_of(lesson, 2)
    assert "rebalanced" in lesson.caveat
    assert not any(line.numbers for line in lines)
    assert lines[0].value == lesson.model.rounds[1].steps[0].weighted_error
