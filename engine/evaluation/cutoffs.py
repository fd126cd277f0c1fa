"""The cut-off table: distinct scores with running counts. Every curve is read from it."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .counts import Counts, Number, ratio

DRAWN_POINTS = 600  # more than a plot has pixels to tell apart


@dataclass(frozen=True, eq=False)
class CutoffTable:
    """Entry i counts the rows that score at or above `cutoffs[i]`. Entry 0 calls nobody."""

    cutoffs: Floats  # falling, from infinity
    tp: Floats  # running sums of the rows' weights
    fp: Floats

    @classmethod
    def of(cls, scores: Floats, events: Bools, weights: Floats | None = None) -> "CutoffTable":
        """Scores are any finite numbers, [row] or [repeat, row]; repeats are pooled."""
        flags = np.broadcast_to(events, scores.shape).ravel()
        steps: tuple[Bools | Floats, Bools | Floats]  # of the events and of the others
        if weights is None:
            of_events = np.sort(np.compress(flags, scores))
            # Sorting values is far quicker than sorting positions, which then only merges two runs.
            values = np.concatenate([of_events, np.sort(np.compress(~flags, scores))])
            order = np.argsort(values, kind="stable")[::-1]
            found = order < len(of_events)
            steps = found, ~found
        else:
            values, weights = scores.ravel(), np.broadcast_to(weights, scores.shape).ravel()
            order = np.argsort(values)[::-1]
            order = order[weights[order] > 0]  # a row of no weight is no step of the curve
            steps = (weights * flags)[order], (weights * ~flags)[order]
        falling = np.append(np.inf, values[order])
        last_of_ties = np.flatnonzero(np.append(falling[1:] != falling[:-1], True))
        tp, fp = (np.append(0.0, np.cumsum(step))[last_of_ties] for step in steps)
        return cls(falling[last_of_ties], tp, fp)

    def __len__(self) -> int:
        return len(self.cutoffs)

    @property
    def events(self) -> float:
        return float(self.tp[-1])

    @property
    def others(self) -> float:
        return float(self.fp[-1])

    @property
    def has_both_classes(self) -> bool:
        return self.events > 0 and self.others > 0

    def entry(self, cutoff: float, rising: Callable[[float], float] = float) -> int:
        """The entry that calls the rows whose score, put through `rising`, reaches the cut-off."""
        return bisect_left(self.cutoffs, True, lo=1, key=lambda score: rising(score) < cutoff) - 1

    def counts(self, entries: Ints | slice) -> Counts[Floats]:
        return self._counts(self.tp[entries], self.fp[entries])

    def counts_at(self, entry: int) -> Counts[float]:
        return self._counts(float(self.tp[entry]), float(self.fp[entry]))

    def _counts(self, tp: Number, fp: Number) -> Counts[Number]:
        return Counts(tp, fp, self.events - tp, self.others - fp)

    def roc(self, entries: Ints) -> tuple[Floats, Floats]:
        """The false positive rate and the sensitivity of these entries."""
        counts = self.counts(entries)
        return ratio(counts.fp, self.others), counts.sensitivity

    @cached_property
    def auc(self) -> float:
        """Tied scores count one half."""
        twice_area = np.diff(self.fp) @ (self.tp[1:] + self.tp[:-1])
        return ratio(float(twice_area), 2 * self.events * self.others)

    @cached_property
    def average_precision(self) -> float:
        return float(average_precision(self.tp, self.fp))

    @cached_property
    def drawn(self) -> Ints:
        """The entries to draw: all of a short table, else evenly spaced along the ROC curve."""
        if len(self) <= DRAWN_POINTS:
            return np.arange(len(self))
        walked = self.tp / (self.events or 1) + self.fp / (self.others or 1)
        after = np.searchsorted(walked, np.linspace(0, walked[-1], DRAWN_POINTS // 2))
        # With each entry the one before it, so that a long run of ties keeps both of its ends.
        return np.union1d(after, np.maximum(after - 1, 0))

    @cached_property
    def hull(self) -> Ints:
        """The entries on the ROC curve's upper convex hull, both ends included."""
        corners = np.flatnonzero((self.tp[1:-1] > self.tp[:-2]) & (self.fp[2:] > self.fp[1:-1]))
        vertices = [0, len(self) - 1]
        chords = [(0, len(self) - 1, corners + 1)]
        while chords:  # Quickhull: a few turns of the loop for each vertex
            start, end, between = chords.pop()
            rise, run = self.tp[end] - self.tp[start], self.fp[end] - self.fp[start]
            heights = (self.tp[between] - self.tp[start]) * run
            heights -= (self.fp[between] - self.fp[start]) * rise
            above = between[heights > 0]
            if len(above):
                peak = int(between[heights.argmax()])
                vertices.append(peak)
                chords += [(start, peak, above[above < peak]), (peak, end, above[above > peak])]
        return np.sort(vertices)

    def cheapest(self, miss: float, false_alarm: float) -> int:
        """The entry of least cost, where these are the costs of one row of each class."""
        return int(
            self.hull[np.argmax(miss * self.tp[self.hull] - false_alarm * self.fp[self.hull])]
        )

    def youden(self) -> int:
        """The entry with the greatest sum of sensitivity and specificity."""
        return self.cheapest(self.others, self.events)

    def with_sensitivity(self, required: float) -> int:
        """Of the entries this sensitive, the one with fewest false alarms, then fewest misses."""
        first = bisect_left(self.tp, required, key=lambda tp: tp / (self.events or 1))
        return int(np.searchsorted(self.fp, self.fp[min(first, len(self) - 1)], "right")) - 1

    def with_specificity(self, required: float) -> int:
        """Of the entries this specific, the one with fewest misses, then fewest false alarms."""
        beyond = bisect_left(
            self.fp, True, lo=1, key=lambda fp: (self.others - fp) / (self.others or 1) < required
        )
        return int(np.searchsorted(self.tp, self.tp[beyond - 1]))


def average_precision(tp: Floats, fp: Floats) -> Floats:
    """The mean precision at which the events are found. Running counts lie on the last axis."""
    called = tp[..., 1:] + fp[..., 1:]
    precision = tp[..., 1:] / np.where(called == 0, 1, called)
    return ratio(np.asarray((np.diff(tp) * precision).sum(axis=-1)), np.asarray(tp[..., -1]))
