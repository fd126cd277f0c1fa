"""Checks of the predictors, the patients and the training."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Ints
from ..language import tr
from ..model.file import Check
from ..present.formats import percent_text
from ..tables.dataset import Dataset
from ..tables.guards.roles import TINY, with_role
from ..tables.table import listed
from ..tables.values import name_words
from ..teaching.margins import untrained_text
from ..training.run import Run

_DOMINANT_AUC, _DOMINANT_LEAD = 0.9, 4  # alone, and so many times nearer to 1 than the next best
_STILL_IMPROVING = 0.01  # of the log-loss, over the last third of the rounds
_COPIED = 1.5  # times as many rows for each patient as another class has


def review_study(run: Run) -> Iterator[Check]:
    if suspects := run.cohort.suspects:
        text = tr(
            "Perhaps known only after the outcome, yet in the model: {names}. If so, the metrics "
            "are too good: leave them out and train again."
        )
        yield Check("suspects", "warning", text.format(names=_labels(run, suspects, 30)), suspects)
    yield from _dominant_predictor(run)
    yield from _events_per_predictor(run)
    yield from _of_follow_up(run)
    yield from _copied_class(run.training)
    yield from _never_stopped(run)
    if untrained := len(run.study.data.untrained_rows):
        yield Check("untrained_rows", "note", untrained_text(untrained, run))


def _of_follow_up(run: Run) -> Iterator[Check]:
    roles = run.cohort.roles
    times = [name for name, role in roles.items() if role.follow_up and _differs(run, name)]
    if times and run.model.outcome.follow_up is None:
        text = tr(
            "Follow-up seems to differ between patients ({names}), so one who was lost early "
            "counts as free of the event. Predict the risk within a time instead (on the command "
            "line, --time and --horizon)."
        )
        yield Check("follow_up", "warning", text.format(names=_labels(run, times, 3)))
    if short := tuple(name for name in with_role(roles, "predictor") if roles[name].stops_short):
        text = tr(
            "Follow-up stops short of the horizon for some values of {names}, which gives them a "
            "false effect. Leave them out or choose a shorter horizon, and train again."
        )
        yield Check("stops_short", "warning", text.format(names=_labels(run, short, 30)), short)


def _labels(run: Run, names: Sequence[str], most: int) -> str:
    labels = {column.name: column.label for column in run.cohort.table.columns}
    return listed([labels[name] for name in names], most)


def _differs(run: Run, time: str) -> bool:
    """Whether some who stayed free of the event left before others had it."""
    if {"stay", "los"} & set(name_words(time)):  # it ends with the stay, and so does the outcome
        return False
    training = run.training
    values = training.table.column(time).values[training.rows]
    known = ~np.isnan(values)
    classes = [values[known & (training.labels == at)] for at in np.unique(training.labels[known])]
    if len(classes) < 2:
        return False
    *cut_short, followed = sorted(classes, key=lambda times: float(np.median(times)))
    reached = min(max(map(np.max, cut_short)), 0.8 * np.median(followed))
    return bool(np.mean(followed < reached) >= 0.02)


def _dominant_predictor(run: Run) -> Iterator[Check]:
    """Honest strength, as in a biopsy's measurements, is shared among several predictors."""
    roles, suspects = run.cohort.roles, run.cohort.suspects
    names = (one.name for one in run.model.features if one.name not in suspects)
    alone = {name: roles[name].auc or 0.5 for name in names if name in roles}
    ranked = sorted(alone, key=alone.__getitem__, reverse=True)
    # A leak may come twice, as a value and as its band.
    strong = tuple(name for name in ranked if alone[name] >= _DOMINANT_AUC)
    if not 0 < len(strong) <= min(2, len(ranked) / 2):
        return
    best, rest = alone[strong[0]], alone[ranked[len(strong)]]
    if 1 - rest >= _DOMINANT_LEAD * (1 - alone[strong[-1]]):
        text = tr(
            "Suspiciously strong: {names}, with an AUC of {best:.2f} alone, where no other "
            "predictor passes {rest:.2f}. What is recorded after the outcome, or defines it, must "
            "be left out."
        )
        text = text.format(names=_labels(run, strong, 8), best=best, rest=rest)
        yield Check("dominant", "warning", text, strong)


def _patients_by_class(training: Dataset) -> Ints:
    patients = np.arange(len(training)) if training.groups is None else training.groups
    counted = training.weights > 0 if training.weights is not None else np.True_
    classes = range(len(training.outcome.classes))
    return np.array([len(np.unique(patients[(training.labels == at) & counted])) for at in classes])


def _events_per_predictor(run: Run) -> Iterator[Check]:
    training, predictors = run.training, len(run.model.features)
    counts = _patients_by_class(training)
    events = int(counts.min())
    # Shrinkage and early stopping bear far fewer events a predictor than a regression's ten.
    if events < min(5 * predictors, 50 + 2 * predictors):
        text = tr(
            "Only {events:,} training cases are “{name}”, or {each:.2g} for each predictor, so the "
            "model is unstable. Use fewer predictors, chosen without the outcome, or more patients."
        )
        name = training.outcome.title(int(counts.argmin()))
        text = text.format(events=events, name=name, each=events / predictors)
        example = len(training) < TINY and run.plan.scheme == "none"  # it claims no metric
        yield Check("few_events", "note" if example else "warning", text)


def _copied_class(training: Dataset) -> Iterator[Check]:
    """Keeping copies together mends the AUC, but the risks still follow the rows."""
    if training.groups is None or training.group is not None or training.weights is not None:
        return
    patients = _patients_by_class(training)
    rows = np.bincount(training.labels, minlength=len(patients))
    each = rows / patients.clip(1)
    most = int(each.argmax())
    if patients.all() and each[most] >= _COPIED * each.min() and each.min() < 1.1:
        text = tr(
            "Cases of “{name}” seem to have been copied: they are {rows} of the rows, but "
            "{patients} of the patients, so their risks are too high. Train on the table as it "
            "was before, or enter the true prevalence."
        ).format(
            name=training.outcome.title(most),
            rows=percent_text(rows[most] / rows.sum(), 0),
            patients=percent_text(patients[most] / patients.sum(), 0),
        )
        yield Check("copied_class", "warning", text)


def _never_stopped(run: Run) -> Iterator[Check]:
    losses, rounds = run.inner_losses, len(run.model.rounds)
    if not losses or run.stop_reason != "rounds":
        return
    earlier = min((loss for at, loss in losses.items() if 3 * at <= 2 * rounds), default=np.inf)
    improving = min(losses.values()) < (1 - _STILL_IMPROVING) * earlier
    text = (
        tr(
            "Early stopping never stopped: the model was still improving at round {rounds:,}, the "
            "limit. Raise the learning rate and train again."
        )
        if improving
        else tr("Training reached its limit of {rounds:,} rounds, with little left to gain.")
    )
    yield Check("never_stopped", "warning" if improving else "note", text.format(rounds=rounds))
