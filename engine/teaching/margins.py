"""How firmly the vote is right about each training row, and the rows that it keeps missing."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..language import tr
from ..model.model import voted_classes
from ..model.scoring import Scorer
from ..present.thinning import Curve
from ..training.run import Run
from .lesson import Lesson

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
MOST_SUSPECTS = 200
MOST_ROWS = 5_000  # behind a curve
_LANDMARKS = 30
_CURVE_POINTS = 300


def margins(lesson: Lesson, number: int, scores: Floats, labels: Ints) -> Floats:
    """From -1, every rule wrong, to 1, every rule right. `scores` is [booster, row].

    Among many classes it is the lead of a row's own class over its strongest rival.
    """
    full = lesson.full_vote(number).max()
    if len(scores) == 1:
        return np.asarray(scores[0] * (2 * labels - 1) / full)
    is_own = labels == np.arange(len(scores))[:, None]
    lead = scores[labels, np.arange(len(labels))] - np.where(is_own, -np.inf, scores).max(axis=0)
    return np.asarray(lead / (2 * full))


def landmarks(rounds: int) -> Ints:
    """The rounds at which a run is looked at: closest together early, where most changes."""
    if rounds <= _LANDMARKS:
        return np.arange(1, rounds + 1)
    return np.unique(np.geomspace(1, rounds, _LANDMARKS).round().astype(np.intp))


class MarginCurves:
    """The margins of a bounded sample of the training rows."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._sample = lesson.training.take(lesson.sample(MOST_ROWS))
        self._scorer = Scorer(lesson.model, self._sample.predictors)

    def at(self, number: int) -> Floats:
        return margins(self._lesson, number, self._scorer.scores(number), self._sample.labels)

    def distribution(self, number: int) -> Curve:
        """A staircase: the share of the rows whose margin is at most x."""
        ordered = np.sort(self.at(number))
        ranks = np.unique(np.linspace(0, len(ordered), _CURVE_POINTS + 1).round().astype(int))
        corners = np.concatenate([[-1], ordered[ranks[1:] - 1].repeat(2), [1]])
        return Curve(corners, (ranks / len(ordered)).repeat(2))

    def by_round(self) -> list[Curve]:
        """One curve for each of the QUANTILES."""
        rounds = landmarks(len(self._lesson.model.rounds))
        table = [np.quantile(self.at(number), QUANTILES) for number in rounds.tolist()]
        return [Curve(rounds.astype(float), values) for values in np.transpose(table)]


@dataclass(frozen=True, eq=False)
class Suspects:
    count: int
    rows: Ints  # the worst of them, as positions among the training rows, the lowest margin first
    missed: Floats  # the share of the rounds so far after which each was missed
    margins: Floats


def suspects(lesson: Lesson, number: int) -> Suspects:
    """The rows that were missed after more than half of the rounds so far.

    Beyond a few dozen rounds, each landmark stands for the rounds since the one before it.
    """
    rounds, missed_then = lesson.kept(_missed_at_landmarks)
    earlier = int(rounds.searchsorted(number))
    spans = np.diff([0, *rounds[:earlier], number])
    scores = lesson.scorer.scores(number)
    times = _missed(lesson, number, scores) * np.int32(spans[-1])
    for span, missed in zip(spans[:-1].astype(np.int32), missed_then, strict=False):
        times += missed * span
    rows = np.flatnonzero(2 * times > number)
    found = margins(lesson, number, scores[:, rows], lesson.training.labels[rows])
    worst = np.argsort(found.round(9), kind="stable")[:MOST_SUSPECTS]
    return Suspects(len(rows), rows[worst], times[rows[worst]] / number, found[worst])


def _missed_at_landmarks(lesson: Lesson) -> tuple[Ints, list[Bools]]:
    rounds = landmarks(len(lesson.model.rounds))
    return rounds, [_missed(lesson, at, lesson.scorer.scores(at)) for at in rounds.tolist()]


def _missed(lesson: Lesson, number: int, scores: Floats) -> Bools:
    """The vote is wrong, and the row's own class is less likely for it than for an average row.

    The vote alone would make suspects of nearly all the cases of a rare outcome.
    """
    labels, model = lesson.training.labels, lesson.model.at(number)
    missed: Bools = voted_classes(scores) != labels
    rows = np.flatnonzero(missed)
    own_risks = model.risks_from(scores[:, rows])[np.arange(len(rows)), labels[rows]]
    missed[rows] = own_risks < np.take(model.base_rates, labels[rows])
    return missed


def untrained_text(count: int, run: Run | None) -> str:
    """What leaving suspect rows out of training means for the metrics."""
    text = tr("Suspect rows left out of training: {count:,}.").format(count=count)
    if run is None or run.plan.validation_set is None:
        return text
    if run.plan.folds:
        meaning = tr(
            "Only the kept model leaves them out. They were picked with every outcome in view, so "
            "the folds still learn from them, and the metrics are those without this step. A "
            "hold-out or a test file would show what it changes."
        )
    else:
        meaning = tr(
            "The validation rows are as they were. The metrics are fair only if those rows were "
            "already held out when the suspects were picked."
        )
    return f"{text} {meaning}"
