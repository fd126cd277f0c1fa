"""Validating a frozen model on another file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from ...errors import InputError
from ...evaluation.predictions import Predictions
from ...language import tr
from ...links import file_name
from ...progress import Progress, silent
from ...study import ColumnChoice, FollowUp, Role
from ...tables.assembly import make_dataset
from ...tables.counted import counts_as_weights, written_out
from ...tables.dataset import Outcome
from ...tables.follow_up.outcome import within_horizon
from ...tables.guards.roles import assign_roles, with_role
from ...tables.outcomes import (
    NoOutcomeError,
    define_outcome,
    named_events,
    outcome_labels,
    outcome_values,
)
from ...tables.preparation import with_stand_ins
from ...tables.table import NameIndex, Table
from ..model import Model
from ..scoring import risks
from .batch import Cases, whole_table

_SPECIAL: tuple[Role, ...] = ("group", "weight", "count")


def validate_on(
    cases: Cases,
    model: Model,
    outcome: Outcome | None = None,
    named: Mapping[Role, str] | None = None,
    progress: Progress = silent,
) -> Predictions:
    """On the rows that have the outcome, which is the model's unless another is given."""
    outcome = outcome or model.outcome
    events = outcome.values[1] if len(outcome.values) == 2 else ()
    time = outcome.follow_up.time if outcome.follow_up else None
    table = whole_table(cases, model, progress, outcome.name, events, time)
    cells = with_stand_ins(cases.inference.cells, table)
    index = NameIndex(table.names)
    chosen = {index.require(name): ColumnChoice(role=role) for role, name in (named or {}).items()}
    # A predictor is never taken for the patient's ID, however it looks in this file.
    predictors = [feature.name for feature in model.features]
    known = {index.require(name): ColumnChoice(role="predictor") for name in predictors}
    roles = assign_roles(table, cells, known | chosen, outcome.name, progress)
    group, weight, count = (next(iter(with_role(roles, role)), None) for role in _SPECIAL)
    table = written_out(table, count) if count else table
    link = not (count or (named and "group" in named))
    dataset = make_dataset(table, predictors, outcome, group=group, weight=weight, link=link)
    if problem := counts_as_weights(dataset, weight):
        raise InputError(problem)
    return Predictions(
        dataset,
        rows=np.arange(len(dataset)),
        risks=risks(model, dataset.predictors)[None],
        folds=np.zeros((1, len(dataset)), dtype=np.intp),
        base_rates=np.array(model.base_rates),
        description=tr("{name}, {rows:,} rows").format(
            name=file_name(cases.path), rows=len(dataset)
        ),
        calibrated=model.calibrated,
    )


def outcome_in(
    table: Table,
    model: Model,
    target: str | None,
    events: Sequence[str],
    follow_up: FollowUp | None = None,
) -> tuple[Outcome, list[int]]:
    """The outcome as the user names it, and which of the model's classes make up its event.

    There are none when the classes are the model's own. Follow-up is the model's unless given.
    """
    outcome, merged = _status_in(table, model, target, events)
    trained = model.outcome.follow_up
    follow_up = follow_up or trained
    if follow_up is None or follow_up == outcome.follow_up:
        return outcome, merged
    if trained and merged:
        message = tr("The model gives the risk of “{event}”, so no other value can be the event.")
        raise InputError(message.format(event=model.outcome.title(1)))
    if trained and follow_up.competing == trained.competing:
        # This file need not have a competing event, but none may pass unnoticed as a loss.
        found = outcome_values(table.column(outcome.name))
        if found.keys() <= {*outcome.values[1], *model.outcome.values[0]} or len(found) == 2:
            present = tuple(value for value in trained.competing if value in found)
            follow_up = structs.replace(follow_up, competing=present)
    outcome = within_horizon(outcome, table, follow_up)
    if trained:
        named = model.outcome
        outcome = structs.replace(outcome, classes=named.classes, time_naming=named.time_naming)
    return outcome, merged


def _status_in(
    table: Table, model: Model, target: str | None, events: Sequence[str]
) -> tuple[Outcome, list[int]]:
    column = table.column(target or model.outcome.name)
    own = structs.replace(model.outcome, name=column.name)
    if not events:
        return own, []
    try:
        named = define_outcome(column, named_events(column, events), np.ones(len(table), bool))
    except NoOutcomeError as error:
        raise InputError(str(error)) from error
    try:
        classes = outcome_labels(table, own)[outcome_labels(table, named) == 1]
    except InputError:
        if len(own.classes) > 2:
            raise
        return named, []  # the file spells the model's two classes its own way
    merged = np.unique(classes[classes >= 0]).tolist()
    return named, [] if len(own.classes) == 2 and merged != [0] else merged


def for_classes(predictions: Predictions, classes: list[int]) -> Predictions:
    """Two-class predictions, in which the event is to be in any of these classes."""
    event, base_rate = (
        predictions.risks[..., classes].sum(axis=-1),
        predictions.base_rates[classes].sum(),
    )
    return replace(
        predictions,
        risks=np.stack([1 - event, event], axis=-1).clip(0, 1),
        base_rates=np.array([1 - base_rate, base_rate]),
    )


def roles_in(cases: Cases, roles: Mapping[str, Role]) -> dict[Role, str]:
    """The study's group, weight and count columns, as far as this file has them too."""
    index = NameIndex(cases.inference.names)
    return {role: name for name, role in roles.items() if index.find(name) is not None}
