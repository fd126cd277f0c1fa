from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.evaluation.assessment import shift_risks
from engine.evaluation.logistic import expit
from engine.explain.case import explain_case, make_case
from engine.explain.shift import find_shifts
from engine.model.applying.flags import MOST_LISTED, row_flags
from engine.model.model import Feature
from engine.model.scoring import risks
from engine.study import Method, Operating, Study
from engine.training.fit import Fit
from tests.tables import column_of, mixed_dataset


@cache
def fitted(classes=2, depth=1, rule="gentle"):
    dataset = mixed_dataset(0, rows=400, classes=classes)
    fit = Fit(dataset, Study(method=Method(rule=rule, depth=depth, rounds=30)))
    list(fit.rounds())
    return fit.model(), dataset


def verdict_of(shape=(), **typed):
    model, _ = fitted(*shape)
    return explain_case(model, make_case(model.features, typed), Operating(), 0.5, 10)


@given(
    shape=st.sampled_from([(2, 1, "gentle"), (2, 3, "discrete"), (3, 1, "real"), (3, 2, "gentle")]),
    row=st.integers(0, 399),
    prevalence=st.none() | st.floats(0.001, 0.999),
    cutoff=st.floats(0, 1),
    most_bars=st.integers(1, 6),
)
def test_the_bars_add_up_to_the_risk_and_the_call_follows_it(
    shape, row, prevalence, cutoff, most_bars
):
    (model, dataset), operating = fitted(*shape), Operating(prevalence=prevalence)
    case = make_case(model.features, {}, (dataset.table, row))
    explanation = explain_case(model, case, operating, cutoff, most_bars)
    expected = shift_risks(risks(model, dataset.predictors), np.array(model.base_rates), operating)
    assert model.calibration
    assert explanation.risks == pytest.approx(expected[row], abs=1e-14)
    assert expit(explanation.log_odds) == pytest.approx(
        explanation.risks[explanation.explained], abs=1e-8
    )
    assert sum(bar.kind == "predictor" for bar in explanation.bars) <= most_bars
    assert explanation.called == (
        explanation.risks[1] >= cutoff if shape[0] == 2 else expected[row].argmax()
    )


def test_a_decimal_comma_is_understood_and_a_word_is_refused():
    assert verdict_of(age="1,5").log_odds == verdict_of(age=" 1.5").log_odds
    assert verdict_of(age="1,5").log_odds > verdict_of(age="-1,5").log_odds
    with pytest.raises(InputError, match='"age" needs a number'):
        verdict_of(age="old")


def test_what_training_never_met_adds_nothing_and_is_flagged():
    explanation = verdict_of(age=None, marker=None, visits="99", ward="Z", sex="F")
    assert {"age", "ward"}.isdisjoint(bar.name for bar in explanation.bars)
    assert explanation.flags.keys() == {"age", "visits", "ward"}  # marker had blanks in training
    assert "blank" in explanation.flags["age"]
    assert "outside the training range, 0 to" in explanation.flags["visits"]
    assert explanation.flags["ward"] == "a new category"


def test_not_entered_adds_the_average_and_not_measured_is_a_files_blank():
    model, dataset = fitted()
    rest = {"age": "0.5", "visits": "2", "ward": "A", "sex": "f"}
    filled = [
        column_of(name, [value] * 400) for name, value in (rest | {"age": 0.5, "visits": 2}).items()
    ]
    everyones = risks(model, [*filled, dataset.table.column("marker")])[:, 1]
    blank = risks(model, [*filled, column_of("marker", [np.nan] * 400)])[0, 1]
    untouched, not_measured = verdict_of(**rest), verdict_of(**rest, marker=None)
    average = np.log(everyones / (1 - everyones)).mean()
    assert untouched.log_odds == pytest.approx(average, abs=0.02)
    assert untouched.span == pytest.approx((everyones.min(), everyones.max()))
    assert list(untouched.spans) == ["marker"] and not untouched.flags
    assert not_measured.risks[1] == pytest.approx(blank) != untouched.risks[1]
    assert not_measured.span == pytest.approx((blank, blank)) and not not_measured.spans


@given(
    shape=st.sampled_from([(2, 1, "gentle"), (2, 3, "discrete"), (3, 1, "real"), (3, 2, "gentle")]),
    row=st.integers(0, 399),
    waiting=st.sets(st.sampled_from(["age", "marker", "visits", "ward", "sex"])),
)
def test_the_span_holds_the_risk_that_the_full_case_gets(shape, row, waiting):
    model, dataset = fitted(*shape)
    case = make_case(model.features, dict.fromkeys(waiting, ""), (dataset.table, row))
    found = explain_case(model, case, Operating(), 0.5, 10)
    low, high = found.span
    for risk in risks(model, dataset.predictors)[row], found.risks:
        assert low - 1e-9 <= risk[found.explained] <= high + 1e-9
    assert expit(found.log_odds) == pytest.approx(found.risks[found.explained], abs=1e-8)


def test_a_rows_flags_are_listed_up_to_a_limit():
    features = [Feature(f"x{n}", "number", low=0, high=1) for n in range(MOST_LISTED + 3)]
    columns = [column_of(one.name, [0, 2, 1 + (one.name == "x4")]) for one in features]
    clean, wild, one = row_flags(features, columns)
    assert (clean, one) == (None, "x4: outside the training range, 0 to 1")
    assert wild.count("outside") == MOST_LISTED and wild.endswith("; 3 more")


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("with_rows", [True, False])
def test_only_the_shifted_predictors_are_marked(depth, with_rows):
    model, dataset = fitted(depth=depth)
    training = dataset.predictors if with_rows else len(dataset)
    age, marker, visits, ward, sex = alike = mixed_dataset(7, rows=500).predictors
    assert not any(shift.notable for shift in find_shifts(model, alike, training))
    older = column_of("age", age.values + 0.8)
    sex = column_of("sex", ["f", "m", ""] * 166 + ["f", "m"])
    shifts = find_shifts(model, [older, marker, visits, ward, sex], training)
    assert {shift.feature.name for shift in shifts if shift.notable} == {"age", "sex"}
    assert next(s.gap for s in shifts if s.feature.name == "age") == pytest.approx(0.31, abs=0.08)
