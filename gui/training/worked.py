"""One round's arithmetic, step by step."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from engine.language import tr
from engine.teaching.formulas import Line, WorkedStep
from engine.teaching.round_state import RoundState
from engine.teaching.worked import work_through
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN, Colour, theme
from gui.training.base import RoundPanel


class WorkedPanel(RoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The formulas of the method, with this round's numbers in them.")
        super().__init__(workspace, tr("One round, worked through"), explanation)
        self.sheet = QTextBrowser()
        self.sheet.setProperty("look", "manual")
        self.sheet.setAccessibleName(self.title.text())
        self.sheet.document().setDocumentMargin(0)
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(self.caveat)

    def refresh(self, changes: Change) -> None:
        self.study_round(work_through, self._draw)

    def _draw(self, state: RoundState, stages: list[WorkedStep]) -> None:
        self.title.setText(tr("Round {number:,}, worked through").format(number=state.number))
        place = self.sheet.verticalScrollBar().value()
        self.sheet.setHtml("".join(_stage(*each) for each in enumerate(stages, start=1)))
        self.sheet.verticalScrollBar().setValue(place)


def _stage(number: int, stage: WorkedStep) -> str:
    heading = f"<b>{number}. {escape(stage.title)}.</b> {escape(stage.explanation)}"
    return f'<p style="margin: {GAP}px 0 2px 0">{heading}</p>' + "".join(map(_line, stage.lines))


def _line(line: Line) -> str:
    working, _, value = escape(line.text).rpartition(" = ")
    accent, muted = (theme.colour(meaning).name() for meaning in (Colour.ACCENT, Colour.MUTED))
    remark = f'<span style="color: {muted}">{escape(line.remark)}:</span><br>' * bool(line.remark)
    return (
        f'<p style="margin: 2px 0 2px {MARGIN + GAP}px">{remark}'
        f'<span style="color: {accent}; font-size: large">'
        f"{working} =&nbsp;<b>{value}</b></span></p>"
    )
