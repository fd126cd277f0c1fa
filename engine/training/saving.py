"""From a run to a model file, and from that file back to the run's study."""

import hashlib
import os
from pathlib import Path

from msgspec.structs import replace

from ..errors import InputError
from ..evaluation.assessment import Assessment
from ..evaluation.costs import cost_cutoff
from ..evaluation.figures import headline
from ..language import tr
from ..model.file import Figure, SavedModel, Summary, write_model
from ..study import DataChoices, Study
from .rebalance import training_cost
from .run import Run


def save_run(path: Path, run: Run, round_number: int | None, current: Study) -> SavedModel:
    """Save the model at a round, with the operating point and card size of the current study."""
    saved = as_saved(run, round_number, current)
    data = saved.study.data
    for source in (data.path, data.test_path):
        if source and Path(source).resolve() == path.resolve():
            raise InputError(tr("{name} holds the data. Choose another name.").format(name=path))
    write_relative(path, saved)
    return saved


def as_saved(run: Run, round_number: int | None, current: Study) -> SavedModel:
    """What a model file holds of a run. It resamples, so it is slow."""
    operating, method = current.operating, run.study.method
    if method.rebalance == "cost":
        # The costs may have moved since they weighted the training.
        method = replace(method, training_cost=training_cost(run.study))
    judged = run.judged_at(round_number)
    summary, cutoff = None, cost_cutoff(operating)
    if operating.source != "costs":
        rows = judged or run.training_at(round_number)
        cutoff = Assessment(rows, operating.focus).point(operating).cutoff
    if judged is not None:
        figures = {
            figure.key: Figure(figure.value, *(figure.interval or ()))
            for figure in headline(Assessment(judged, operating.focus), operating)
        }
        summary = Summary(judged.description, figures)
    return SavedModel(
        study=replace(
            run.study,
            data=run.cohort.shareable_choices(),
            method=method,
            operating=operating,
            card_size=current.card_size,
        ),
        data_sha256=_hash_as_read(run, run.study.data.path),
        test_sha256=_hash_as_read(run, run.study.data.test_path),
        training_rows=len(run.training),
        picked_round=round_number,
        cutoff=cutoff,
        exploratory=run.is_exploratory(round_number) or operating.source != "costs",
        validation=summary,
        notes=run.notes,
        model=run.model_at(round_number),
    )


def write_relative(path: Path, saved: SavedModel) -> None:
    """Write a model whose study has full paths. In the file they are relative to its folder."""

    def relative(source: str) -> str:
        try:
            return Path(os.path.relpath(Path(source).resolve(), path.resolve().parent)).as_posix()
        except ValueError:  # on another drive
            return Path(source).name

    data = saved.study.data
    data = replace(
        data, path=relative(data.path), test_path=data.test_path and relative(data.test_path)
    )
    write_model(path, replace(saved, study=replace(saved.study, data=data)))


def study_of(saved: SavedModel, path: Path) -> Study:
    """The study of the model file at `path`, with full paths to its data."""

    def full(source: str) -> str:
        return os.path.normpath(path.resolve().parent / source)

    data = saved.study.data
    data = replace(data, path=full(data.path), test_path=data.test_path and full(data.test_path))
    return replace(saved.study, data=data)


def round_of(saved: SavedModel, repeated: Run) -> int | None:
    """The round (None is Auto) at which a repeated run gives exactly the saved model."""
    # A run that was stopped by hand is found again at its last round.
    for number in saved.picked_round, len(saved.model.rounds):
        if repeated.model_at(number) == saved.model:
            return number
    raise InputError(tr("Training again gives a different model from the saved one."))


def check_data_unchanged(saved: SavedModel, data: DataChoices) -> None:
    """Refuse, with the cause, unless the study's files are still the ones it was run on."""
    for source, expected in ((data.path, saved.data_sha256), (data.test_path, saved.test_sha256)):
        if source is None:
            continue
        found = _sha256(source)
        if found is None:
            message = tr("The study's data file is not at {path}.")
            raise InputError(message.format(path=source))
        if found != expected:
            message = tr("The study's data file {path} has changed since the model was trained.")
            raise InputError(message.format(path=source))


def _hash_as_read(run: Run, path: str | None) -> str | None:
    files = (one for one in run.cohort.sources if not one.pasted)
    return next((one.sha256 for one in files if path and one.path == Path(path)), None)


def _sha256(source: str) -> str | None:
    try:
        with Path(source).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
