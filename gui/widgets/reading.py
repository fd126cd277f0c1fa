"""Import options: overruling how a file is read, when it looks wrong or was refused."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.errors import InputError
from engine.language import tr
from engine.links import file_name
from engine.progress import Progress
from engine.study import Reading
from engine.tables.cells import RAW_COLUMNS, RawRows, Request
from engine.tables.preview import Preview, preview
from engine.tables.readers import ROW_OPTIONS
from engine.tables.respelling import RespeltError
from engine.tables.source import Source, read_source
from engine.tables.table import Table
from gui.state.messages import Remedy
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.layout import card, column, row
from gui.widgets.mapping import MappingDialog
from gui.widgets.notes import Notes
from gui.widgets.raw_cells import RawCells
from gui.widgets.reading_form import ReadingForm
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, button, label

SIZE = QSize(1100, 680)
FORM_WIDTH = 42  # characters
_NO_ROWS = RawRows((), ())


class ReadingDialog(QDialog):
    """Each change is tried at once on the file. Nothing else changes until it is applied."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        file: Path | Source,
        reading: Reading,
        apply: Callable[[Reading], None],
    ) -> None:
        super().__init__(parent)
        self._worker, self._file, self._reading = workspace.worker, file, reading
        self._raw: RawRows | None = None  # while they hold for the reading
        name = file_name(file.path if isinstance(file, Source) else file)
        self.setWindowTitle(tr("Import options for {name}").format(name=name))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(SIZE.boundedTo(parent.window().size()))
        self.form, self.cells = ReadingForm(reading), RawCells()
        self.table = LazyTable(workspace, tr("The table as it is read"))
        self.summary, self.notes = label(tr("Reading…"), "title"), Notes()
        self.problem = label(look="error", wrap=True)
        self.automatic = button(tr("Find the rows automatically"), self._free_rows, "link")
        self.apply = button(tr("Apply"), self.accept, "primary")
        self._arrange()
        self.apply.setDefault(True)
        self.form.changed.connect(self._change)
        self.cells.changed.connect(self._change)
        self.accepted.connect(lambda: apply(self._reading))
        self.finished.connect(lambda: self._worker.cancel(id(self)))
        self._try()

    def _arrange(self) -> None:
        advice = ElidedLabel(
            tr("Tick the header rows, and the first and last row of data."), "muted"
        )
        head = row(label(tr("The file"), "title"), advice, self.automatic)
        head.setStretch(1, 1)
        self._pointing = card(head, self.cells)
        self._pointing.hide()
        self.problem.hide()
        result = card(self.summary, self.problem, self.notes, self.table)
        views = column(self._pointing, result)
        views.setStretch(0, 5)
        views.setStretch(1, 4)
        options = card(self.form, None)
        options.setFixedWidth(FORM_WIDTH * self.fontMetrics().averageCharWidth() + 2 * MARGIN)
        cancel = button(tr("Cancel"), self.reject)
        buttons = row(label(tr("Your file is never changed."), "muted"), None, cancel, self.apply)
        self.setLayout(column(row(options, views), buttons, margin=MARGIN))

    def _free_rows(self) -> None:
        self._change(dict.fromkeys(ROW_OPTIONS))

    def _change(self, fields: dict[str, Any]) -> None:
        if "sheet" in fields:
            fields = fields | dict.fromkeys(ROW_OPTIONS)
        if fields.keys() & {"sheet", "separator", "encoding"}:
            self._raw = None
        self._reading = replace(self._reading, **fields)
        if self._raw:  # the tick shows at once, and the next click builds on it
            self.cells.show_rows(self._raw, replace(self.cells.cells.reading, **fields))
        self._try()

    def _try(self) -> None:
        file, reading, raw = self._file, self._reading, self._raw

        def work(progress: Progress) -> tuple[Source, Preview]:
            source = file if isinstance(file, Source) else read_source(file)
            return source, preview(Request(source, reading, progress), raw)

        self.summary.setText(tr("Reading…"))
        self.automatic.setEnabled(any(getattr(reading, one) is not None for one in ROW_OPTIONS))
        self._worker.submit(id(self), work, self._show, refused=self._show_problem)

    def _show(self, found: tuple[Source, Preview]) -> None:
        self._file, shown = found
        self._raw, table = shown.raw, shown.table
        self.form.show_preview(shown, self._reading)
        self._pointing.setVisible(shown.raw is not None)
        self.cells.show_rows(shown.raw or _NO_ROWS, table.reading if table else self._reading)
        self._show_problem(shown.problem)
        if table:
            size = tr("Read as {rows:,} rows and {columns:,} columns")
            self.summary.setText(size.format(rows=len(table), columns=len(table.columns)))
            self.notes.show_notes(table.notes)
            self.table.set_rows(len(table), _fields(table))

    def _show_problem(self, problem: str) -> None:
        self.summary.setText(tr("No table comes of these options"))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.apply.setEnabled(not problem)
        self.notes.show_notes([])
        self.table.set_rows(0, [])


def _fields(table: Table) -> list[Field]:
    return [Field(one.name, one.text, one.kind == "number") for one in table.columns[:RAW_COLUMNS]]


def reread(
    parent: QWidget,
    workspace: Workspace,
    path: str,
    reading: Reading,
    apply: Callable[[Reading], None],
) -> Remedy | None:
    """What a refusal of this file offers: Import options, or to map the values that caused it."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises where access is denied)
        return None

    class ImportOptions(Remedy):
        def for_error(self, error: InputError) -> Remedy:
            cause = error.__cause__ or error  # that of a test file is wrapped
            if not isinstance(cause, RespeltError):
                return self
            dialog = partial(MappingDialog, parent, cause.offers, reading, apply)
            return Remedy(tr("Map the values…"), lambda: dialog().open())

    dialog = partial(ReadingDialog, parent, workspace, Path(path), reading, apply)
    return ImportOptions(tr("Import options…"), lambda: dialog().open())
