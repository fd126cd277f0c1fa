import dataclasses

import pytest
from msgspec.structs import replace

from engine.errors import InputError
from engine.methods import METHODS, listed_numbers, switched
from engine.present.methods import adjustments, method_title
from engine.present.run_names import run_names
from engine.study import PRESETS, Method, Validation
from tests.tables import mixed_dataset, run_on


@pytest.mark.parametrize(
    "text", ["1 0.5 0.1", "1, 0.5, 0.1", "1,0.5,.1", "1; 0,5; 0,1", "1, 0,5, 0,1,", "1 1 0,5 0,1"]
)
def test_a_list_is_read_as_people_type_it(text):
    assert listed_numbers(text, 0.01, 2) == [1, 0.5, 0.1]


@pytest.mark.parametrize(
    "text", ["", "1,000", "10,50", "2.5", "0", "nan", "1 2 3 4 5 6 7 8 9 10 11"]
)
def test_a_doubtful_list_of_rounds_is_refused(text):
    with pytest.raises(InputError):
        listed_numbers(text, 1, 100_000, whole=True)


def test_a_method_says_how_it_was_adjusted():
    assert [method_title(method) for method in METHODS.values()] == [
        "AdaBoost (textbook)",
        "Gentle AdaBoost",
        "Real AdaBoost",
        "LogitBoost (recommended)",
        "Gradient boosting",
    ]
    textbook = PRESETS["textbook"]
    assert method_title(replace(textbook, rounds=9)) == "AdaBoost (textbook)"
    assert method_title(replace(textbook, rule="real")) == "Real AdaBoost: textbook settings"
    assert method_title(Method(depth=2, rebalance="smote")) == "LogitBoost: depth 2, SMOTE"
    directed = Method(increasing=("age",), decreasing=("sodium",))
    assert method_title(directed) == "LogitBoost: set directions"


def test_steering_outlasts_a_change_of_method():
    method = switched(Method(depth=3, increasing=("age",)), "discrete")
    assert method == replace(PRESETS["textbook"], increasing=("age",))
    assert list(adjustments(method)) == ["increasing"]


def test_runs_are_named_by_what_sets_them_apart():
    dataset = mixed_dataset(0, 60)

    def run(dataset=dataset, seed=0, **fields):
        method = replace(PRESETS["textbook"], rounds=2, **fields)
        return run_on(dataset, method=method, validation=Validation("none"), seed=seed)

    plain = run()
    assert run_names([plain, run(rule="real")]) == ["AdaBoost", "Real AdaBoost"]
    assert run_names([plain, run(depth=2)]) == ["AdaBoost", "AdaBoost, depth 2"]
    assert run_names([plain, run(seed=1)]) == ["AdaBoost, seed 0", "AdaBoost, seed 1"]
    assert run_names([plain, plain]) == ["AdaBoost", "AdaBoost (2)"]
    fewer = run(dataclasses.replace(dataset, predictors=dataset.predictors[1:]))
    assert run_names([plain, fewer])[1] == f"AdaBoost, without {dataset.predictors[0].name}"
