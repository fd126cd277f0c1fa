"""Training again, with the same choices, on old and new patients together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from ..arrays import Floats
from ..evaluation.predictions import Predictions
from ..model.file import SavedModel
from ..model.model import Model
from ..progress import Progress, silent
from ..study import Validation
from ..tables.cohort import Cohort
from ..tables.dataset import Dataset
from ..tables.follow_up.outcome import weighted_for_loss
from ..tables.follow_up.times import FollowUpTimes
from ..tables.table import Column, Table, level_key
from ..training.trainer import train_to_the_end
from .recalibration import FOLDS, corrected, held_out_risks, log_odds_of


def retrain_pooled(
    saved: SavedModel, old: Sequence[Dataset], rows: Predictions, progress: Progress = silent
) -> tuple[Model, int, Predictions]:
    """The new model, how many rows trained it, and the new rows' cross-validated risks.

    Its level is set by the new rows alone: the pool's would lie between the old and the new.
    """
    new = rows.dataset.take(rows.rows)
    dataset = pooled(saved.model, [*old, new])
    data = structs.replace(saved.study.data, untrained_rows=())
    study = structs.replace(saved.study, data=data, validation=Validation("cv", FOLDS))
    cohort = Cohort(data, dataset.table, {}, dataset=dataset, names=study.names)
    run = train_to_the_end(cohort, study, progress)
    progress("", 1)  # after a Stop, part of a run is of no use here
    risks, folds = np.empty_like(rows.risks), np.empty_like(rows.folds)
    for fold in run.folds:
        held = ~fold.rows.training[-len(new) :]
        log_odds = log_odds_of(fold.model_at(None), new)
        risks[0, held] = held_out_risks(log_odds, rows, held, with_slope=False)
        folds[0, held] = fold.rows.number
    model = run.model_at(None)
    model, _ = corrected(model, log_odds_of(model, new), rows, with_slope=False)
    return model, len(run.training), replace(rows, risks=risks, folds=folds, refitted=True)


def pooled(model: Model, parts: Sequence[Dataset]) -> Dataset:
    """The model's predictors for the rows of each part in turn. No patient is in two parts."""
    columns = _stacked_columns([one.name for one in model.features], parts)
    sources = [one.name for one in model.sources if one.name not in columns]
    table = Table((*columns.values(), *_stacked_columns(sources, parts).values()))
    labels = np.concatenate([part.labels for part in parts])
    dataset = Dataset(
        tuple(columns.values()),
        model.outcome,
        labels,
        replace(table, transform=model.transform),
        np.arange(len(labels)),
        identifiers=parts[0].identifiers,
    )
    if any(part.groups is not None for part in parts):
        own = [np.arange(len(part)) if part.groups is None else part.groups for part in parts]
        apart = np.concatenate([groups * len(parts) + at for at, groups in enumerate(own)])
        dataset = replace(dataset, groups=np.unique(apart, return_inverse=True)[1])
    weights = _sampling_weights(parts)
    followed = [part.follow_up for part in parts if part.follow_up is not None]
    if not followed:
        return replace(dataset, weights=weights)
    times = np.concatenate([one.times for one in followed])
    endings = np.concatenate([one.endings for one in followed])
    follow_up = FollowUpTimes(followed[0].horizon, times, endings, weights)
    return weighted_for_loss(replace(dataset, follow_up=follow_up))


def _sampling_weights(parts: Sequence[Dataset]) -> Floats | None:
    """With a mean of 1 in each part, as two files' weights need not be on one scale."""
    own = [part.sampling_weights for part in parts]
    if all(weights is None for weights in own):
        return None
    pairs = zip(parts, own, strict=True)
    return np.concatenate([np.ones(len(part)) if w is None else w / w.mean() for part, w in pairs])


def _stacked_columns(names: Sequence[str], parts: Sequence[Dataset]) -> dict[str, Column]:
    """A part that lacks a column, such as the order of visits, is blank in it."""
    tables = [{column.name: column for column in part.table.columns} for part in parts]
    stacked = {}
    for name in names:
        first, pieces = tables[0][name], []
        for part, table in zip(parts, tables, strict=True):
            usable = name in table and table[name].has_levels == first.has_levels
            blank = replace(first, values=np.full(len(part), np.nan))
            pieces.append(table[name].take(part.rows) if usable else blank)
        stacked[name] = _stacked(pieces)
    return stacked


def _stacked(columns: Sequence[Column]) -> Column:
    """Categories are matched by their text, and keep their first spelling."""
    first = columns[0]
    if not first.has_levels:
        return replace(first, values=np.concatenate([column.values for column in columns]))
    spellings: dict[str, str] = {}
    for level in (level for column in columns for level in column.levels):
        spellings.setdefault(level_key(level), level)
    positions = {key: position for position, key in enumerate(spellings)}
    values = []
    for column in columns:
        codes = np.array([*(positions[level_key(level)] for level in column.levels), np.nan])
        values.append(codes[np.nan_to_num(column.values, nan=-1).astype(np.intp)])
    return replace(first, values=np.concatenate(values), levels=tuple(spellings.values()))
