"""Several entries side by side: their metrics, their paired tests, and which is cheapest."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..errors import InputError
from ..evaluation.assessment import Assessment, Point
from ..evaluation.costs import CheapestRange, cheapest_ranges
from ..evaluation.delong import PairedTest, paired_test
from ..evaluation.estimate import Estimate, Estimates
from ..evaluation.metrics import error, log_loss, point_metrics
from ..evaluation.sampling import Sampling
from ..language import tr
from ..progress import Progress, silent
from ..study import Operating
from ..training.run import Run
from .entries import Entry, same_rows
from .fit import training_error


class Performance:
    """How one entry does on the rows where it has a value."""

    def __init__(
        self, entry: Entry, operating: Operating, frozen_cutoff: float | None = None
    ) -> None:
        self.entry = entry.on(entry.known)
        self.assessment = Assessment(self.entry.predictions, operating.focus)
        self.point = (
            self.assessment.point(operating, frozen_cutoff) if entry.scale != "rank" else None
        )
        self.metrics = self._metrics()
        self.training_error: float | None = None
        if entry.run and self.point:
            self.training_error = training_error(
                entry.run, entry.round, operating, self.point.cutoff
            )

    @property
    def backwards(self) -> bool:
        """An existing score whose higher values go with fewer events."""
        return self.entry.score is not None and self.assessment.table.auc < 0.5

    def _metrics(self) -> Estimates:
        """Only those that its scale has. Of many classes, the error and log-loss are of all."""
        assessment, values = self.assessment, {}
        if assessment.table.has_both_classes:
            values["average_precision"] = assessment.table.average_precision
            values["cost_area"] = assessment.envelope.area
        if self.point:
            values["error"] = error(assessment, self.point)
        if self.entry.scale == "risk":
            values["log_loss"] = log_loss(assessment)
            values["brier"] = assessment.sampling.mean(assessment.squared_errors)
        at_point = point_metrics(self.point) if self.point else {}
        return {
            "auc": assessment.auc,
            **at_point,
            **{key: Estimate.of(one) for key, one in values.items()},
        }


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    rows: int  # in which both have a value
    test: PairedTest  # empty where one of them runs backwards
    backwards: bool = False

    @property
    def difference(self) -> Estimate:
        """The first AUC less the second."""
        return Estimate.of(self.test.difference, self.test.interval)


def paired_tests(
    entries: Sequence[Entry], focus: int, every_pair: bool = True, progress: Progress = silent
) -> list[Pair]:
    """Of every two entries on the same rows, or only of the first against each of the others."""
    pairs = []
    couples = list(combinations(entries, 2))[: None if every_pair else len(entries) - 1]
    for done, couple in enumerate(couples):
        progress(tr("Comparing"), done / len(couples))
        first, second = couple
        if not same_rows(first.predictions, second.predictions):
            continue
        both = first.known & second.known
        a, b = (Assessment(entry.on(both).predictions, focus) for entry in couple)
        # Beating a score that is read upside down proves nothing.
        backwards = any(one.score and own.table.auc < 0.5 for one, own in ((first, a), (second, b)))
        # If either knows which rows share a patient, that holds for both.
        sampling = Sampling.of(
            *sorted((a.predictions, b.predictions), key=lambda one: one.groups is None)
        )
        test = PairedTest(None) if backwards else paired_test(a.risks, b.risks, a.events, sampling)
        pairs.append(Pair(first.name, second.name, int(both.sum()), test, backwards))
    return pairs


@dataclass(frozen=True, eq=False)
class Comparison:
    performances: tuple[Performance, ...]  # in the order of the entries
    point: Point  # the operating point on the first entry
    alike: tuple[int, ...]  # the entries on the rows of the first
    rows: int  # that the first has, before any were dropped for lack of a score
    pairs: tuple[Pair, ...]
    cheapest: tuple[CheapestRange, ...]  # its models count along `overlaid`

    @property
    def overlaid(self) -> tuple[int, ...]:
        """The entries whose curves can be drawn together."""
        return self.alike if self.performances[0].assessment.table.has_both_classes else ()

    @property
    def runs(self) -> dict[int, Run]:
        """The boosted models among the entries on the rows of the first, by their places."""
        return {at: run for at in self.alike if (run := self.performances[at].entry.run)}


def compare(
    entries: Sequence[Entry],
    operating: Operating,
    progress: Progress = silent,
    *,
    frozen_cutoff: float | None = None,
    every_pair: bool = True,
) -> Comparison:
    """Entries on the first one's rows are all held to those rows in which each has a value."""
    alike = [
        at
        for at, entry in enumerate(entries)
        if same_rows(entries[0].predictions, entry.predictions)
    ]
    shared = np.logical_and.reduce([entries[at].known for at in alike])
    if not shared.any():
        raise InputError(tr("No validation row has a value for all of these scores."))
    entries = [
        entry.weighted_like(entries[0]).on(shared) if at in alike else entry
        for at, entry in enumerate(entries)
    ]
    performances: list[Performance] = []
    for entry in entries:
        progress(tr("Comparing"), len(performances) / len(entries))
        performances.append(Performance(entry, operating, frozen_cutoff))
    first = performances[0].assessment
    point, cheapest = first.point(operating, frozen_cutoff), []
    if first.table.has_both_classes and not any(performances[at].backwards for at in alike):
        cheapest = cheapest_ranges(
            [performances[at].assessment.table for at in alike], point.prevalence
        )
    pairs = paired_tests(entries, operating.focus, every_pair, progress)
    return Comparison(
        tuple(performances), point, tuple(alike), len(shared), tuple(pairs), tuple(cheapest)
    )
