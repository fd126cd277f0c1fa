"""`stumpwise update`."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..checks import review
from ..errors import InputError
from ..export.model import export_model
from ..files import refuse_to_overwrite
from ..language import tr
from ..links import file_name
from ..model.file import read_model
from ..present.checkup import metric_headings
from ..present.updates import update_text
from ..project import Project
from ..project_updates import with_update
from ..project_validation import Readings, check_up, update_from
from ..reopening import saved_cohort
from ..tables.source import read_source
from ..updating.checkup import Appraisal
from ..updating.records import CohortFile
from .cli import Output, check_lines, checks_json
from .options import add_reading_options, reading_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help=tr("a saved model, which stays as it is"))
    parser.add_argument("file", help=tr("a table of new patients that has the outcome"))
    parser.add_argument("--save", required=True, metavar="NEW", help=tr("the updated model's file"))
    parser.add_argument(
        "--slope", action="store_true", help=tr("correct the slope, and not only the level")
    )
    add_reading_options(parser)


def run(arguments: Namespace) -> Output:
    saved, target = read_model(Path(arguments.model)), Path(arguments.save)
    data = saved.study.data
    refuse_to_overwrite(target, [arguments.model, arguments.file, data.path, data.test_path])
    source, cohort = read_source(Path(arguments.file)), None
    file = CohortFile(source, reading_of(arguments), file_name(source.path))
    with suppress(InputError):  # the training rows serve only to be looked for in the new file
        cohort = saved_cohort(saved)
    project = Project.of_model(saved, cohort).with_cohort_files((file,))
    readings: Readings = {}
    before = check_up(project, readings=readings).appraisals[1]
    update = update_from(project, before, saved, "slope" if arguments.slope else "level")
    after = check_up(with_update(project, update), readings=readings).appraisals[2]
    result, record = after.result, update.saved.updates[-1]
    export_model(result, target)

    found: dict[str, Any] = {
        "saved": arguments.save,
        "rows": record.rows,
        "remedy": record.remedy,
        "slopes": record.slopes,
        "intercepts": record.intercepts,
        "cutoff": result.cutoff,
        "before": _json(before),
        "after": _json(after),
        "checks": checks_json(review(result)),
        "notes": before.notes,
    }
    lines = [
        *check_lines(found["checks"]),
        _line(tr("Frozen"), before),
        _line(tr("Updated (cross-validated)"), after),
        update_text(record),
        *(tr("Note: {note}").format(note=note) for note in before.notes),
        tr("Saved as {path}").format(path=arguments.save),
    ]
    return Output("\n".join(lines), found)


def _json(appraisal: Appraisal) -> dict[str, Any]:
    keys = "observed predicted auc calibration_intercept calibration_slope brier net_benefit"
    return {"verdict": appraisal.verdict.grade} | {
        key: appraisal.metrics[key].value for key in keys.split()
    }


def _line(name: str, appraisal: Appraisal) -> str:
    metrics = ", ".join(f"{one.title} {one.text(appraisal)}" for one in metric_headings())
    return f"{name}: {appraisal.verdict.title}. {metrics}"
