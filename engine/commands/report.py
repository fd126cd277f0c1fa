"""`stumpwise report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..export.report import make_report
from ..export.writers import writer_for
from ..files import refuse_to_overwrite
from ..language import tr
from ..links import file_name
from ..model.file import read_model
from ..project_file import is_project_file, read_project
from ..reopening import result_again, retrain, saved_cohort
from ..result import Result, result_of
from .cli import Output
from .options import overridden


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a saved model or project")
    parser.add_argument("--out", required=True, metavar="FILE", help="ending in .html or .pdf")
    parser.add_argument("--card-size", type=int, metavar="N", help="predictors on the points card")


def run(arguments: Namespace) -> Output:
    path, out = Path(arguments.model), Path(arguments.out)
    write, is_project = writer_for(out, arguments.write_pdf), is_project_file(path)
    result, notes = (_of_project(path), []) if is_project else _of_model(path)
    refuse_to_overwrite(out, [path, result.study.data.path, result.study.data.test_path])
    size = overridden(result.study, card_size=arguments.card_size).card_size
    result = result.at(result.operating, size, result.frozen_cutoff)
    write(make_report(result, None if is_project else file_name(path)), out)
    data = {"out": str(out), "full": result.run is not None, "notes": notes}
    return Output("\n".join([*notes, f"Wrote {out}"]), data)


def _of_project(path: Path) -> Result:
    if (result := read_project(path).result()) is None:
        raise InputError(f"{path.name} holds no model yet. Open it, train, and save it.")
    return result


def _of_model(path: Path) -> tuple[Result, list[str]]:
    saved = read_model(path)
    try:
        again = retrain(saved, saved_cohort(saved))
        if again.same:
            return result_again(saved, again), []
        cause = tr("Training again gives a different model from the saved one.")
    except InputError as error:
        cause = str(error)
    return result_of(saved), [f"{cause} The report gives only what the model file holds."]
