"""The points card on the Predict page: the total of the case in the form."""

from engine.errors import InputError
from engine.explain.card import Card
from engine.explain.card_validation import make_card
from engine.explain.case import entered, make_case
from engine.language import tr
from engine.present.card import RiskRow
from engine.present.card_use import CardLine, card_lines, rows_by_total
from engine.progress import Progress
from engine.result import Result
from gui.predict.form import CaseForm
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.layout import column
from gui.widgets.panel import Follower
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import label


class LastCard:
    """Keeps the card that it made last, since making one is slow. Ask it in the worker."""

    _made: tuple[object, Card] | None = None

    def of(self, result: Result) -> Card:
        assert result.run is not None
        wanted = result.run, result.picked_round, result.focus, result.study.card_size
        made = self._made
        if made is None or made[0] != wanted:
            made = self._made = wanted, make_card(*wanted)
        return made[1]

    def forget(self, changes: Change) -> None:
        if Change.RUN in changes:
            self._made = None


def has_card(result: Result | None) -> bool:
    return bool(result and result.run and result.run.finished)


class CardTotal(Follower):
    needs = Need.MODEL
    follows = Change.RESULT | Change.POINT | Change.STUDY

    def __init__(self, workspace: Workspace, form: CaseForm) -> None:
        super().__init__(workspace)
        self._form, self._card = form, LastCard()
        self.total, self.table = label(look="title", wrap=True), LazyTable(workspace, tr("Points"))
        self.body.addWidget(self.total)
        self.body.addWidget(self.table)
        self.setLayout(column(self._faces))
        self._faces.show()
        form.edited.connect(self.redraw)
        workspace.changed.connect(self._card.forget)

    def obstacle(self) -> str | None:
        if not has_card(self.workspace.result):
            return tr("A points card is made from the training rows of a finished run.")
        return None

    def refresh(self, changes: Change) -> None:
        result, typed, case = self.workspace.result, dict(self._form.typed), self._form.case
        assert result is not None

        def work(_progress: Progress) -> tuple[list[CardLine], list[RiskRow]]:
            if not (card := self._card.of(result)).items:
                raise InputError(tr("This model has no points card."))
            columns = entered(result.model, make_case(result.model.inputs, typed, case))
            return card_lines(card, columns), rows_by_total(card, result.operating, result.cutoff)

        self.compute(work, lambda found: self._show(result.event, *found))

    def _show(self, event: str, lines: list[CardLine], risks: list[RiskRow]) -> None:
        total = sum(line.points for line in lines)
        text = tr("Total {total} of {most}. The card's risk of “{event}” is {risk}.")
        self.total.setText(
            text.format(total=total, most=len(risks) - 1, event=event, risk=risks[total].risk)
        )
        fields = [
            Field(tr("Points"), lambda at: f"+{lines[at].points}", numeric=True),
            Field(tr("Predictor"), lambda at: lines[at].predictor),
            Field(tr("Value"), lambda at: lines[at].value, stretch=True),
        ]
        self.table.set_rows(len(lines), fields)
