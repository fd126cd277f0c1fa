"""Where the picked column comes from: its name in the file, or its formula."""

from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.study import NewColumn
from engine.tables.table import Column, listed
from gui.data.preparing.edits import without_new_column
from gui.data.preparing.new_column import NewColumnDialog
from gui.state.workspace import Workspace
from gui.widgets.layout import column, row
from gui.widgets.text import ElidedLabel, button


class Origin(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._new: NewColumn | None = None
        self.text = ElidedLabel(look="muted")
        self.change = button(tr("Change the formula…"), self._change, "link")
        self.delete = button(tr("Delete"), self._delete, "link")
        self.setLayout(column(self.text, row(self.change, self.delete, None, gap=0), gap=0))

    def show_column(self, shown: Column | None) -> None:
        cohort = self._workspace.cohort
        derived = cohort.choices.derived if cohort else ()
        self._new = new = next((one for one in derived if shown and one.name == shown.name), None)
        if shown:
            own = tr("In the file: {name}").format(name=shown.name)
            self.text.setText(f"= {new.formula}" if new else own)
        self.setVisible(shown is not None and (new is not None or shown.label not in shown.name))
        for one in self.change, self.delete:
            one.setVisible(new is not None)

    def _change(self) -> None:
        NewColumnDialog(self, self._workspace, editing=self._new).open()

    def _delete(self) -> None:
        workspace, new = self._workspace, self._new
        if workspace.cohort is None or new is None:
            return
        derived = workspace.cohort.table.transform.derived
        if users := [one.name for one in derived if new.name in one.sources]:
            message = tr("“{name}” cannot be deleted while these are made from it: {names}.")
            workspace.messages.refuse(message.format(name=new.name, names=listed(users)))
        else:
            workspace.data.change(without_new_column(workspace.data.choices, new.name))
