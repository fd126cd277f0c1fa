"""The toolbar's settings: the method, its learning rate and its rounds."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.methods import METHODS, switched
from engine.present.methods import method_advice, method_title, offered_title
from gui.shell.method_form import RATE_TIP, ROUNDS_TIP, rate_field, rounds_field
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import TIGHT
from gui.widgets.deliberate import ignore_wheel, on_deliberate_choice
from gui.widgets.elided_choice import ElidedChoice
from gui.widgets.fields import Number
from gui.widgets.layout import row
from gui.widgets.text import describe, label


class MethodBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.method = ElidedChoice()
        describe(self.method, tr("Method"), tr("Choosing a method brings its usual settings."))
        on_deliberate_choice(self.method, self._choose)
        self.rate, self.rounds = rate_field(), rounds_field()
        self.rate.valueChanged.connect(lambda: self._edit(learning_rate=self.rate.optional()))
        self.rounds.valueChanged.connect(self._set_rounds)
        line = row(self.method)
        for field, name, tip in (
            (self.rate, tr("Learning rate"), RATE_TIP),
            (self.rounds, tr("Rounds"), ROUNDS_TIP),
        ):
            describe(field, name, tip)
            ignore_wheel(field)
            field.setButtonSymbols(Number.ButtonSymbols.NoButtons)
            field.setAlignment(Qt.AlignmentFlag.AlignRight)
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("100000") + 3 * TIGHT)
            line.addLayout(row(label(name, "muted"), field, gap=TIGHT))
        self.setLayout(line)
        workspace.changed.connect(self._follow)
        self._follow(Change.STUDY)

    def _choose(self) -> None:
        method = self._workspace.study.method
        # Closing the list on the entry that it had must not reset the rate and the rounds.
        if self.method.currentText() != method_title(method):
            rule = list(METHODS)[self.method.currentIndex()]
            self._workspace.edit(method=switched(method, rule))
        self._follow(Change.STUDY)

    def _set_rounds(self) -> None:
        rounds = self.rounds.optional()
        self._edit(rounds=rounds and int(rounds))

    def _edit(self, **fields: Any) -> None:
        self._workspace.edit(method=replace(self._workspace.study.method, **fields))

    def _follow(self, changes: Change) -> None:
        if Change.STUDY not in changes:
            return
        method = self._workspace.study.method
        titles = list(dict.fromkeys([*map(offered_title, METHODS), method_title(method)]))
        current = titles.index(method_title(method))
        self.method.show_entries(titles, current, list(map(method_advice, METHODS)))
        for field, value in (self.rate, method.learning_rate), (self.rounds, method.rounds):
            with QSignalBlocker(field):
                field.set_optional(value)
        self.setEnabled(self._workspace.cohort is not None)
