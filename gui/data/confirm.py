"""Confirming the outcome, and saying which columns are known at the time of prediction."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.language import tr
from engine.tables.table import listed
from gui.data.checklist import Checklist
from gui.data.edits import with_roles
from gui.data.names import NameSearch
from gui.data.outcome import OutcomePicker
from gui.data.questions import CellQuestions
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.layout import card, column, row
from gui.widgets.text import ElidedLabel, button, label

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort

SIZE = QSize(1040, 640)


class ConfirmDialog(QDialog):
    """The outcome changes at once, because the suspects depend on it. The ticks wait."""

    def __init__(self, parent: QWidget, workspace: Workspace, train: Callable[[], None]) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._ticked, self._has_outcome = 0, False
        self.setWindowTitle(tr("Confirm the outcome and the predictors"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(SIZE.boundedTo(parent.size()))
        self.outcome = OutcomePicker(workspace)
        self.questions = CellQuestions(workspace)
        self.finished.connect(self.questions.stop)
        self.checklist = Checklist()
        self.answers = self.checklist.answers
        self.search = NameSearch(self._list)
        self.advice = label(look="muted", wrap=True)
        self.others, self.tally = ElidedLabel(look="muted"), label()
        self.tick_all = button(tr("Tick all"), lambda: self._tick_shown(True), "link")
        self.untick_all = button(tr("Untick all"), lambda: self._tick_shown(False), "link")
        self.cancel = button(tr("Not now"), self.reject)
        self.confirm = button(tr("Confirm"), lambda: self._accept(None))
        self.train = button(tr("Confirm and train"), lambda: self._accept(train), "primary")
        self._arrange()
        self.answers.changed.connect(self._count)
        workspace.changed.connect(self._follow)
        workspace.worker.activity_changed.connect(self._enable)
        self._follow(Change.COHORT)
        self.train.setDefault(True)
        self.checklist.setFocus()

    def _arrange(self) -> None:
        what = card(label(tr("1. What should the model predict?"), "title"), self.outcome)
        question = label(tr("2. Which columns are known at the time of prediction?"), "title")
        tools = row(self.search, None, self.tick_all, self.untick_all)
        known = card(question, self.advice, tools, self.checklist, self.others)
        buttons = row(self.tally, None, self.cancel, self.confirm, self.train)
        layout = column(what, self.questions, known, buttons, margin=MARGIN)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def _follow(self, changes: Change) -> None:
        cohort = self._workspace.cohort
        if cohort is None or Change.OPENED in changes:
            self.reject()
        elif Change.COHORT in changes:
            self._ask(cohort)

    def _ask(self, cohort: "Cohort") -> None:
        roles = cohort.roles
        # The lack of a predictor is the one problem that a tick can mend.
        no_predictor = all(one.role != "predictor" for one in roles.values())
        self._has_outcome = cohort.dataset is not None or no_predictor
        self.answers.ask_about(cohort)
        self.questions.ask(cohort)
        advice = tr(
            "Untick whatever is recorded only later, such as follow-up time or cause of death. "
            "It would make the model look better than it can be in use."
        )
        if any(one.suspicion and not one.chosen for one in roles.values()):
            advice += " " + tr("Suspects come first, unticked: tick any that is known in time.")
        self.advice.setText(advice)
        asked = set(self.answers.names)
        others = [name for name in roles if roles[name].role == "ignored" and name not in asked]
        others = [name for name in others if not roles[name].gives_time]
        text = tr("Already left out, as identifiers, dates, free text or constants: {names}")
        self.others.setText(text.format(names=listed(others, 5)))
        self.others.setVisible(bool(others))
        self._list()

    def _list(self) -> None:
        names = self.answers.names
        self.checklist.show_names([names[position] for position in self.search.matches(names)])

    def _tick_shown(self, ticked: bool) -> None:
        self.answers.tick(self.answers.shown, ticked)

    def _count(self) -> None:
        self._ticked = sum(map(self.answers.is_ticked, self.answers.names))
        text = tr("The model may use {ticked:,} of {count:,} columns")
        self.tally.setText(text.format(ticked=self._ticked, count=len(self.answers.names)))
        self._enable()

    def _enable(self) -> None:
        workspace = self._workspace
        ready = self._has_outcome and self._ticked > 0 and not workspace.data.busy
        self.confirm.setEnabled(ready)
        self.train.setEnabled(ready and workspace.training.can_start)

    def _accept(self, then: Callable[[], None] | None) -> None:
        data = self._workspace.data

        def confirmed() -> None:
            data.confirm()
            if then:
                then()

        roles = self.answers.new_roles()
        self.accept()
        if roles:
            data.change(with_roles(data.choices, roles), confirmed)
        else:
            confirmed()
