"""Keeping the rows that trained a model out of another file's metrics."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..evaluation.predictions import Predictions
from ..language import tr
from ..model.file import SavedModel
from ..tables.dataset import Dataset
from ..tables.guards.overlap import seen_in_training
from ..tables.source import Source
from .run import Run


def without_training_rows(
    predictions: Predictions, file: Source, source: Run | SavedModel, learnt: Sequence[Dataset] = ()
) -> Predictions:
    """Where nothing else is left, the rows stay, and are marked as training rows.

    A model file holds no rows to look for: give those that fitted it as `learnt`, if at hand.
    """
    if isinstance(source, Run):
        learnt = [source.met_in_training]
    elif file.sha256 in (source.data_sha256, *(update.sha256 for update in source.updates)):
        return _as_training(predictions)
    elif len(learnt) <= len(source.updates):  # some rows are not at hand
        own_path = Path(source.study.data.path).resolve() == file.path.resolve()
        predictions = replace(predictions, overlap="likely" if own_path else "unchecked")
    seen = np.zeros(len(predictions.dataset), np.intp)
    for dataset in learnt:
        seen = np.maximum(seen, seen_in_training(dataset, predictions.dataset))
    if seen.all():
        return _as_training(predictions)
    if not seen.any():
        return predictions
    text = tr("{rows}, less {count:,} that trained the model")
    description = text.format(rows=predictions.description, count=np.count_nonzero(seen))
    dataset = replace(predictions.dataset, seen=seen)
    return replace(
        predictions.take(np.flatnonzero(seen == 0)), dataset=dataset, description=description
    )


def _as_training(predictions: Predictions) -> Predictions:
    description = tr("{rows} (the training file)").format(rows=predictions.description)
    return replace(predictions, held_out=False, description=description)
