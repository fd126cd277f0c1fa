"""`stumpwise report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..export.everything import export_everything
from ..export.material import Material, subgroups_of
from ..export.report import make_report, section_titles
from ..export.writers import write_document, writer_for
from ..files import refuse_to_overwrite
from ..language import tr
from ..links import file_name
from ..model.file import read_model
from ..project import Project
from ..project_file import is_project_file, read_project
from ..reopening import result_again, retrain, saved_cohort
from ..result import Result, result_of
from .cli import Output
from .options import add_list, overridden


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help=tr("a saved model or project"))
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--out", metavar="FILE", help=tr("ending in .docx, .html or .pdf"))
    target.add_argument(
        "--everything",
        metavar="FOLDER",
        help=tr("a new folder: reports, figures, tables and model"),
    )
    parser.add_argument(
        "--card-size", type=int, metavar="N", help=tr("predictors on the points card")
    )
    keys = list(section_titles())
    parser.add_argument(
        "--sections",
        nargs="+",
        choices=keys,
        metavar="NAME",
        help=tr("only these: ") + " ".join(keys),
    )
    add_list(
        parser, "--subgroups", "COL", tr("give the performance for each value of these columns")
    )


def run(arguments: Namespace) -> Output:
    path, out = Path(arguments.model), Path(arguments.out or arguments.everything)
    if arguments.out:
        writer_for(out)  # a wrong ending is refused before the slow part
    if arguments.subgroups and "subgroups" not in (arguments.sections or ["subgroups"]):
        raise InputError(tr("--subgroups has no use unless --sections has subgroups."))
    project = read_project(path) if is_project_file(path) else None
    result, notes = (_of_project(project, path), []) if project else _of_model(path)
    refuse_to_overwrite(out, [path, result.study.data.path, result.study.data.test_path])
    size = overridden(result.study, card_size=arguments.card_size).card_size
    result = result.at(result.operating, size, result.frozen_cutoff)
    model_name = None if project else file_name(path)
    subgroups = tuple(arguments.subgroups) or (subgroups_of(project, result) if project else ())
    material = Material(result, project, model_name, subgroups)
    if arguments.out:
        write_document(make_report(material, arguments.sections), out)
    else:
        export_everything(material, out, arguments.sections)
    data = {"out": str(out), "full": result.run is not None, "notes": notes}
    return Output("\n".join([*notes, tr("Wrote {out}").format(out=out)]), data)


def _of_project(project: Project, path: Path) -> Result:
    if (result := project.result()) is None:
        raise InputError(
            tr("{name} holds no model yet. Open it, train, and save it.").format(name=path.name)
        )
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
    return result_of(saved), [
        tr("{cause} The report gives only what the model file holds.").format(cause=cause)
    ]
