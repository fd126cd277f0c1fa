"""`stumpwise predict`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..language import tr
from ..model.applying.batch import check_target, predict_cases, read_cases, write_predictions
from ..model.file import read_model
from ..tables.export import COMMAS, delimited_text
from .cli import Output
from .options import add_reading_options, reading_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help=tr("a saved model"))
    parser.add_argument("file", help=tr("the table to score"))
    parser.add_argument(
        "--out", metavar="CSV", help=tr("a .csv or .xlsx file; else the CSV is printed")
    )
    parser.add_argument(
        "--like-source",
        action="store_true",
        help=tr("write the CSV with the table's own separator and decimal mark"),
    )
    add_reading_options(parser)


def run(arguments: Namespace) -> Output:
    saved = read_model(Path(arguments.model))
    model, data = saved.model, saved.study.data
    if arguments.out:
        sources = arguments.file, arguments.model, data.path, data.test_path
        check_target(Path(arguments.out), sources)
    as_csv = not arguments.out.lower().endswith(".xlsx") if arguments.out else not arguments.json
    if arguments.like_source and not as_csv:
        raise InputError(tr("--like-source only has a use where CSV is written."))
    cases = read_cases(Path(arguments.file), reading_of(arguments), model)
    dialect = cases.dialect if arguments.like_source else COMMAS
    found = predict_cases(cases, model, saved.study.operating, saved.cutoff)
    classes = model.outcome.classes
    counts = np.bincount(found.called, minlength=len(classes)).tolist()
    called = dict(zip(classes, counts, strict=True))
    summary = {
        "rows": len(cases.table),
        "round": len(model.rounds),
        "cutoff": saved.cutoff if len(classes) == 2 else None,
        "called": called,
        "flagged": found.flagged,
        "notes": found.notes,
    }
    notes = [tr("Note: {note}").format(note=note) for note in found.notes]
    if not arguments.out:
        if arguments.json:
            return Output("", summary | {"predictions": found.added.to_dicts()})
        sys.stderr.writelines(f"{note}\n" for note in notes)  # the output is the CSV alone
        return Output(delimited_text(found.frame, dialect).removesuffix("\n"), summary)
    write_predictions(found, Path(arguments.out), dialect)
    cutoff = (
        tr(" at a cut-off of {cutoff:.3g}").format(cutoff=saved.cutoff) if len(classes) == 2 else ""
    )
    lines = [
        tr("Scored {count:,} rows with the model at round {round:,}.").format(
            count=len(cases.table), round=len(model.rounds)
        ),
        tr("Predicted{cutoff}: ").format(cutoff=cutoff)
        + ", ".join(f"{name} {n:,}" for name, n in called.items()),
        tr("Flagged: {flagged:,}").format(flagged=found.flagged),
        *notes,
        tr("Saved as {path}").format(path=arguments.out),
    ]
    return Output("\n".join(lines), summary)
