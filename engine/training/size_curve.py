"""The validation AUC against the number of predictors that the method may have."""

from collections.abc import Iterator

from msgspec import structs

from ..errors import InputError
from ..evaluation.assessment import Assessment
from ..language import tr
from ..progress import Progress, silent
from .run import Run, SizePoint
from .trainer import train_to_the_end

_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50)


def sizes_to_try(run: Run) -> list[int]:
    """Ascending limits on the number of predictors. The last allows them all."""
    method, every = run.study.method, len(run.training.predictors)
    sizes = {*_SIZES, len(method.forced), method.max_predictors or every, every}
    return sorted(size for size in sizes if max(len(method.forced), 1) <= size <= every)


def size_curve(
    run: Run, focus: int, progress: Progress = silent
) -> Iterator[tuple[SizePoint, ...]]:
    """Yield the curve as it grows. Each point is what a run with that limit would report."""
    sizes, points = sizes_to_try(run), []
    for done, size in enumerate(sizes):
        doing = tr("Validating with at most {count:,} predictors").format(count=size)

        def report(_doing: str, share: float, doing: str = doing, done: int = done) -> None:
            progress(doing, (done + share) / len(sizes))

        limited = run
        if size != min(run.study.method.max_predictors or sizes[-1], sizes[-1]):
            method = structs.replace(run.study.method, max_predictors=size)
            limited = train_to_the_end(
                run.cohort, structs.replace(run.study, method=method), report
            )
        report("", 1)  # after a Stop, part of a run is of no use here
        if (rows := limited.validation_at(None)) is None:
            raise InputError(tr("The curve needs validation, which this run does not have."))
        points.append(SizePoint(size, Assessment(rows, focus).auc))
        yield tuple(points)
