"""The field for one predictor. Each is empty, holds a value, or says that none was measured."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from engine.language import tr
from engine.model.model import Feature
from engine.tables.table import level_key
from gui.widgets.text import describe


def not_measured_text() -> str:
    return tr(
        "It was not measured for this case. That can itself raise or lower the risk, as a blank "
        "does in a scored file. An empty field only adds the predictor's average."
    )


class ChoiceInput(QComboBox):
    entered = Signal(object)  # a text, which is empty if not entered; None if not measured

    def __init__(self, feature: Feature, text: str | None) -> None:
        super().__init__()
        titles: dict[str | None, str] = {"": tr("Not entered"), None: tr("Not measured")}
        titles |= {choice: feature.value_label(choice) for choice in feature.choices}
        if text:
            text = next((one for one in feature.choices if level_key(one) == level_key(text)), text)
        if text not in titles:
            titles[text] = text or ""
        elif feature.kind == "category":
            # Whatever the model does not list counts alike, so one entry stands for all of it.
            titles[tr("(another value)")] = tr("(another value)")
        texts = list(titles)
        self.addItems(list(titles.values()))
        self.setItemData(1, not_measured_text(), Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(texts.index(text))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.currentIndexChanged.connect(lambda at: self.entered.emit(texts[at]))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must never change a patient's value


class TypedInput(QLineEdit):
    """Its owner places the `not_measured` box."""

    entered = Signal(object)  # as ChoiceInput's

    def __init__(self, feature: Feature, text: str | None) -> None:
        super().__init__(text or "", maxLength=60)
        self.not_measured = QCheckBox(tr("Not measured"))
        name = tr("{name}: not measured").format(name=feature.label)
        describe(self.not_measured, name, not_measured_text())
        self.not_measured.setChecked(text is None)
        self.not_measured.clicked.connect(self._ticked)
        self.textEdited.connect(self._typed)
        self._show_state()

    def _ticked(self, ticked: bool) -> None:
        self.clear()
        self._show_state()
        self.entered.emit(None if ticked else "")

    def _typed(self, text: str) -> None:
        self.not_measured.setChecked(False)
        self._show_state()
        self.entered.emit(text)

    def _show_state(self) -> None:
        self.setPlaceholderText("" if self.not_measured.isChecked() else tr("Not entered"))
