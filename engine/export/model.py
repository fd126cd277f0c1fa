"""From a result to a model file, which holds no patient."""

from pathlib import Path

from ..checks import review
from ..errors import InputError
from ..files import refuse_to_overwrite
from ..language import tr
from ..model.file import SavedModel, Summary, read_model, write_model
from ..present.risk_groups import outcomes_of
from ..present.runs import result_notes
from ..result import Result, result_of
from ..updating.remedies import fingerprint


def export_model(result: Result, path: Path) -> None:
    refuse_to_overwrite(path, [result.study.data.path, result.study.data.test_path])
    _refuse_to_replace_a_parent(result, path)
    write_model(path, as_saved(result))


def _refuse_to_replace_a_parent(result: Result, path: Path) -> None:
    parents = {update.parent for update in result.saved.updates} if result.saved else set()
    try:
        is_parent = bool(parents) and fingerprint(read_model(path).model) in parents
    except InputError:  # no model is there
        return
    if is_parent:
        message = tr("{name} holds the model that this one was updated from. Choose another name.")
        raise InputError(message.format(name=path))


def as_saved(result: Result) -> SavedModel:
    """With the cut-off on show, and its own validation metrics. It resamples, so it is slow."""
    if result.external:
        source = result.run or result.saved
        assert source is not None
        own = result_of(source, result.picked_round, None, result.operating, result.validation)
        result = own.at(result.portable_operating, result.study.card_size, result.cutoff)
    data_sha256, test_sha256 = result.hashes
    summary = None
    if result.validated_on:
        summary = Summary(result.validated_on, result.metrics, outcomes_of(result))
    return SavedModel(
        study=result.public_study,
        data_sha256=data_sha256,
        test_sha256=test_sha256,
        training_rows=result.training_rows,
        picked_round=result.picked_round,
        cutoff=result.cutoff,
        exploratory=result.exploratory,
        validation=summary,
        notes=result_notes(result),
        checks=tuple(review(result)),
        withheld=tuple(sorted(result.withheld)),
        roles=result.saved.roles if result.saved else result.roles,
        updates=result.saved.updates if result.saved else (),
        model=result.model,
    )
