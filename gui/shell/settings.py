"""The Settings dialog. Nothing changes until it is accepted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractSpinBox, QDialog, QLayout, QWidget

from engine.language import tr
from gui.shell.help import show_help
from gui.shell.method_form import MethodForm
from gui.shell.validation_form import ValidationForm
from gui.theme import MARGIN
from gui.widgets.layout import card, column, row
from gui.widgets.text import button, label

if TYPE_CHECKING:
    from gui.shell.window import MainWindow

CARD_WIDTH = 68  # in average letters; no less than the row of buttons


class SettingsDialog(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        study, cohort = window.workspace.study, window.workspace.cohort
        self.setWindowTitle(tr("Settings"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.method = MethodForm(study.method)
        columns = cohort.table.columns if cohort else ()
        self.validation = ValidationForm(study.validation, study.seed, columns)
        self.unfold = button(tr("Show expert settings"), self._fold, "link")
        self.problem = label(look="error", wrap=True)
        self.problem.hide()
        self.apply = button(tr("Apply"), self._apply)
        self.train = button(tr("Apply and train"), self._train, "primary")
        self.train.setEnabled(window.workspace.training.can_start)
        (self.train if self.train.isEnabled() else self.apply).setDefault(True)

        steering = tr("Directions, and a limit on the predictors, are set in Explain > Predictors.")
        everyday = column(
            self._card(
                tr("How the model is learnt"), self.method, label(steering, "muted", wrap=True)
            ),
            self._card(tr("How it is validated"), self.validation),
        )
        self._expert = self._card(tr("Expert settings"), self.method.expert)
        self._expert.hide()
        buttons = row(self.unfold, None, button(tr("Cancel"), self.reject), self.apply, self.train)
        layout = column(row(everyday, self._expert), self.problem, buttons, margin=MARGIN)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        QShortcut(QKeySequence("F1"), self).activated.connect(lambda: show_help(self, "settings"))

    def _card(self, title: str, *parts: QWidget) -> QWidget:
        made = card(label(title, "title"), *parts, None)
        made.setFixedWidth(CARD_WIDTH * self.fontMetrics().averageCharWidth())
        return made

    def _fold(self) -> None:
        show = self._expert.isHidden()
        self._expert.setVisible(show)
        self.unfold.setText(tr("Hide expert settings") if show else tr("Show expert settings"))

    def _apply(self) -> bool:
        for field in self.findChildren(QAbstractSpinBox):
            field.interpretText()  # on some desktops a click on a button leaves the focus in it
        validation = self.validation.validation()
        if validation.scheme in ("date", "site") and validation.column is None:
            self.problem.setText(tr("Choose the column that splits the rows."))
            self.problem.show()
            return False
        seed = int(self.validation.seed.value())
        self._window.workspace.edit(method=self.method.method(), validation=validation, seed=seed)
        self.accept()
        return True

    def _train(self) -> None:
        if self._apply():
            self._window.train()


def show_settings(window: "MainWindow") -> None:
    SettingsDialog(window).open()
