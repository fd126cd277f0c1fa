"""Simulated cohorts with follow-up, whose true outcomes at the horizon are known."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.study import DataChoices, FollowUp
from engine.tables.follow_up.outcome import weighted_for_loss
from engine.tables.follow_up.times import FollowUpTimes
from tests.tables import dataset_of

HORIZON = 3.0
SCENARIOS = ("random", "dependent", "competing", "staggered", "mixed")


class Simulated(NamedTuple):
    predictors: dict
    times: np.ndarray
    status: np.ndarray  # "alive", "relapsed" or "died", which competes
    truth: np.ndarray  # who would have been seen to relapse by the horizon, had no one been lost


def simulate(scenario, rows, seed):
    """Age and a marker drive the event. The scenario decides what ends follow-up.

    "dependent" loses the old sooner, and "mixed" adds a closing date to that. In "staggered"
    follow-up ends on one date, and the year of enrolment, which has no effect, is a column.
    """
    rng = np.random.default_rng([seed, sum(scenario.encode())])
    age, marker, noise = rng.normal(size=(3, rows))
    predictors = {"age": 62 + 10 * age, "marker": np.exp(marker / 2), "noise": noise}
    event = rng.exponential(size=rows) / (0.12 * np.exp(0.8 * age + 0.5 * marker))
    other = np.full(rows, np.inf)
    if scenario == "competing":
        other = rng.exponential(size=rows) / (0.1 * np.exp(0.5 * age))
    on_age = 0.8 if scenario in ("dependent", "mixed") else 0
    rate = 0.03 if scenario == "staggered" else 0.15
    loss = rng.exponential(size=rows) / (rate * np.exp(on_age * age))
    if scenario in ("staggered", "mixed"):
        entry = rng.uniform(0, 7, rows)
        loss = np.minimum(loss, 7 - entry)
        predictors["year"] = 2015 + np.floor(entry)
    ends = np.stack([loss, event, other])
    status = np.array(["alive", "relapsed", "died"])[ends.argmin(axis=0)]
    return Simulated(predictors, ends.min(axis=0), status, event <= np.minimum(other, HORIZON))


def write_cohort(path, cohort):
    columns = cohort.predictors | {"years": cohort.times}
    cells = [[f"{value:.6g}" for value in values] for values in columns.values()]
    lines = map(",".join, [(*columns, "status"), *zip(*cells, cohort.status, strict=True)])
    path.write_text("\n".join(lines) + "\n")
    return path


def choices_for(cohort, path):
    """Write the cohort, and ask for the risk of a relapse by the horizon."""
    follow_up = FollowUp("years", HORIZON, competing=("died",) if "died" in cohort.status else ())
    path = str(write_cohort(path, cohort))
    return DataChoices(path, outcome="status", events=("relapsed",), follow_up=follow_up)


def followed_dataset(columns, times, endings, horizon):
    """`endings` are 0 for censored, 1 for the event and 2 for a competing one."""
    follow_up = FollowUpTimes(horizon, np.asarray(times, float), np.asarray(endings, int))
    return weighted_for_loss(replace(dataset_of(columns, follow_up.events), follow_up=follow_up))
