"""Several entries side by side: their figures, their paired tests, and which is cheapest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Bools
from ..errors import InputError
from ..evaluation.assessment import Assessment, Point
from ..evaluation.calibration import log_losses
from ..evaluation.classes import judged_calls
from ..evaluation.costs import CheapestRange, cheapest_ranges
from ..evaluation.delong import PairedTest, paired_test
from ..evaluation.figure import Figure
from ..evaluation.figures import point_figures
from ..evaluation.glossary import named
from ..evaluation.sampling import Sampling
from ..evaluation.wording import auc_cautions
from ..language import tr
from ..progress import Progress, silent
from ..study import Operating
from .entries import Entry, same_rows


class Standing:
    """How one entry does on the rows where it has a value."""

    def __init__(self, entry: Entry, operating: Operating) -> None:
        self.entry = entry.on(entry.known)
        self.assessment = Assessment(self.entry.judged, operating.focus)
        self.point: Point | None = None
        if entry.scale != "rank":
            self.point = self.assessment.point(operating)
        self.figures = {figure.key: figure for figure in self._figures(operating)}
        self.notes = (*entry.notes, *self._cautions())

    def _figures(self, operating: Operating) -> list[Figure]:
        """Only those that its scale has. Of many classes, the error and log-loss are of all."""
        assessment, judged = self.assessment, self.entry.judged
        found = [named("auc", assessment.auc.value, assessment.auc.interval)]
        if assessment.table.has_both_classes:
            found.append(named("average_precision", assessment.table.average_precision))
            found.append(named("cost_area", assessment.envelope.area))
        if self.point:
            found += point_figures(self.point)
            called = judged_calls(judged, operating, self.point.cutoff)
            found.append(named("error", float(np.mean(called != judged.labels))))
        if self.entry.scale == "risk":
            found.append(named("log_loss", float(log_losses(judged.risks, judged.labels).mean())))
            found.append(named("brier", float(assessment.calibration.squared_errors.mean())))
        return found

    def _cautions(self) -> list[str]:
        judged = self.entry.judged
        texts = [caution.text for caution in auc_cautions(self.assessment.auc)]
        if not self.assessment.table.has_both_classes:
            texts.append(tr("Its rows hold only one class, so it has no AUC."))
        if not judged.held_out:
            texts.append(tr("It learnt from these rows, so the figures flatter it."))
        if not judged.calibrated:
            texts.append(tr("Its risks are uncalibrated."))
        if judged.exploratory:
            texts.append(tr("Exploratory: its round was picked by hand."))
        return texts


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    rows: int  # in which both have a value
    test: PairedTest

    @property
    def difference(self) -> Figure:
        """The first AUC less the second."""
        return named("auc", self.test.difference, self.test.interval)


def p_text(p: float | None) -> str:
    if p is None:
        return tr("undefined")
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def paired_tests(entries: Sequence[Entry], focus: int, progress: Progress = silent) -> list[Pair]:
    """Of every two entries that were judged on the same rows, and of no others."""
    pairs = []
    couples = list(combinations(entries, 2))
    for done, (first, second) in enumerate(couples):
        progress(tr("Comparing"), done / len(couples))
        if not same_rows(first.judged, second.judged):
            continue
        both = first.known & second.known
        a, b = (Assessment(entry.on(both).judged, focus) for entry in (first, second))
        # If either knows which rows share a patient, that holds for both.
        sampling = Sampling.of(*sorted((a.judged, b.judged), key=lambda one: one.groups is None))
        test = paired_test(a.risks, b.risks, a.events, sampling)
        pairs.append(Pair(first.name, second.name, int(both.sum()), test))
    return pairs


@dataclass(frozen=True, eq=False)
class Comparison:
    operating: Operating
    standings: tuple[Standing, ...]  # in the order of the entries
    overlaid: tuple[int, ...]  # those on the rows of the first, if these hold both classes
    pairs: tuple[Pair, ...]
    cheapest: tuple[CheapestRange, ...]  # its models count along `overlaid`
    notes: tuple[str, ...]

    @property
    def point(self) -> Point:
        """The operating point on the first entry."""
        return self.standings[0].assessment.point(self.operating)


def compare(
    entries: Sequence[Entry], operating: Operating, progress: Progress = silent
) -> Comparison:
    """Entries on the first one's rows are all held to those rows in which each has a value."""
    alike = [at for at, entry in enumerate(entries) if same_rows(entries[0].judged, entry.judged)]
    shared = np.logical_and.reduce([entries[at].known for at in alike])
    if not shared.any():
        raise InputError(tr("No judged row has a value for all of these scores."))
    entries = [entry.on(shared) if at in alike else entry for at, entry in enumerate(entries)]
    standings: list[Standing] = []
    for entry in entries:
        progress(tr("Comparing"), len(standings) / len(entries))
        standings.append(Standing(entry, operating))
    first = standings[0].assessment
    overlaid = alike if first.table.has_both_classes else []
    tables = [standings[at].assessment.table for at in overlaid]
    cheapest = cheapest_ranges(tables, first.point(operating).prevalence) if tables else []
    pairs = paired_tests(entries, operating.focus, progress)
    notes = tuple(_notes(standings, alike, shared))
    return Comparison(
        operating, tuple(standings), tuple(overlaid), tuple(pairs), tuple(cheapest), notes
    )


def _notes(standings: Sequence[Standing], alike: Sequence[int], shared: Bools) -> Iterator[str]:
    first = standings[0].assessment
    if len(first.classes) > 2:
        text = tr("Error and log-loss are over all classes. The other figures are for “{name}”.")
        yield text.format(name=first.classes[first.focus])
    if not shared.all():
        text = tr("All are compared on the {shared:,} of {rows:,} rows that have every score.")
        yield text.format(shared=shared.sum(), rows=len(shared))
    for at, standing in enumerate(standings):
        own = list(standing.notes)
        if at not in alike:
            text = tr("It was judged on other rows, so it is neither drawn nor tested with {name}.")
            own.insert(0, text.format(name=standings[0].entry.name))
        if own:
            yield f"{standing.entry.name}: {' '.join(own)}"
