import xml.etree.ElementTree as ET
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.boosting.binning import MISSING, digitize
from engine.explain.contributions import MOST_ROWS, Booster, Contributions
from engine.explain.effects import Effects
from engine.export.figures import figure_bytes
from engine.model.features import encode
from engine.model.scoring import Scorer, risks
from engine.present.effect_chart import effect_chart
from engine.present.effects import code_text, effect_notes, effect_sentence, effects_obstacle
from engine.present.formats import factor_text
from engine.study import PRESETS, Method, Validation
from tests.explained import run_on
from tests.tables import column_of, dataset_of, mixed_dataset

UNJUDGED = Validation("none")
METHODS = [PRESETS["textbook"], Method(), *(Method(rule=r, rounds=25) for r in ("real", "logit"))]


def summed(effects, dataset):
    total = np.zeros(len(dataset))
    for feature in effects.importances:
        effect = effects.of(feature)
        values = encode(effect.feature, dataset.predictors[feature])
        total += effect.log_odds[digitize(values, effect.edges)]
    return total


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.rule)
@pytest.mark.parametrize("with_data", [True, False])
def test_effects_multiply_up_to_every_rows_odds(method, with_data):
    dataset = mixed_dataset(0)
    model = run_on(dataset, method, validation=UNJUDGED).model_at(17)
    risk = risks(model, dataset.predictors)[:, 1]
    log_odds = np.log(risk / (1 - risk))
    effects = Effects(model, 1, dataset if with_data else None)
    np.testing.assert_allclose(summed(effects, dataset), log_odds - log_odds.mean(), atol=1e-9)


def test_each_of_many_classes_has_its_own_boosters_effects():
    dataset = mixed_dataset(1, classes=3)
    model = run_on(dataset, validation=UNJUDGED).model
    for focus, scores in enumerate(Scorer(model, dataset.predictors).scores()):
        expected = (scores - scores.mean()) * model.line()[0][focus]
        np.testing.assert_allclose(
            summed(Effects(model, focus, dataset), dataset), expected, atol=1e-9
        )


def test_the_strong_predictor_ranks_first_and_is_told_in_words():
    rng = np.random.default_rng(0)
    noise, smoker = rng.normal(size=600), rng.choice(["no", "yes"], 600)
    labels = rng.random(600) < np.where(smoker == "yes", 0.75, 0.25)
    dataset = dataset_of({"noise": noise, "smoker": smoker}, labels)
    model = run_on(dataset, Method(), validation=UNJUDGED).model_at(None)
    for effects in Effects(model, 1, dataset), Effects(model, 1, None):
        assert next(iter(effects.importances)) == 1
    effect = Effects(model, 1, dataset).of(1)
    assert [code_text(effect, code) for code in effect.codes] == ["no", "yes", "missing"]
    assert np.exp(effect.log_odds[2] - effect.log_odds[1]) == pytest.approx(9, rel=0.4)
    assert effect.shares[2] == pytest.approx(np.mean(smoker == "yes"))
    assert f"({factor_text(effect.log_odds[2])}) when smoker is yes" in effect_sentence(
        effects, effect
    )


def test_deeper_trees_show_the_mean_of_exact_contributions_and_say_so():
    dataset = mixed_dataset(2)
    model = run_on(dataset, Method(rounds=20, depth=3), validation=UNJUDGED).model
    effects = Effects(model, 1, dataset)
    scores = Scorer(model, dataset.predictors).scores()[0] * model.line()[0]
    np.testing.assert_allclose(sum(effects.rows.parts.values()), scores - scores.mean(), atol=1e-9)
    missing = np.isnan(dataset.predictors[1].values)
    assert effects.of(1).log_odds[MISSING] == pytest.approx(effects.rows.parts[1][missing].mean())
    assert "needs stumps" in effect_notes(effects)
    alone = Effects(model, 1, None)
    assert "deeper than a stump" in effects_obstacle(alone)
    assert alone.importances.keys() == effects.importances.keys()


def test_a_large_table_is_sampled_without_losing_its_rare_events():
    rng = np.random.default_rng(0)
    values = rng.normal(size=4 * MOST_ROWS)
    dataset = dataset_of({"x": values}, values > 3)
    model = run_on(dataset, Method(rounds=3), validation=UNJUDGED).model
    rows = Contributions(Booster.of(model, 1), dataset)
    assert len(rows.shares) == MOST_ROWS
    assert np.count_nonzero(rows.values(0) > 3) == dataset.labels.sum()
    assert rows.shares @ (rows.values(0) > 3) == pytest.approx(dataset.labels.mean())


@given(
    scale=st.sampled_from([1e-9, 0.01, 1, 1e4, 1e18]),
    distinct=st.sampled_from([1, 2, 5, 60]),
    kind=st.sampled_from(["number", "category", "date"]),
    depth=st.sampled_from([1, 2]),
    thresholds=st.sampled_from(["grid", "exact"]),
)
def test_any_column_gives_a_chart_that_shows_every_step(scale, distinct, kind, depth, thresholds):
    rng = np.random.default_rng(distinct)
    steps = rng.integers(distinct, size=150)
    missing = rng.random(150) < 0.2
    column = column_of("x", np.where(missing, np.nan, (steps - 1) * scale))
    if kind == "category":
        column = column_of("x", np.where(missing, "", steps.astype(str)))
    elif kind == "date":
        column = replace(column_of("x", np.where(missing, np.nan, 19_000.0 + steps)), kind="date")
    dataset = dataset_of([column], missing | (steps % 3 == 1))
    method = Method(rule="discrete", rounds=6, depth=depth, thresholds=thresholds, calibrate=False)
    model = run_on(dataset, method, validation=UNJUDGED).model
    for effects in Effects(model, 1, dataset), Effects(model, 1, None):
        if effects_obstacle(effects):
            continue
        chart = effect_chart(effects.of(0), "1")
        for series in chart.series:
            assert chart.x_range[0] <= series.x.min() <= series.x.max() <= chart.x_range[1]
            assert (np.diff(series.x) >= 0).all()
            assert chart.y_range[0] <= series.y.min() <= series.y.max() <= chart.y_range[1]
        assert chart.code_at(chart.missing_at) == MISSING
        assert any(series.key == "spread" for series in chart.series) == bool(effects.rows)
        assert "missing" in "".join(ET.fromstring(figure_bytes(chart, "svg").decode()).itertext())
