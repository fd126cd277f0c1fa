"""The dialog that trains a list of learning rates, round counts or methods, one run each."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLayout, QLineEdit, QRadioButton, QWidget

from engine.errors import InputError
from engine.language import tr
from engine.methods import METHODS, MOST_RUNS, listed_numbers, switched
from engine.present.methods import offered_title
from engine.study import MAX_ROUNDS, Method
from gui.shell.method_form import GREATEST_RATE, LEAST_RATE
from gui.theme import MARGIN
from gui.widgets.fields import Form
from gui.widgets.layout import card, column, row
from gui.widgets.text import button, describe, label

WIDTH = 60  # in average letters


class SeveralDialog(QDialog):
    def __init__(
        self, parent: QWidget, method: Method, train: Callable[[Sequence[Method]], None]
    ) -> None:
        super().__init__(parent)
        self._method, self._train = method, train
        self.setWindowTitle(tr("Train several"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.by_rate = QRadioButton(tr("Learning rates"))
        self.by_rounds = QRadioButton(tr("Rounds"))
        self.by_method = QRadioButton(tr("Methods"))
        self.by_rate.setChecked(True)
        self.rates, self.rounds = QLineEdit("1  0.5  0.1"), QLineEdit("10  50  100  500")
        self.methods = {rule: QCheckBox(offered_title(rule)) for rule in METHODS}
        form = Form()
        for choice, field in (self.by_rate, self.rates), (self.by_rounds, self.rounds):
            tip = tr("Up to {count} numbers, with spaces between them.").format(count=MOST_RUNS)
            describe(field, choice.text(), tip)
            field.textEdited.connect(partial(_choose, choice))
            form.addRow(choice, field)
        for box in self.methods.values():
            box.setChecked(True)
            box.clicked.connect(partial(_choose, self.by_method))
        form.addRow(self.by_method, column(*self.methods.values()))
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        advice = tr(
            "Each is trained in turn, and Compare shows them together. The best of several owes "
            "something to luck, so its metrics are optimistic."
        )
        choices = card(form, label(advice, "muted", wrap=True))
        choices.setFixedWidth(WIDTH * self.fontMetrics().averageCharWidth())
        self.problem = label(look="error", wrap=True)
        self.problem.hide()
        self.train = button(tr("Train and compare"), self._accept, "primary")
        self.train.setDefault(True)
        buttons = row(None, button(tr("Cancel"), self.reject), self.train)
        layout = column(choices, self.problem, buttons, margin=MARGIN)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def _chosen(self) -> list[Method]:
        method = self._method
        if self.by_rate.isChecked():
            rates = listed_numbers(self.rates.text(), LEAST_RATE, GREATEST_RATE)
            return [replace(method, learning_rate=rate) for rate in rates]
        if self.by_rounds.isChecked():
            counts = listed_numbers(self.rounds.text(), 1, MAX_ROUNDS, whole=True)
            return [replace(method, rounds=int(rounds)) for rounds in counts]
        rules = [rule for rule, box in self.methods.items() if box.isChecked()]
        if not rules:
            raise InputError(tr("Tick at least one method."))
        return [method if rule == method.rule else switched(method, rule) for rule in rules]

    def _accept(self) -> None:
        try:
            methods = self._chosen()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.accept()
        self._train(methods)


def _choose(choice: QRadioButton, _edit: object = None) -> None:
    choice.setChecked(True)
