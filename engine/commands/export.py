"""`stumpwise export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..export.calculator import write_calculator
from ..export.model import as_saved
from ..files import refuse_to_overwrite
from ..language import tr
from ..model.file import read_model
from ..project_file import is_project_file, read_project
from ..project_validation import shown_on_cohorts
from .cli import Output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help=tr("a saved model or project"))
    parser.add_argument("--out", required=True, metavar="FILE", help=tr("ending in .html"))


def run(arguments: Namespace) -> Output:
    path, out = Path(arguments.model), Path(arguments.out)
    refuse_to_overwrite(out, [path])
    if is_project_file(path):
        project = read_project(path)
        if (result := project.result()) is None:
            raise InputError(
                tr("{name} holds no model yet. Open it, train, and save it.").format(name=path.name)
            )
        write_calculator(as_saved(result), out, shown_on_cohorts(project))
    else:
        write_calculator(read_model(path), out)
    return Output(tr("Wrote {out}").format(out=out), {"out": str(out)})
