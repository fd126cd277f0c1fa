import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.explain.card import Card
from engine.explain.card_bands import roundest
from engine.explain.card_fit import MOST_CUTS
from engine.explain.card_validation import make_card
from engine.model.scoring import risks
from engine.present.card import risk_rows
from engine.study import PRESETS, Method, Operating, Validation
from tests.explained import run_on
from tests.tables import column_of, dataset_of, mixed_dataset

UNJUDGED = Validation("none")


def covers(text, cell):
    """Reads a band as a person with the printed card would."""
    if isinstance(cell, str):
        return cell in text.split("; ")
    numbers = [float(number) for number in re.findall(r"-?[\d.]+(?:e[-+]\d+)?", text)]
    if "to under" in text:
        return numbers[0] <= cell < numbers[1]
    if text.startswith("under"):
        return cell < numbers[0]
    if text.endswith("or more"):
        return cell >= numbers[0]
    return text == "any value" or numbers[0] <= cell <= numbers[-1]


def by_hand(item, column, row):
    *bands, unknown = item.bands
    if np.isnan(column.values[row]):
        return unknown.points
    cell = column.text(row) if column.has_levels else column.values[row]
    found = [band for band in bands if covers(band.text, cell)]
    (band,) = found or [band for band in bands if covers(band.text, "any other")]
    return band.points


@given(
    seed=st.integers(0, 50),
    size=st.integers(1, 6),
    classes=st.sampled_from([2, 3]),
    method=st.sampled_from(
        [PRESETS["textbook"], Method(rounds=30), Method(rule="gradient", rounds=10, depth=3)]
    ),
)
def test_the_printed_card_gives_the_totals_that_are_judged(seed, size, classes, method):
    dataset = mixed_dataset(seed, rows=120, classes=classes)
    card = make_card(run_on(dataset, method, validation=UNJUDGED), None, 2, size)
    columns = {column.name: column for column in dataset.predictors}
    totals = [
        sum(by_hand(item, columns[item.feature.name], row) for item in card.items)
        for row in range(len(dataset))
    ]
    assert card.totals(dataset.predictors).tolist() == totals
    assert 1 <= len(card.items) <= size
    assert card.slope > 0
    for item in card.items:
        points = [band.points for band in item.bands]
        assert min(points) == 0 < max(points) <= 10
        assert len(points) <= MOST_CUTS + 2


@given(st.floats(-1e12, 1e12), st.floats(1e-9, 1e9))
def test_a_round_number_lies_in_its_window(low, width):
    high = max(low + width, np.nextafter(low, np.inf))
    assert low < roundest(low, high) <= high


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(47, 53, 50), (0, 1, 1), (1.13, 1.27, 1.2), (-0.4, 0.3, 0), (131, 137, 135), (-27, -18, -20)],
)
def test_round_numbers(low, high, expected):
    assert roundest(low, high) == expected


def test_a_value_on_a_cut_belongs_to_the_band_that_names_it():
    age = np.tile(np.arange(30, 71), 10)
    method = Method(rounds=5, thresholds="exact")
    card = make_card(run_on(dataset_of({"age": age}, age >= 50), method), None, 1, 8)
    assert [band.text for band in card.items[0].bands] == ["under 50", "50 or more", "unknown"]
    below, on = card.totals([column_of("age", [49.999, 50])])
    assert below == 0 < on


def test_a_rare_level_is_never_printed_and_a_new_one_counts_as_unknown():
    wards = np.array(["east", "west"] * 50, dtype=object)
    labels = (wards == "east") ^ (np.arange(100) % 7 == 0)
    card = make_card(run_on(dataset_of({"ward": wards}, labels), validation=UNJUDGED), None, 1, 8)
    assert card.totals([column_of("ward", ["north"])]) == card.items[0].bands[-1].points
    wards[0] = "Mrs Quillon's room"
    card = make_card(run_on(dataset_of({"ward": wards}, labels), validation=UNJUDGED), None, 1, 8)
    printed = " ".join(band.text for band in card.items[0].bands)
    assert "Quillon" not in printed and "any other" in printed


def test_the_card_keeps_the_models_mean_risk():
    dataset = mixed_dataset(3, rows=400)
    run = run_on(dataset, Method(), validation=UNJUDGED)
    card = make_card(run, None, 1, 3)
    full = risks(run.model_at(None), dataset.predictors)[:, 1]
    assert card.risks(card.totals(dataset.predictors)).mean() == pytest.approx(
        full.mean(), abs=1e-4
    )


def test_the_risk_table_covers_every_total_and_follows_the_operating_point():
    card = make_card(run_on(mixed_dataset(4), validation=UNJUDGED), None, 1, 8)
    rows = risk_rows(card, Operating(), 0.2)
    totals = [total for row in rows for total in range(row.low, row.high + 1)]
    assert totals == list(range(card.highest_total + 1))
    called = [row.called for row in rows for _ in range(row.low, row.high + 1)]
    assert called == (card.risks(np.array(totals)) >= 0.2).tolist()
    even = Card("died", (), 0, 0, base_rate=0.5)
    assert risk_rows(even, Operating(prevalence=0.2), 0.5)[0].risk == "20 %"
    assert risk_rows(even, Operating(prevalence=0.003), 0.5)[0].risk == "0.3 %"


def test_a_sharp_step_and_a_rare_flag_both_reach_the_card():
    rng = np.random.default_rng(0)
    sodium, flag = rng.integers(110, 171, 5000), rng.random(5000) < 0.012
    labels = rng.random(5000) < np.where((sodium >= 137) | flag, 0.8, 0.05)
    dataset = dataset_of({"sodium": sodium, "flag": flag}, labels)
    run = run_on(dataset, Method(rounds=80, thresholds="exact"), validation=UNJUDGED)
    bands = {item.feature.name: item.bands for item in make_card(run, None, 1, 8).items}
    assert [band.text for band in bands["sodium"]] == ["under 137", "137 or more", "unknown"]
    assert [band.text for band in bands["flag"]] == ["no (0)", "yes (1)", "unknown"]


def test_a_risk_just_under_the_cut_off_is_not_rounded_up_to_it():
    (row,) = risk_rows(Card("died", (), 0, -0.012, base_rate=0.5), Operating(), 0.5)
    assert (row.risk, row.called) == ("49.7 %", False)
