"""`stumpwise train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from ..errors import InputError
from ..export.model import export_model
from ..language import tr
from ..model.file import read_model
from ..reopening import result_again, retrain, saved_cohort
from ..result import Result, result_of
from ..tables.cohort import open_cohort
from ..tables.table import NameIndex
from ..training.trainer import train_to_the_end
from .cli import Output
from .preparing import names_of, with_preparation
from .steering import refuse_idle_steering
from .train_options import add_train_options, study_of
from .train_summary import summary_json, summary_text

_GO_WITH_A_STUDY = ("study", "save", "json")


def add_arguments(parser: ArgumentParser) -> None:
    add_train_options(parser)


def run(arguments: Namespace) -> Output:
    result, notes = _repeated(arguments) if arguments.study else (_trained(arguments), [])
    if arguments.save:
        export_model(result, Path(arguments.save))
    assert result.run is not None
    data = summary_json(result, result.run, notes)
    return Output(summary_text(result.run, data, arguments.save), data)


def _trained(given: Namespace) -> Result:
    study = study_of(given)
    cohort = open_cohort(with_preparation(study.data, given))
    data = replace(study.data, derived=cohort.choices.derived, combining=cohort.choices.combining)
    study = replace(study, data=data, names=names_of(given, cohort))
    outcome, names = cohort.choices.outcome, NameIndex(cohort.table.names)
    if outcome and names.find(outcome) in map(names.find, (*given.ignore, *given.keep)):
        raise InputError(
            tr('"{outcome}" is the outcome, so --ignore and --keep cannot name it.').format(
                outcome=outcome
            )
        )
    many = cohort.dataset is not None and len(cohort.dataset.outcome.classes) > 2
    if many and study.operating.miss_cost != 1 and study.method.rebalance != "cost":
        raise InputError(tr("--cost-ratio needs one event: name it after --positive."))
    if many and study.operating.risk_groups.boundaries:
        raise InputError(tr("--risk-groups needs one event: name it after --positive."))
    refuse_idle_steering(study.method, cohort)
    return result_of(train_to_the_end(cohort, study))


def _repeated(arguments: Namespace) -> tuple[Result, list[str]]:
    given = (
        name
        for name, value in vars(arguments).items()
        if value not in (None, []) and value is not False
    )
    if other := next((name for name in given if name not in _GO_WITH_A_STUDY), None):
        option = tr("A file") if other == "file" else "--" + other.replace("_", "-")
        raise InputError(
            tr("{option} cannot go with --study, which repeats a run as it was.").format(
                option=option
            )
        )
    saved = read_model(Path(arguments.study))
    again = retrain(saved, saved_cohort(saved))
    differs = tr("Training again gave a different model from the saved one.")
    return result_again(saved, again), [] if again.same else [differs]
