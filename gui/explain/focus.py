"""Which of many classes is explained. It is the one that the Decision page judges."""

from PySide6.QtWidgets import QComboBox, QWidget

from engine.language import tr
from engine.model.model import Model
from gui.state.workspace import Workspace
from gui.widgets.layout import row
from gui.widgets.text import describe, label


class FocusChoice(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._classes: tuple[str, ...] = ()
        self.list = QComboBox()
        self.list.setMinimumContentsLength(8)
        self.list.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        describe(self.list, tr("Class"), tr("The class that is explained against all others"))
        self.list.activated.connect(lambda position: workspace.set_operating(focus=position))
        line = row(label(tr("Class")))
        line.addWidget(self.list, 1)
        self.setLayout(line)

    def follow(self, model: Model) -> None:
        if model.outcome.classes != self._classes:
            self._classes = model.outcome.classes
            self.list.clear()
            self.list.addItems(self._classes)
        self.list.setCurrentIndex(
            min(self._workspace.study.operating.focus, len(self._classes) - 1)
        )
        self.setVisible(len(self._classes) > 2)
