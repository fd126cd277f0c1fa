"""From a result to a model file, which holds no patient."""

from pathlib import Path

from ..checks import review
from ..files import refuse_to_overwrite
from ..model.file import SavedModel, Summary, write_model
from ..present.risk_groups import outcomes_of
from ..present.runs import result_notes
from ..result import Result, result_of


def export_model(result: Result, path: Path) -> None:
    refuse_to_overwrite(path, [result.study.data.path, result.study.data.test_path])
    write_model(path, as_saved(result))


def as_saved(result: Result) -> SavedModel:
    """With the cut-off on show, and its own validation metrics. It resamples, so it is slow."""
    if result.external:
        source = result.run or result.saved
        assert source is not None
        own = result_of(source, result.picked_round, operating=result.operating)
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
        model=result.model,
    )
