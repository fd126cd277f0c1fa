"""How long each patient was followed, and the weights that make up for those who were lost."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import InputError
from ...language import tr

CENSORED, EVENT, COMPETING = range(3)

_MOST_STRATA = 40
_LEAST_IN_STRATUM = 30


@dataclass(frozen=True, eq=False)
class FollowUpTimes:
    """Every array has one entry a row.

    An event on the day of the horizon is within it. Follow-up that ends on that day reached it.
    """

    horizon: float
    times: Floats
    endings: Ints  # CENSORED, EVENT or COMPETING
    sampling_weights: Floats | None = None
    # Where loss depends on predictors: which, and a number that rises with the chance of loss.
    loss_predictors: tuple[str, ...] = ()
    loss_scores: Floats | None = None

    def __len__(self) -> int:
        return len(self.times)

    def take(self, rows: Ints) -> "FollowUpTimes":
        return replace(
            self,
            times=self.times[rows],
            endings=self.endings[rows],
            sampling_weights=None if self.sampling_weights is None else self.sampling_weights[rows],
            loss_scores=None if self.loss_scores is None else self.loss_scores[rows],
        )

    @property
    def events(self) -> Bools:
        return np.asarray((self.endings == EVENT) & (self.times <= self.horizon))

    @property
    def competing(self) -> Bools:
        return np.asarray((self.endings == COMPETING) & (self.times <= self.horizon))

    @property
    def lost(self) -> Bools:
        return np.asarray((self.endings == CENSORED) & (self.times < self.horizon))

    @property
    def reached(self) -> Bools:
        """Followed to the horizon with no event of either kind."""
        return ~(self.events | self.competing | self.lost)

    @property
    def sizes(self) -> Floats:
        """What each row would weigh if no one were lost."""
        return np.ones(len(self)) if self.sampling_weights is None else self.sampling_weights

    def at_risk(self, times: Floats) -> Ints:
        """For each of these times, how many rows were followed at least that long."""
        return len(self) - np.searchsorted(np.sort(self.times), times)

    @cached_property
    def retention(self) -> float:
        """The chance of staying in follow-up until the horizon, by reverse Kaplan-Meier."""
        return self._retention()[1]

    def _retention(self) -> tuple[Floats, float]:
        """[row]: the chance of not being lost before its own time; and before the horizon."""
        steps, step = np.unique(np.minimum(self.times, self.horizon), return_inverse=True)
        lost = np.bincount(step, self.sizes * self.lost, len(steps))
        leaving = np.bincount(step, self.sizes, len(steps))
        # At a tie the events come first, so they are not among those who could be lost.
        staying = np.append(np.cumsum(leaving[::-1])[-2::-1], 0)
        kept = np.divide(staying, staying + lost, out=np.ones(len(steps)), where=lost > 0)
        after = np.cumprod(kept)
        return np.append(1.0, after[:-1])[step], float(after[-1])

    @cached_property
    def _inverse_retention(self) -> Floats:
        weights = np.zeros(len(self))
        for rows in self._strata():
            part = self.take(rows)
            known = ~part.lost & (part.sizes > 0)
            weights[rows[known]] = part.sizes[known] / part._retention()[0][known]
        return weights

    def weights(self) -> Floats | None:
        """[row]: the inverse probability of censoring, estimated from these rows alone.

        A lost patient weighs nothing. Their weight passes to those who were followed for longer
        and, where loss depends on predictors, had a similar chance of loss.
        """
        if not self.lost.any():
            return self.sampling_weights
        if not self.retention:
            raise InputError(
                tr("None of these patients was followed to the horizon. Choose a shorter one.")
            )
        return self._inverse_retention

    def _strata(self) -> list[Ints]:
        """Rows of a similar chance of loss. In each, someone is left to take the weight."""
        scores = self.loss_scores
        if scores is None:
            return [np.arange(len(self))]
        count = int(np.clip(len(self) // _LEAST_IN_STRATUM, 1, _MOST_STRATA))
        order = np.argsort(-scores, kind="stable")
        falling = -scores[order]
        # Equal scores are never parted, so each edge moves to both ends of its run of ties.
        edges = falling[len(self) * np.arange(1, count) // count]
        ends = np.union1d(falling.searchsorted(edges), falling.searchsorted(edges, "right"))
        starts = [0]
        for end in ends.tolist():
            whole = end - starts[-1] >= _LEAST_IN_STRATUM // 2
            if whole and end < len(self) and self.take(order[starts[-1] : end]).retention:
                starts.append(end)
        while len(starts) > 1 and not self.take(order[starts[-1] :]).retention:
            starts.pop()
        return np.split(order, starts[1:])

    def incidence(self) -> tuple[Floats, Floats]:
        """Rising times up to the horizon, and the share that had the event by each.

        Unless loss depends on predictors this is one less Kaplan-Meier's survival or, with
        competing events, the Aalen-Johansen estimate. It ends early if follow-up does.
        """
        events = self.events
        times, step = np.unique(self.times[events], return_inverse=True)
        gained = np.bincount(step, self._inverse_retention[events], len(times))
        risks = np.append(0, np.cumsum(gained) / (self.sizes.sum() or 1))
        end = min(self.horizon, float(self.times.max()))
        return np.concatenate([[0], times, [end]]), np.append(risks, risks[-1])

    @property
    def observed_risk(self) -> float:
        return float(self.incidence()[1][-1])
