"""Which of many classes is set against the rest. Every page shows the same one."""

from PySide6.QtWidgets import QComboBox, QWidget

from engine.language import tr
from gui.state.workspace import Workspace
from gui.widgets.deliberate import ignore_wheel
from gui.widgets.layout import row
from gui.widgets.text import describe, label

LIST_WIDTH = 120  # pixels


class FocusChoice(QWidget):
    """Hidden for two classes. Call `follow` when the result changes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._classes: tuple[str, ...] = ()
        self.list = QComboBox()
        self.list.setFixedWidth(LIST_WIDTH)
        explanation = tr("Rules, curves, costs and effects are of this class against the rest.")
        describe(self.list, tr("Class"), explanation)
        self.list.activated.connect(self._choose)
        ignore_wheel(self.list)
        self.setLayout(row(label(tr("Class"), "muted"), self.list, None))

    def follow(self) -> None:
        result = self._workspace.result
        assert result is not None
        classes = result.model.outcome.classes
        if classes != self._classes:
            self._classes = classes
            self.list.clear()
            self.list.addItems(classes)
        self.list.setCurrentIndex(result.focus)
        self.setVisible(len(classes) > 2)

    def _choose(self, focus: int) -> None:
        if focus != self._workspace.study.operating.focus:
            # A prevalence that was typed for one class does not hold for the next.
            self._workspace.set_operating(focus=focus, prevalence=None)
