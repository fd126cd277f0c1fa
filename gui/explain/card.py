"""The points card: its size, its points and risks, what it loses, and printing it."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from engine.language import tr
from engine.model.explaining.card import Card
from engine.progress import Progress
from engine.report.card import CardSheet, no_card_text
from engine.training.card import CardVerdict, judge_card, make_card
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.viewer import View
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
    follows = Change.VIEW | Change.POINT | Change.STUDY

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The model shrunk to a few predictors and whole points, for the bedside.")
        super().__init__(workspace, tr("Points card"), explanation)
        self.sheet: CardSheet | None = None
        self._asked: tuple[View, int] | None = None  # the view and the size of the newest job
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
        self.figures = [label(look="title") for _ in self.names]
        self.judged, self.use = label(look="muted", wrap=True), label(wrap=True)
        self.warnings = label(look="warning", wrap=True)

        side = column(
            self.focus_choice,
            row(label(tr("Predictors, at most")), self.size_field, None),
            *(column(*pair, gap=0) for pair in zip(self.names, self.figures, strict=True)),
            self.judged,
            self.use,
            self.warnings,
            None,
            row(self.print_button, self.pdf_button, None),
            gap=MARGIN,
        )
        self.body.addWidget(split("card", (holder(side), 27), (self.points, 49), (self.totals, 24)))

    def obstacle(self) -> str | None:
        view = self.workspace.view
        if view and view.run is None and not self.workspace.training.running:
            return tr("A points card is made from the training rows, which are not at hand.")
        if view and not (view.run and view.run.finished):
            return tr("The points card is made when training has finished.")
        return super().obstacle()

    def refresh(self, changes: Change) -> None:
        view, size = self.workspace.view, self.workspace.study.card_size
        assert view is not None
        self.focus_choice.follow()
        with QSignalBlocker(self.size_field):
            self.size_field.setValue(size)
        if Change.VIEW in changes or self._asked != (view, size):
            self._make(view, size)
        elif self.sheet:
            self._show(view, self.sheet.card, self.sheet.verdict)

    def _make(self, view: View, size: int) -> None:
        run, number, focus = view.run, view.chosen_round, self.workspace.study.operating.focus
        assert run is not None

        def work(progress: Progress) -> tuple[Card, CardVerdict | None]:
            card, judged = make_card(run, number, focus, size), view.assessment
            return card, judge_card(card, size, run, number, judged, progress) if judged else None

        self._asked, self.sheet = (view, size), None
        # Until the new card is there, the old one must not pass for it.
        for widget in self._results():
            widget.setEnabled(False)
        self.compute(work, lambda found: self._show(view, *found), tr("Making the points card"))

    def _results(self) -> tuple[QWidget, ...]:
        return self.points, self.totals, self.print_button, self.pdf_button, *self.figures

    def _show(self, view: View, card: Card, verdict: CardVerdict | None) -> None:
        assert view.run is not None
        operating, cutoff = self.workspace.study.operating, self.workspace.viewer.cutoff
        self.sheet = sheet = CardSheet(
            card, verdict, view.run, view.chosen_round, operating, cutoff
        )
        for widget in self._results():
            widget.setEnabled(bool(card.items))
        for place, (name, value) in enumerate(zip(self.names, self.figures, strict=True)):
            name.setVisible(verdict is not None)
            value.setVisible(verdict is not None)
            if verdict:
                figure = verdict.figures[place]
                name.setText(figure.name)
                value.setText(figure.text)
                describe(value, figure.name, figure.explanation)
        self.judged.setText(sheet.judged_text)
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
                    lambda at: bands[at][0].feature.name * (bands[at][1] is bands[at][0].bands[0]),
                    values=lambda: [item.feature.name for item, _ in bands],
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
            Field(tr("Called"), lambda at: event * totals[at].called, numeric=True, colour=colour),
        ]
        self.totals.set_rows(len(totals), fields if sheet.makes_calls else fields[:2])

    def _save(self) -> None:
        from gui.report_pdf import write_pdf

        assert self.sheet is not None
        document, title = self.sheet.document(), tr("Save points card")
        if path := ask_save_path(self, title, tr("Points card"), {tr("PDF document"): ("pdf",)}):
            self.workspace.export(path, lambda _progress: write_pdf(document, path))

    def _print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from gui.report_pdf import print_document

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
