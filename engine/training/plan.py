"""Which rows train the model that is kept, and which rows validate it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Bools, Ints
from ..errors import InputError
from ..evaluation.splits import deal_folds, hold_out, most_folds
from ..language import tr
from ..study import Study, Validation
from ..tables.dataset import Dataset
from ..tables.follow_up.outcome import check_reach
from ..tables.table import Column, value_text

# Cross-validation is the default until a hold-out alone has enough rows of the rarer class.
_ALWAYS_CROSS_VALIDATE_BELOW = 20_000
_ENOUGH_IN_RAREST_CLASS = 400
MOST_SITES = 100


@dataclass(frozen=True, eq=False)
class FoldRows:
    """One fold: a model of its own learns from some rows and is validated on others.

    It learns from suspect rows too. They were picked with the validation rows' outcomes in view, so
    leaving them out here would let those outcomes into the fold's model.
    """

    training: Bools
    validation: Ints
    repeat: int
    number: int


@dataclass(frozen=True, eq=False)
class Plan:
    scheme: Literal["test", "cv", "holdout", "date", "site", "none"]
    description: str
    training: Bools  # [row of the study's dataset]: the kept model learns from it
    validation_set: Dataset | None = None
    validation: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))  # its rows
    folds: tuple[FoldRows, ...] = ()  # with none, the kept model itself is validated
    notes: tuple[str, ...] = ()


def make_plan(dataset: Dataset, test: Dataset | None, study: Study) -> Plan:
    validation = study.validation
    allowed = ~np.isin(dataset.rows, study.data.untrained_rows)
    if validation.scheme == "none":
        return Plan("none", tr("no validation"), allowed)
    if validation.scheme == "auto" and test is not None:
        return _test_file(test, allowed, study)
    if validation.scheme == "date":
        return _by_date(dataset, allowed, validation)
    if validation.scheme == "site":
        return _by_site(dataset, allowed, validation)

    possible = most_folds(dataset.labels, dataset.groups)
    if possible < 2:
        why = tr("No rows can be held out: a class has fewer than two patients.")
        if validation.scheme != "auto":
            raise InputError(why)
        return Plan("none", tr("no validation"), allowed, notes=(why,))
    rng = np.random.default_rng([study.seed, 1])
    if validation.scheme == "cv" or (validation.scheme == "auto" and _is_small(dataset)):
        return _cross_validation(dataset, allowed, validation, possible, rng)
    held = hold_out(dataset.strata, dataset.groups, validation.share, rng)
    if not held.any():
        raise InputError(tr("There are too few patients for a hold-out. Try cross-validation."))
    description = tr("a hold-out of {rows:,} rows").format(rows=np.count_nonzero(held))
    return Plan("holdout", description, allowed & ~held, dataset, np.flatnonzero(held))


def _test_file(test: Dataset, allowed: Bools, study: Study) -> Plan:
    rows = np.arange(len(test))
    # The book's figures count repeated rows, and a study taken as stated leaves nothing out.
    if test.seen is not None and study.method.preset != "textbook" and study.data.guarded:
        rows = rows[test.seen == 0]
    if not len(rows):
        raise InputError(
            tr(
                "Every row of the test file repeats a training row or patient, so none can "
                "validate the model. Use a file of other patients, or cross-validation."
            )
        )
    description = tr("the test file, {rows:,} rows").format(rows=len(rows))
    return Plan("test", description, allowed, test, rows)


def _is_small(dataset: Dataset) -> bool:
    rarest = np.bincount(dataset.labels).min()
    rare = rarest < _ENOUGH_IN_RAREST_CLASS and len(dataset.outcome.classes) == 2
    return len(dataset) < _ALWAYS_CROSS_VALIDATE_BELOW or bool(rare)


def _cross_validation(
    dataset: Dataset,
    allowed: Bools,
    validation: Validation,
    possible: int,
    rng: np.random.Generator,
) -> Plan:
    folds = min(validation.folds, possible)
    notes = []
    if folds < validation.folds:
        note = tr("{folds} folds were used, not {asked}: a class has only {folds} patients.")
        notes.append(note.format(folds=folds, asked=validation.folds))
    parts = []
    for repeat in range(validation.repeats):
        fold = deal_folds(dataset.strata, dataset.groups, folds, rng)
        parts += [
            FoldRows(fold != number, np.flatnonzero(fold == number), repeat, number)
            for number in range(folds)
        ]
    text = tr("{folds}-fold cross-validation, {rows:,} rows")
    if validation.repeats > 1:
        text = tr("{folds}-fold cross-validation repeated {repeats} times, {rows:,} rows")
    description = text.format(folds=folds, repeats=validation.repeats, rows=len(dataset))
    everyone = np.arange(len(dataset))
    return Plan("cv", description, allowed, dataset, everyone, tuple(parts), tuple(notes))


def _by_date(dataset: Dataset, allowed: Bools, validation: Validation) -> Plan:
    column = _splitting_column(dataset, validation)
    if column.has_levels:
        message = tr('"{name}" holds neither dates nor numbers, so it has no earlier and later.')
        raise InputError(message.format(name=column.name))
    dates = np.unique(column.values[~np.isnan(column.values)])
    if len(dates) < 2:
        message = tr('"{name}" needs at least two different dates to split on.')
        raise InputError(message.format(name=column.name))
    first_later = max(
        np.nanquantile(column.values, 1 - validation.share, method="higher"), dates[1]
    )
    earlier, later = column.values < first_later, column.values >= first_later
    returning = later & _same_patients(dataset, earlier)
    rows = np.flatnonzero(later & ~returning)
    if not len(rows):
        raise InputError(tr("Every later row belongs to a patient who also has earlier rows."))
    if dataset.follow_up is not None:
        try:
            check_reach(dataset.follow_up.take(rows), dataset.outcome)
        except InputError as error:
            raise InputError(tr("In the latest rows: {cause}").format(cause=error)) from error
    counted = {
        tr(
            "{count:,} rows have no date, and are used for neither training nor validation."
        ): ~earlier & ~later,
        tr(
            "{count:,} later rows are left out of validation: their patients have earlier rows."
        ): returning,
    }
    # A month says enough, and a day could be one patient's.
    since = value_text(column.kind, first_later, digits=4)[: 7 if column.kind == "date" else None]
    description = tr("the {rows:,} latest rows by {name} (from about {since})").format(
        rows=len(rows), name=column.name, since=since
    )
    return Plan("date", description, allowed & earlier, dataset, rows, notes=_notes(counted))


def _by_site(dataset: Dataset, allowed: Bools, validation: Validation) -> Plan:
    column = _splitting_column(dataset, validation)
    known = ~np.isnan(column.values)
    sites = np.unique(column.values[known])
    if not 2 <= len(sites) <= MOST_SITES:
        message = tr('Leaving out one site needs 2 to {most} sites, and "{name}" has {count:,}.')
        raise InputError(message.format(most=MOST_SITES, name=column.name, count=len(sites)))
    parts = []
    for number, site in enumerate(sites):
        here = column.values == site
        parts.append(FoldRows(~_same_patients(dataset, here), np.flatnonzero(here), 0, number))
    description = tr("leaving out each of {sites} sites of {name}, {rows:,} rows").format(
        sites=len(sites), name=column.name, rows=np.count_nonzero(known)
    )
    notes = _notes({tr("{count:,} rows have no site: they are used for training only."): ~known})
    return Plan("site", description, allowed, dataset, np.flatnonzero(known), tuple(parts), notes)


def _splitting_column(dataset: Dataset, validation: Validation) -> Column:
    if validation.column is None:
        raise InputError(tr("Splitting by date or by site needs the column that holds it."))
    for column in dataset.table.columns:
        if column.name == validation.column:
            return column.settled().take(dataset.rows)
    raise InputError(tr('There is no column "{name}" to split on.').format(name=validation.column))


def _same_patients(dataset: Dataset, marked: Bools) -> Bools:
    """The marked rows, and every other row of their patients."""
    return marked if dataset.groups is None else np.isin(dataset.groups, dataset.groups[marked])


def _notes(counted: dict[str, Bools]) -> tuple[str, ...]:
    return tuple(text.format(count=rows.sum()) for text, rows in counted.items() if rows.any())
