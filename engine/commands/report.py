"""`stumpwise report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from ..errors import InputError
from ..model.file import SavedModel, read_model
from ..report.html import write_html
from ..report.report import make_report
from ..report.subject import Subject
from ..tables.cohort import open_cohort
from ..training.saving import as_saved, check_data_unchanged, round_of, study_of
from ..training.trainer import train_to_the_end
from .cli import Result
from .options import overridden


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a saved model")
    parser.add_argument("--out", required=True, metavar="FILE", help="ending in .html or .pdf")
    parser.add_argument("--card-size", type=int, metavar="N", help="predictors on the points card")


def run(arguments: Namespace) -> Result:
    path, out = Path(arguments.model), Path(arguments.out)
    writers = {".html": write_html, ".htm": write_html, ".pdf": arguments.write_pdf}
    if (write := writers.get(out.suffix.lower())) is None:
        raise InputError(f"The name of a report ends in .html or .pdf, and {out.name} does not.")
    saved = read_model(path)
    saved = replace(saved, study=overridden(study_of(saved, path), card_size=arguments.card_size))
    sources = (str(path), saved.study.data.path, saved.study.data.test_path)
    if any(source and Path(source).resolve() == out.resolve() for source in sources):
        raise InputError(f"{out} holds the model or its data. Choose another name.")
    try:
        subject, notes = _rerun(saved, path.name), []
    except InputError as error:
        subject = Subject(saved, model_name=path.name)
        notes = [f"{error} The report gives only what the model file holds."]
    write(make_report(subject), out)
    data = {"out": str(out), "full": subject.run is not None, "notes": notes}
    return Result("\n".join([*notes, f"Wrote {out}"]), data)


def _rerun(saved: SavedModel, model_name: str) -> Subject:
    check_data_unchanged(saved, saved.study.data)
    done = train_to_the_end(open_cohort(saved.study.data), saved.study)
    number = round_of(saved, done)
    again = saved if number == saved.picked_round else as_saved(done, number, saved.study)
    return Subject(again, done, model_name=model_name)
