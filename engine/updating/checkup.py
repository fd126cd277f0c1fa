"""A model on new cohorts, beside its development results."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec import structs

from ..evaluation.assessment import shift_risks
from ..evaluation.estimate import Estimate, Estimates
from ..evaluation.predictions import Predictions
from ..explain.shift import Shift
from ..model.applying.batch import read_cases
from ..model.applying.external import roles_in, validate_on
from ..model.file import Check, Remedy
from ..model.scoring import risks
from ..progress import Progress, silent
from ..result import Result, result_of
from ..tables.dataset import Dataset
from ..training.overlap import without_training_rows
from .records import CohortFile


class Finding(NamedTuple):
    text: str
    fault: str = ""  # in a word or two; empty if all is well
    remedy: Remedy | None = None


class Verdict(NamedTuple):
    title: str = ""
    grade: Literal["holds", "unclear", "fault"] = "unclear"
    findings: Sequence[Finding] = ()
    remedy: Remedy | None = None  # the least change that meets every fault


@dataclass(frozen=True, eq=False)
class Appraisal:
    """One model on one cohort."""

    file: CohortFile | None  # None: the frozen model's own validation
    update: int | None  # the model's position among the project's updates; None is the frozen one
    model_name: str
    own: Result  # the model on its own validation rows
    result: Result  # the model on these rows, at its own cut-off
    problem: str = ""  # why it has no metrics
    fitted_here: bool = False  # the model was updated on these rows, so they are cross-validated
    checks: Sequence[Check] = ()
    shifts: Sequence[Shift] = ()
    notes: Sequence[str] = ()  # on how the file was read
    verdict: Verdict = field(default_factory=Verdict)
    update_obstacle: str = ""  # why no update can be fitted to these rows

    @cached_property
    def rows(self) -> Predictions | None:
        """The cohort's rows, with risks before any shift to a prevalence. None: its own rows."""
        given = self.result.predictions
        if given is None or self.result is self.own:
            return None
        if self.own.operating.prevalence is None:
            return given
        return replace(
            given, risks=risks(self.own.model, given.dataset.predictors)[None, given.rows]
        )

    @cached_property
    def metrics(self) -> Estimates:
        """Of the focus class, with "observed" and "predicted" for its share and its mean risk."""
        result = self.result
        if self.problem:
            return {}
        found = {
            key.removeprefix("class_"): estimate
            for key, estimate in sorted(result.metrics.items(), key=lambda one: "class_" in one[0])
        }
        if rows := result.assessment:
            sampling = rows.calibration(result.operating).sampling
            found["observed"] = Estimate.of(sampling.mean(rows.events))
            shifted = rows.shifted(rows.risks, result.operating)
            found["predicted"] = Estimate.of(sampling.mean(shifted))
        return found


@dataclass(frozen=True, eq=False)
class Checkup:
    """The development results come first; then each cohort, with the frozen model first."""

    appraisals: Sequence[Appraisal]
    cohorts: Sequence[tuple[str, Dataset]]  # by title: development's, if at hand, and the new
    can_retrain: bool  # the rows that trained the model are at hand

    def of(self, update: int | None) -> list[Appraisal]:
        """One model's, on the new cohorts."""
        return [one for one in self.appraisals if one.file and one.update == update]

    def on(self, file: CohortFile | None) -> list[Appraisal]:
        return [one for one in self.appraisals if one.file is file]


def read_cohort(file: CohortFile, result: Result, progress: Progress = silent) -> Predictions:
    """Every row of the file that has the outcome, read by the model's rules."""
    cases = read_cases(file.source, file.reading, result.model, progress, written=False)
    return validate_on(cases, result.model, None, roles_in(cases, result.roles), progress)


def frozen_on(
    result: Result, rows: Predictions, file: CohortFile, learnt: Sequence[Dataset] = ()
) -> Result:
    """The result's model and cut-off on a cohort, less the rows that fitted it.

    Risks are judged as the model gives them. Were the rows reweighted to a prevalence that the
    user typed, as validation rows are, a cohort with another prevalence would look calibrated.
    """
    source, model = result.run or result.saved, result.model
    assert source is not None
    rows = replace(rows, base_rates=np.array(model.base_rates), calibrated=model.calibrated)
    given = shift_risks(risks(model, rows.dataset.predictors), rows.base_rates, result.operating)
    rows = without_training_rows(replace(rows, risks=given[None]), file.source, source, learnt)
    operating = structs.replace(result.operating, prevalence=None)
    on_rows = result_of(source, result.picked_round, rows, operating)
    return on_rows.at(operating, result.study.card_size, result.cutoff)
