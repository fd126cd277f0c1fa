"""A dialog that previews a change to the open table."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from gui.state.change import Change
from gui.state.workspace import Workspace


class PreviewDialog(QDialog):
    """Its job in the worker has the key `id(self)`. It closes if another table is opened."""

    def __init__(self, parent: QWidget, workspace: Workspace, title: str, size: QSize) -> None:
        super().__init__(parent.window())
        self._workspace = workspace
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(size.boundedTo(parent.window().size()))
        workspace.changed.connect(self._follow)

    def _follow(self, changes: Change) -> None:
        if Change.OPENED in changes:
            self.reject()

    def done(self, result: int) -> None:
        self._workspace.worker.cancel(id(self))
        super().done(result)
