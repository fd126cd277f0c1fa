"""A whole file: scoring it, and saving the results."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox

from engine.explain.shift import Shift, find_shifts
from engine.language import tr
from engine.present.card_use import with_totals
from engine.present.formats import percent_text
from engine.progress import Progress
from engine.result import Result
from engine.study import Reading
from engine.tables.table import listed
from gui.predict.basis import basis_text
from gui.predict.card import LastCard, has_card
from gui.predict.tables import ScoredTable
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import TIGHT
from gui.widgets.dialogs import ask_open_path, ask_save_path, export_kinds, table_kinds
from gui.widgets.layout import column, holder, row, split
from gui.widgets.notes import Notes
from gui.widgets.panel import Panel
from gui.widgets.reading import reread
from gui.widgets.shifts import shift_fields, shift_text
from gui.widgets.table import LazyTable
from gui.widgets.text import ElidedLabel, button, describe, label

if TYPE_CHECKING:
    from engine.model.applying.batch import Cases, ScoredCases

_READING = "reading cases"


class FilePanel(Panel):
    needs = Need.MODEL
    follows = Change.RESULT | Change.POINT | Change.STUDY

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Choose a table of any readable format. Its columns are matched by name, and every row "
            "is kept as it is, with a risk, a prediction and any flags added."
        )
        super().__init__(workspace, tr("A whole file"), explanation)
        self._cases: Cases | None = None
        self._predictions: ScoredCases | None = None  # never out of date
        self._reading = Reading()  # as it was asked for
        self._add_controls()
        self.hint = label(explanation, "muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.summary, self.notes = label(wrap=True), Notes()
        self.rows, self.shifted = ScoredTable(workspace), ElidedLabel()
        self.shifts = LazyTable(workspace, tr("Shifted predictors"))
        above = holder(column(self.summary, self.notes, self.rows, gap=TIGHT))
        below = holder(column(self.shifted, self.shifts, gap=TIGHT))
        self._results = split("predict-file", (above, 3), (below, 2), vertical=True)
        self.body.addWidget(self.hint, 1)
        self.body.addWidget(self._results, 1)
        workspace.changed.connect(self._forget)
        workspace.changed.connect(self._card.forget)

    def _add_controls(self) -> None:
        self.choose = button(tr("Choose a file…"), self._choose)
        self.name, self.sheet = ElidedLabel(look="title"), QComboBox()
        describe(self.sheet, tr("Sheet"))
        self.sheet.textActivated.connect(self._read_sheet)
        self.only_flagged = QCheckBox(tr("Only flagged rows"))
        self.only_flagged.toggled.connect(lambda: self._show_rows())
        self.save = button(tr("Save results…"), self._save, "primary")
        self.with_card, self._card = QCheckBox(tr("Points card too")), LastCard()
        describe(
            self.with_card,
            self.with_card.text(),
            tr("Add each row's total on the card, and its risk."),
        )
        self.with_card.toggled.connect(lambda: self.redraw())
        ends = self.with_card, self.only_flagged, self.save
        self.body.addLayout(row(self.choose, self.name, self.sheet, None, *ends))

    def refresh(self, changes: Change) -> None:
        result, cases = self.workspace.result, self._cases
        assert result is not None
        read_by = cases and (cases.features, cases.table.transform)
        if cases and read_by != (result.model.features, result.model.transform):
            self._cases = None  # another model may read it another way
            self._read(cases.path, self._reading)
        self._predictions = None
        self._show_controls()
        if (cases := self._cases) is None:
            return
        operating, cutoff = result.operating, result.cutoff
        with_card = self.with_card.isChecked() and has_card(result)
        training = result.run.training.predictors if result.run else result.training_rows

        def work(progress: Progress) -> "tuple[ScoredCases, list[Shift]]":
            from engine.model.applying.batch import predict_cases

            predictions = predict_cases(cases, result.model, operating, cutoff)
            if with_card and (card := self._card.of(result)).items:
                predictions = with_totals(predictions, card, operating, cutoff)
            return predictions, find_shifts(result.model, cases.table.columns, training, progress)

        self.compute(work, partial(self._show, result, cutoff))

    def _forget(self, changes: Change) -> None:
        if Change.OPENED in changes:
            for job in _READING, id(self):
                self.workspace.worker.cancel(job)
            self._take(None)

    def _choose(self) -> None:
        if path := ask_open_path(self, tr("Choose a file to score"), table_kinds()):
            self._read(path, Reading())

    def _read_sheet(self, sheet: str) -> None:
        if self._cases:
            self._read(self._cases.path, Reading(sheet=sheet))

    def _read(self, path: Path, reading: Reading) -> None:
        """A refusal leaves the earlier file on show."""
        workspace, result = self.workspace, self.workspace.result
        assert result is not None

        def work(progress: Progress) -> "Cases":
            from engine.model.applying.batch import read_cases

            return read_cases(path, reading, result.model, progress)

        def done(cases: "Cases") -> None:
            self._reading = reading
            self._take(cases)

        workspace.messages.clear("refusal")
        doing = tr("Reading {name}").format(name=path.name)
        remedy = reread(self, workspace, str(path), reading, partial(self._read, path))
        refused = partial(workspace.messages.refuse, remedy=remedy)
        workspace.worker.submit(
            _READING, work, done, doing=doing, refused=refused, ended=self._show_controls
        )

    def _take(self, cases: "Cases | None") -> None:
        self._cases = self._predictions = None
        self._show_rows()
        self.shifts.set_rows(0, [])
        self.notes.show_notes([])
        self.shifted.setText("")
        self.summary.setText(tr("Scoring…"))
        self._cases = cases
        self.redraw()

    def _show_controls(self) -> None:
        cases = self._cases
        for widget in self._results, self.name, self.only_flagged, self.save:
            widget.setVisible(cases is not None)
        self.with_card.setVisible(cases is not None and has_card(self.workspace.result))
        self.hint.setVisible(cases is None)
        self.sheet.setVisible(cases is not None and len(cases.table.sheets) > 1)
        self.save.setEnabled(self._predictions is not None)
        if cases is None:
            return
        self.name.setText(cases.path.name)
        self.sheet.clear()
        self.sheet.addItems(cases.table.sheets)
        self.sheet.setCurrentText(cases.table.reading.sheet or "")

    def _show(
        self, result: Result, cutoff: float, found: "tuple[ScoredCases, list[Shift]]"
    ) -> None:
        self._predictions, shifts = found
        basis = basis_text(result)
        summary = _summary(self._predictions, result.model.outcome.classes, cutoff)
        self.summary.setText(f"{summary} {basis}")
        self.notes.show_notes(self._predictions.notes)
        self.shifted.setText(shift_text(shifts, against_rows=result.run is not None))
        self.shifts.set_rows(len(shifts), shift_fields(shifts))
        self._show_rows()
        self._show_controls()

    def _show_rows(self) -> None:
        self.rows.show_rows(self._predictions, self.only_flagged.isChecked())

    def _save(self) -> None:
        from engine.model.applying.batch import write_predictions

        predictions, result = self._predictions, self.workspace.result
        if predictions is None or result is None:
            return
        name = tr("{name} scored").format(name=predictions.cases.path.stem)
        if path := ask_save_path(self, tr("Save results"), name, export_kinds()):
            news = tr("Saved {name}, scored at round {number:,}").format(
                name=path, number=result.round
            )
            write = partial(write_predictions, predictions, path, predictions.cases.dialect)
            self.workspace.export(path, lambda _: write(), news=news)


def _summary(predictions: "ScoredCases", classes: tuple[str, ...], cutoff: float) -> str:
    counts = np.bincount(predictions.called, minlength=len(classes))
    called = listed([f"{count:,} “{name}”" for name, count in zip(classes, counts, strict=True)], 6)
    text = tr("{rows:,} rows, of which {flagged:,} are flagged. Predicted: {called}.")
    if len(classes) == 2:
        text = tr(
            "{rows:,} rows, of which {flagged:,} are flagged. Predicted at {cutoff}: {called}."
        )
    return text.format(
        rows=counts.sum(), flagged=predictions.flagged, called=called, cutoff=percent_text(cutoff)
    )
