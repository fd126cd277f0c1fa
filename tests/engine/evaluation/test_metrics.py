"""Named metrics, those of folds, subgroups and classes, and the words that go with them."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from engine.evaluation.assessment import Assessment
from engine.evaluation.breakdown import class_parts, fold_parts, subgroup_columns, subgroup_parts
from engine.evaluation.logistic import expit
from engine.evaluation.metrics import headline, json_metrics
from engine.present.formats import percent_text
from engine.present.metrics import all_named
from engine.present.sentences import sentence
from engine.study import Operating
from engine.tables.dataset import Outcome
from engine.tables.table import Column
from tests.predictions import assessed, predictions_of, scored_rows, true_risks

EQUAL_COSTS = Operating()


def named(predictions, operating=EQUAL_COSTS):
    found = all_named(headline(*assessed(predictions, operating)), operating, "event")
    return {each.key: each for each in found}


def as_json(predictions, operating):
    return json_metrics(*assessed(predictions, operating))


@settings(max_examples=15)
@given(scored_rows(), st.booleans())
def test_metrics_agree_with_scikit_learn_and_lie_in_their_intervals(rows, refitted):
    risks, events = rows
    predictions, called = predictions_of(risks, events, refitted=refitted), risks >= 0.5
    expected = {
        "auc": metrics.roc_auc_score(events, risks),
        "log_loss": metrics.log_loss(events, risks),
        "f1": metrics.f1_score(events, called),
        "error": 1 - metrics.accuracy_score(events, called),
    }
    bare, found = as_json(predictions, EQUAL_COSTS), named(predictions)
    assert {key: bare[key] for key in expected} == pytest.approx(expected)
    expected["brier"] = metrics.brier_score_loss(events, risks)
    assert {key: found[key].value for key in expected} == pytest.approx(expected)
    assert all(f.interval[0] <= f.value <= f.interval[1] for f in found.values() if f.interval)
    json.dumps(bare, allow_nan=False)


def test_likelihood_ratios_and_predictive_values_at_another_prevalence():
    risks, events = true_risks(400)
    found = named(predictions_of(risks, events), Operating(prevalence=0.1, source="youden", beta=2))
    sensitivity, specificity = found["sensitivity"].value, found["specificity"].value
    odds = 0.1 / 0.9 * sensitivity / (1 - specificity)
    assert found["ppv_at_prevalence"].value == pytest.approx(odds / (1 + odds))
    assert found["ppv_at_prevalence"].name.endswith(percent_text(0.1))
    assert found["lr_negative"].value == pytest.approx((1 - sensitivity) / specificity)
    assert all(metric.interval and metric.explanation for metric in found.values())
    assert "f_beta" in found


def test_ten_of_ten_found_is_no_certainty():
    events = np.arange(50) < 10
    found = named(predictions_of(0.1 + 0.8 * events, events))
    assert found["sensitivity"].interval == pytest.approx((0.7225, 1), abs=1e-4)
    assert found["f1"].interval[0] < 0.95
    assert found["lr_negative"].interval[1] > 0.05
    assert found["calibration_slope"].value is None


def test_nobody_called():
    predictions = predictions_of(np.full(100, 0.1), np.arange(100) < 10)
    found, bare = named(predictions), as_json(predictions, EQUAL_COSTS)
    assert [bare[cell] for cell in ("tp", "fp", "fn", "tn")] == [0, 0, 10, 90]
    assert (found["sensitivity"].value, found["accuracy"].value) == (0, 0.9)
    assert found["ppv"].text == "undefined"


@pytest.mark.parametrize("rows", [1, 30])
@pytest.mark.parametrize("label", [0, 1])
def test_one_class_leaves_undefined_what_needs_two(label, rows):
    predictions = predictions_of(np.linspace(0.2, 0.9, rows), np.full(rows, label), refitted=True)
    found, bare = (
        named(predictions, Operating(prevalence=0.3, source="youden")),
        as_json(predictions, EQUAL_COSTS),
    )
    assert found["auc"].value is bare["auc"] is bare["auc_ci"] is found["cost_area"].value is None
    assert found["brier"].value > 0


def test_calibration_slope_and_intercept():
    risks, events = true_risks(5000)
    logits = np.log(risks / (1 - risks))
    honest, bold = (
        named(predictions_of(risks, events)),
        named(predictions_of(expit(2 * logits), events)),
    )
    peer = LogisticRegression(C=np.inf, tol=1e-10).fit(logits[:, None], events).coef_.item()
    assert honest["calibration_slope"].value == pytest.approx(peer, rel=1e-5)
    assert bold["calibration_slope"].interval[0] < 0.5 < bold["calibration_slope"].interval[1] < 0.6
    shift = named(predictions_of(expit(logits + 6), events))["calibration_intercept"]
    assert expit(logits + 6 + shift.value).mean() == pytest.approx(events.mean())
    assert shift.interval[0] < -6 < shift.interval[1]


@settings(max_examples=8)
@given(st.integers(3, 6), st.integers(0, 1000))
def test_many_classes_agree_with_scikit_learn(classes, seed):
    generator = np.random.default_rng(seed)
    labels = generator.permutation(np.arange(40) % classes)
    risks = generator.dirichlet(np.ones(classes), 40)
    predictions, operating = (
        predictions_of(risks, labels, classes=tuple("abcdef"[:classes])),
        Operating(focus=2),
    )
    bare, found = as_json(predictions, operating), named(predictions, operating)

    def peer(average):
        return metrics.precision_recall_fscore_support(
            labels, risks.argmax(axis=1), average=average, zero_division=np.nan
        )[:3]

    for average in "macro", "micro":
        assert tuple(bare[average].values()) == pytest.approx(peer(average))
        assert found[f"{average}_f1"].value == pytest.approx(peer(average)[2])
    assert bare["log_loss"] == pytest.approx(metrics.log_loss(labels, risks))
    assert found["class_auc"].value == pytest.approx(
        metrics.roc_auc_score(labels == 2, risks[:, 2])
    )
    parts = class_parts(*assessed(predictions, operating))[:classes]
    assert [part.metrics["recall"].value for part in parts] == pytest.approx(list(peer(None)[1]))


def test_folds_with_their_macro_and_micro_averages():
    risks, events = true_risks(200)
    *folds, macro, micro = fold_parts(
        *assessed(predictions_of(risks, events, refitted=True), Operating(4))
    )
    each = [metrics.precision_score(events[at::5], risks[at::5] >= 0.2) for at in range(5)]
    assert [fold.metrics["precision"].value for fold in folds] == pytest.approx(each)
    assert macro.metrics["precision"].value == pytest.approx(np.mean(each))
    assert micro.metrics["f1"].value == pytest.approx(metrics.f1_score(events, risks >= 0.2))


def test_subgroups_share_one_cutoff_and_account_for_every_row():
    risks, events = true_risks(200)
    wards = np.where(np.arange(200) < 10, np.nan, np.arange(200) % 2)
    wards[np.flatnonzero(~events)[-5:]] = 2
    columns = Column("ward", "category", wards, ("a", "b", "well")), Column("age", "number", risks)
    assessment = Assessment(predictions_of(risks, events, columns=columns))
    operating = Operating(source="youden")
    parts = subgroup_parts(assessment, assessment.point(operating), "ward")
    assert subgroup_columns(assessment.predictions) == ["ward"]
    assert [part.name for part in parts] == ["a", "b", "well", "(missing)"]
    assert sum(part.rows for part in parts) == 200
    called = risks >= assessment.point(operating).cutoff
    assert parts[1].metrics["sensitivity"].value == called[events & (wards == 1)].mean()
    assert parts[2].metrics["auc"].value is None


@pytest.mark.parametrize(
    ("prevalence", "expected"),
    [
        (None, "Of 100 like these, 50 are “died”: this cut-off finds 40 and misses 10, and raises"),
        (0.01, "Of 1,000 like these, 10 are “died”: this cut-off finds 8 and misses 2, and raises"),
    ],
)
def test_the_sentence_counts_enough_cases_to_show_the_events(prevalence, expected):
    assessment = Assessment(predictions_of([1, 1, 1, 1, 0] + [0] * 5, [1] * 5 + [0] * 5))
    assert sentence(assessment, assessment.point(Operating(prevalence=prevalence))).startswith(
        expected
    )


@pytest.mark.parametrize(
    ("miss_cost", "ending"), [(9, "everyone."), (1, "other 50."), (0.1, "no one.")]
)
def test_the_sentence_says_when_the_model_has_no_say(miss_cost, ending):
    assessment = Assessment(predictions_of([0.7, 0.6, 0.3, 0.4], [1, 1, 0, 0]))
    assert sentence(assessment, assessment.point(Operating(miss_cost))).endswith(ending)


def test_a_bare_class_is_named_with_its_column():
    outcome = Outcome("CHD", ("0", "Yes", "died"), ())
    assert [outcome.title(label) for label in range(3)] == ["CHD = 0", "CHD = Yes", "died"]


def test_a_percentage_is_never_rounded_to_none_or_all():
    texts = [percent_text(share, 1).split()[0] for share in (0, 0.00002, 0.2, 0.99996, 1)]
    assert texts == ["0.0", "0.002", "20.0", "99.996", "100.0"]
