"""The points card: its size, its points and risks, what it loses, and printing it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from engine.checks import review
from engine.explain.card import Card
from engine.explain.card_validation import CardValidation, make_card, validate_card
from engine.export.card import CardSheet, no_card_text
from engine.export.writers import write_document
from engine.language import tr
from engine.present.card import card_metrics
from engine.progress import Progress
from engine.result import Result
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import MARGIN, Colour
from gui.widgets.dialogs import ask_save_path
from gui.widgets.focus import FocusChoice
from gui.widgets.layout import column, holder, row, split
from gui.widgets.panel import Panel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import button, describe, label

MOST_PREDICTORS = 20


class CardPanel(Panel):
    needs = Need.RUN
    follows = Change.RESULT | Change.POINT | Change.STUDY

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The model shrunk to a few predictors and whole points, for the bedside.")
        super().__init__(workspace, tr("Points card"), explanation)
        self.sheet: CardSheet | None = None
        self._made: tuple[Card, CardValidation | None] | None = None
        self._size = 0  # of that card
        self.focus_choice = FocusChoice(workspace)
        self.size_field = QSpinBox(minimum=1, maximum=MOST_PREDICTORS)
        self.size_field.setKeyboardTracking(False)
        describe(
            self.size_field, tr("Predictors"), tr("The most predictors that the card may have")
        )
        self.size_field.valueChanged.connect(lambda size: workspace.edit(card_size=size))
        self.points = LazyTable(workspace, tr("Points"))
        self.totals = LazyTable(workspace, tr("From total to risk"))
        self.print_button = button(tr("Print…"), self._print, "primary")
        self.pdf_button = button(tr("Save as PDF…"), self._save)
        self.names = [label(look="muted") for _ in range(3)]
        self.metrics = [label(look="title") for _ in self.names]
        self.validated, self.use = label(look="muted", wrap=True), label(wrap=True)
        self.warnings = label(look="warning", wrap=True)

        side = column(
            self.focus_choice,
            row(label(tr("Predictors, at most")), self.size_field, None),
            *(column(*pair, gap=0) for pair in zip(self.names, self.metrics, strict=True)),
            self.validated,
            self.use,
            self.warnings,
            None,
            row(self.print_button, self.pdf_button, None),
            gap=MARGIN,
        )
        self.body.addWidget(split("card", (holder(side), 27), (self.points, 45), (self.totals, 28)))

    def obstacle(self) -> str | None:
        result = self.workspace.result
        if result and result.run is None and not self.workspace.training.running:
            return tr("A points card is made from the training rows, which are not at hand.")
        if result and not (result.run and result.run.finished):
            return tr("The points card is made when training has finished.")
        return super().obstacle()

    def refresh(self, changes: Change) -> None:
        result, size = self.workspace.result, self.workspace.study.card_size
        assert result is not None
        self.focus_choice.follow()
        with QSignalBlocker(self.size_field):
            self.size_field.setValue(size)
        if Change.RESULT in changes or self._size != size:
            self._made, self._size = None, size
        if self._made is None or Change.POINT in changes:
            self._make(result, size)

    def _make(self, result: Result, size: int) -> None:
        run, number, made = result.run, result.picked_round, self._made
        assert run is not None

        def work(progress: Progress) -> CardSheet:
            if made:  # only the operating point has moved
                return CardSheet(*made, result, review(result))
            card, rows = make_card(run, number, result.focus, size), result.assessment
            validation = validate_card(card, size, run, number, rows, progress) if rows else None
            return CardSheet(card, validation, result, review(result))

        self.sheet = None
        # Until the new card is there, the old one must not pass for it.
        for widget in self._results():
            widget.setEnabled(False)
        self.compute(work, self._show, "" if made else tr("Making the points card"))

    def _results(self) -> tuple[QWidget, ...]:
        return self.points, self.totals, self.print_button, self.pdf_button, *self.metrics

    def _show(self, sheet: CardSheet) -> None:
        self.sheet, self._made = sheet, (sheet.card, sheet.validation)
        card, validation = self._made
        for widget in self._results():
            widget.setEnabled(bool(card.items))
        for place, (name, value) in enumerate(zip(self.names, self.metrics, strict=True)):
            name.setVisible(validation is not None)
            value.setVisible(validation is not None)
            if validation:
                metric = card_metrics(validation)[place]
                name.setText(metric.name)
                value.setText(metric.text)
                describe(value, metric.name, metric.explanation)
        self.validated.setText(sheet.validation_text)
        use = f"{sheet.call_text} {sheet.prevalence_text}"
        self.use.setText(use if card.items else no_card_text())
        self.warnings.setText("\n".join(sheet.warnings))
        self._fill_tables(sheet)

    def _fill_tables(self, sheet: CardSheet) -> None:
        bands = [(item, band) for item in sheet.items for band in item.bands]
        self.points.set_rows(
            len(bands),
            [
                Field(
                    tr("Predictor"),
                    lambda at: (
                        bands[at][0].feature.heading * (bands[at][1] is bands[at][0].bands[0])
                    ),
                    values=lambda: [item.feature.heading for item, _ in bands],
                ),
                Field(
                    tr("Points"),
                    lambda at: f"+{bands[at][1].points}",
                    values=lambda: [band.points for _, band in bands],
                ),
                Field(tr("Value"), lambda at: bands[at][1].text, stretch=True),
            ],
        )
        totals, event = sheet.risk_rows, sheet.card.event

        def colour(at: int) -> Colour | None:
            return Colour.EVENT if totals[at].called else None

        fields = [
            Field(tr("Total"), lambda at: totals[at].totals, numeric=True),
            Field(tr("Risk"), lambda at: totals[at].risk, numeric=True, colour=colour),
            Field(
                tr("Predicted"), lambda at: event * totals[at].called, numeric=True, colour=colour
            ),
        ]
        fields = fields if sheet.makes_calls else fields[:2]
        if totals[0].group:
            fields.append(Field(tr("Group"), lambda at: totals[at].group))
        self.totals.set_rows(len(totals), fields)

    def _save(self) -> None:
        assert self.sheet is not None
        document, title = self.sheet.document(), tr("Save points card")
        if path := ask_save_path(self, title, tr("Points card"), {tr("PDF document"): ("pdf",)}):
            self.workspace.export(path, partial(write_document, document, path))

    def _print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from gui.printing import print_document

        assert self.sheet is not None
        document, printer = self.sheet.document(), QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(document.title)
        dialog = QPrintDialog(printer, self)
        accepted = dialog.exec()
        dialog.deleteLater()
        if accepted:
            self.workspace.worker.submit(
                printer, lambda _progress: print_document(document, printer), lambda _: None
            )
