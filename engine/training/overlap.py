"""Keeping the rows that trained a model out of another file's metrics."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..evaluation.predictions import Predictions
from ..language import tr
from ..model.file import SavedModel
from ..tables.guards.overlap import seen_in_training
from ..tables.source import Source
from .run import Run


def without_training_rows(
    predictions: Predictions, file: Source, source: Run | SavedModel
) -> Predictions:
    """Where nothing else is left, the rows stay, and are marked as training rows."""
    if isinstance(source, SavedModel):  # which holds no rows to look for
        if file.sha256 == source.data_sha256:
            return _as_training(predictions)
        own_path = Path(source.study.data.path).resolve() == file.path.resolve()
        return replace(predictions, overlap="likely" if own_path else "unchecked")
    seen = seen_in_training(source.training, predictions.dataset)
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
