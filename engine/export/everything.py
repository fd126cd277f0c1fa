"""One folder with the report, each figure, the tables, the card, the calculator and the model."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import get_args

import xlsxwriter

from ..errors import InputError
from ..files import scratch_folder
from ..language import tr
from ..model.file import SUFFIX
from .calculator import calculator_bytes
from .document import Document, Grid
from .figures import USUAL, Format, figure_bytes
from .material import Material
from .model import as_saved, export_model
from .pictures import plates_of
from .report import make_report
from .writers import writer_for

MODEL_NAME = "model" + SUFFIX
_PLAIN_NUMBER = re.compile(r"-?\d{1,3}(,\d{3})*(\.(?P<decimals>\d+))?")


def export_everything(material: Material, folder: Path, wanted: Collection[str] | None) -> None:
    """The folder appears whole or not at all, and replaces nothing."""
    try:
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            text = tr("{name} is there already. Choose a new name for the folder.")
            raise InputError(text.format(name=folder))
        # Beside the folder, so that the model's link to its data holds after the renaming.
        with scratch_folder(folder) as draft:
            for name, content in _files(replace(material, model_name=MODEL_NAME), wanted):
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(content)
            export_model(material.result, draft / MODEL_NAME)
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        text = tr("{name} could not be written: {cause}.")
        raise InputError(text.format(name=folder, cause=error.strerror or error)) from error


def _files(material: Material, wanted: Collection[str] | None) -> Iterator[tuple[str, bytes]]:
    report = make_report(material, wanted)
    for name in "report.docx", "report.html", "report.pdf":
        yield name, writer_for(Path(name))(report, material.progress)
    yield "tables.xlsx", workbook_bytes(report)
    yield "calculator.html", calculator_bytes(as_saved(material.result), material.on_cohorts)
    if material.card and material.card.card.items:
        name = "points card.pdf"
        yield name, writer_for(Path(name))(material.card.document(), material.progress)
    plates = plates_of(report)
    for plate, settings in plates.items():
        material.progress(tr("Saving each figure"), plate.number / len(plates))
        title = " ".join(re.findall(r"\w+", plate.drawing.title))[:50]
        for format in get_args(Format):
            content = figure_bytes(plate.drawing, format, replace(settings, dpi=USUAL.dpi))
            yield f"figures/{plate.number:02} {title}".rstrip() + f".{format}", content


def workbook_bytes(report: Document) -> bytes:
    """A sheet for each numbered table. Text is written as text, so none becomes a formula."""
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as workbook:
        heading = workbook.add_format({"bold": True, "text_wrap": True, "bottom": 1})
        for grid in (one for one in report.blocks() if isinstance(one, Grid) and one.number):
            sheet = workbook.add_worksheet(grid.label)
            sheet.write_string(0, 0, f"{grid.label}. {grid.caption}")
            for column, (title, share) in enumerate(zip(grid.header, grid.widths, strict=True)):
                sheet.set_column(column, column, 130 * share)
                sheet.write_string(2, column, title, heading)
            for row, cells in enumerate(grid.rows, start=3):
                for column, text in enumerate(cells):
                    if column in grid.numeric and (number := _PLAIN_NUMBER.fullmatch(text)):
                        digits = f"#,##0.{'0' * len(number['decimals'] or '')}".rstrip(".")
                        look = workbook.add_format({"num_format": digits})
                        sheet.write_number(row, column, float(text.replace(",", "")), look)
                    else:
                        sheet.write_string(row, column, text.replace("\n", " "))
            if grid.note:
                sheet.write_string(len(grid.rows) + 4, 0, grid.note)
    return file.getvalue()
