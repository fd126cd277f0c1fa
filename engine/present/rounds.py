"""A run round by round: its charts, and its table of errors.

The errors here are those of the plain vote, as the books count them: before calibration and costs,
and under cross-validation with every fold at the same round.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..evaluation.metrics import error
from ..language import tr
from ..model.model import Model
from ..result import Result
from ..training.run import Run
from .charts import Chart, Meaning, Series, Shape, Ticks
from .formats import count_text, percent_text
from .thinning import Curve, alpha_bars, thinned
from .ticks import round_ticks

LONG_RUN = 100  # rounds; past it, the first few would be lost on a linear axis
_MILESTONES = 1, 10, 50, 100, 500, 1_000, 5_000, 10_000, 50_000
_MOST_BARS = 60  # more are drawn as lines
_HEADROOM = 1.15


@dataclass(frozen=True)
class RoundAxis:
    last: int
    log: bool

    @classmethod
    def of(cls, last: int) -> "RoundAxis":
        return cls(last, last > LONG_RUN)

    def places(self, rounds: Floats) -> Floats:
        return np.log10(rounds) if self.log else rounds

    def place(self, number: float) -> float:
        return float(self.places(np.array([number]))[0])

    def round_at(self, place: float) -> int:
        number = 10 ** min(place, 9) if self.log else place
        return max(1, min(round(number), self.last))

    @property
    def ticks(self) -> Ticks:
        if self.log:
            leads = (1, 3) if self.last < 1_000 else (1,)
            rounds = [lead * 10**power for power in range(6) for lead in leads]
        else:
            rounds = [1, *map(round, round_ticks(self.last / 8, self.last, 4, whole=True))]
        return tuple((self.place(at), f"{at:,}") for at in sorted(set(rounds)) if at <= self.last)

    def series(self, key: str, meaning: Meaning, curve: Curve, name: str = "") -> Series:
        shape: Shape = "line" if len(curve.x) > 1 else "dots"
        return Series(key, shape, meaning, self.places(curve.x), curve.y, name)

    def chart(
        self, title: str, y_label: str, series: list[Series], y_range: tuple[float, float]
    ) -> Chart:
        x_range = (0, self.place(max(self.last, 2))) if self.log else (0.5, self.last + 0.5)
        x_label = tr("Round (log scale)") if self.log else tr("Round")
        return Chart(title, x_label, y_label, tuple(series), x_range, y_range, self.ticks)


class VoteError(NamedTuple):
    share: float
    rows: int | None  # that it is a share of; None if they are weighted, and so give no count

    @property
    def text(self) -> str:
        share = percent_text(self.share, 1)
        if self.rows is None:
            return share
        return f"{share} ({count_text(round(self.share * self.rows, 6))})"


def training_vote_error(model: Model, run: Run | None, number: int) -> VoteError:
    rows = len(run.training) if run and run.training.weights is None else None
    return VoteError(model.rounds[number - 1].train_error, rows)


def validation_error(run: Run, number: int) -> VoteError:
    """The run must have `test_errors`."""
    return VoteError(float(run.test_errors[number - 1]), _validation_rows(run))


def _validation_rows(run: Run) -> int | None:
    dataset = run.plan.validation_set
    return len(run.plan.validation) if dataset and dataset.weights is None else None


def validation_title(run: Run) -> str:
    """The books speak of the test error, where there is a test file."""
    tested = run.cohort.test is not None and run.study.validation.scheme == "auto"
    return tr("Test error") if tested else tr("Validation error")


def milestones(model: Model, run: Run | None) -> list[int]:
    """The rounds for a table of errors: every one of a short run, else the books' round numbers."""
    last = len(model.rounds)
    if last <= 10:
        return list(range(1, last + 1))
    best = run.auto_round if run and run.stop_reason else last
    return sorted({*(number for number in _MILESTONES if number < last), best, last})


def error_chart(
    model: Model, run: Run | None, axis: RoundAxis | None = None, whole_bound: bool = False
) -> Chart:
    """The errors set the height, and the bound is cut off above it unless it is wanted whole."""
    axis = axis or RoundAxis.of(len(model.rounds))
    training = percentages([done.train_error for done in model.rounds])
    series = [axis.series("training", "training", training, tr("Training error"))]
    if run and len(run.test_errors):
        held_out = percentages(run.test_errors)
        series.append(axis.series("validation", "model", held_out, validation_title(run)))
    top = _HEADROOM * max(1, *(one.y.max() for one in series))
    bound = percentages([done.bound for done in model.rounds if done.bound is not None])
    if len(bound.x):
        top = max(top, min(bound.y.max(), 100)) if whole_bound else top
        name = tr("Bound") if bound.y.min() < top else tr("Bound (above the plot)")
        series.insert(0, axis.series("bound", "reference", bound, name))
    series += _best_round(run, axis, top)
    return axis.chart(tr("Error by round"), tr("Error of the vote (%)"), series, (0, top))


def alpha_chart(model: Model, booster: int) -> Chart:
    """In a long run, a bar shows the largest alpha of a few rounds."""
    (middles, alphas), width = alpha_bars(model, booster)
    bars = Series("alphas", "whiskers", "training", middles, alphas, low=np.zeros(len(alphas)))
    if len(middles) <= _MOST_BARS:
        edges = np.append(middles - width / 2, middles[-1] + width / 2)
        bars = Series("alphas", "bars", "training", edges, alphas)
    y_range = 0, 1.05 * float(alphas.max()) or 1
    axis = RoundAxis(len(model.rounds), log=False)
    return axis.chart(tr("Stump weight (α)"), "α", [bars], y_range)


def stopping_chart(run: Run, axis: RoundAxis) -> Chart:
    losses = Curve(*np.array(sorted(run.inner_losses.items()), dtype=float).T)
    low, high = float(losses.y.min()), float(losses.y.max()) + 1e-3
    series = [axis.series("losses", "training", losses), *_best_round(run, axis, 2 * high)]
    return axis.chart(tr("Early stopping"), tr("Log-loss"), series, (low, high))


def percentages(shares: list[float] | Floats) -> Curve:
    rounds, kept = thinned(shares)
    return Curve(rounds, 100 * kept)


def _best_round(run: Run | None, axis: RoundAxis, top: float) -> list[Series]:
    if not (run and run.stop_reason and run.auto_round < len(run.model.rounds)):
        return []
    name = tr("Best round, {number:,}").format(number=run.auto_round)
    x = np.full(2, axis.place(run.auto_round))
    return [Series("best", "dashed", "reference", x, np.array([0, top]), name)]


def decision_gap_text(result: Result) -> str:
    """Why the vote's error is not the Decision page's; empty where they agree."""
    run, rows, point = result.run, result.assessment, result.point
    if not (run and rows and point and len(run.test_errors)) or result.external:
        return ""
    decided = VoteError(error(rows, point), _validation_rows(run))
    if abs(decided.share - validation_error(run, result.round).share) < 1e-9:
        return ""
    two, ends = len(result.classes) == 2, {fold.auto_round for fold in run.folds}
    reasons = (
        result.picked_round is None
        and ends - {result.round}
        and tr("each fold stops at its own round"),
        result.model.calibration and tr("risks are calibrated"),
        result.operating.prevalence and tr("your prevalence applies"),
        two
        and point.cutoff != 0.5
        and tr("the cut-off is {cutoff}").format(cutoff=percent_text(point.cutoff)),
    )
    why = tr(" and ").join(reason for reason in reasons if isinstance(reason, str))
    text = tr("Decision and Compare count {error}, as there {reasons}.")
    return text.format(error=decided.text, reasons=why or tr("the risks decide"))
