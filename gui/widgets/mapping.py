"""Saying what the categories of a second file stand for, where they look respelt."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from engine.language import tr
from engine.study import Mapped, Reading
from gui.theme import MARGIN
from gui.widgets.fields import Choice, Form
from gui.widgets.layout import column, row, scrolled
from gui.widgets.text import button, label

MOST_ASKED = 200  # at a time


class MappingDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        offers: Sequence[Mapped],
        reading: Reading,
        apply: Callable[[Reading], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Map the values"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        form = Form()
        self.choices: list[Choice[Mapped]] = []
        for offer in offers[:MOST_ASKED]:
            itself = replace(offer, read_as=offer.value)
            same = tr("the same as “{value}”").format(value=offer.read_as)
            choice = Choice({offer: same, itself: tr("another category")})
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            name = tr("In {column}, “{value}” is").format(column=offer.column, value=offer.value)
            form.add(name, choice, tr("Another category is scored as a new one, and flagged."))
            self.choices.append(choice)
        advice = tr("The model never met these values, but each looks like one that it knows.")
        self.apply = button(tr("Apply"), self.accept, "primary")
        self.apply.setDefault(True)
        kept = label(tr("Your file is never changed."), "muted")
        buttons = row(kept, None, button(tr("Cancel"), self.reject), self.apply)
        self.setLayout(column(label(advice), scrolled(form), buttons, gap=MARGIN, margin=MARGIN))
        self.accepted.connect(lambda: apply(self._mapped(reading)))

    def _mapped(self, reading: Reading) -> Reading:
        return replace(reading, mapped=(*reading.mapped, *(one.value() for one in self.choices)))
