"""The toolbar: the main job from left to right, and how far slow work has come."""

import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QProgressBar, QSizePolicy, QToolBar, QToolButton

from engine.language import tr
from gui.shell.actions import Actions
from gui.shell.method_bar import MethodBar
from gui.shell.run_choice import RunChoice
from gui.state.workspace import Workspace
from gui.theme import GAP, TIGHT, Colour, theme
from gui.widgets.layout import column, holder, row
from gui.widgets.text import ElidedLabel, label

PROGRESS_STEPS = 1000
WIDEST_PROGRESS = 360  # pixels


class ActionButton(QToolButton):
    """A button for a command, whose icon follows the theme and stays out of the menus."""

    def __init__(self, action: QAction, icon: str, *, text: bool = True, primary: bool = False):
        super().__init__()
        self._icon, self._ink = icon, Colour.ON_ACCENT if primary else Colour.TEXT
        action.setIconVisibleInMenu(False)
        # A Chinese menu's key stands in brackets after its text, and means nothing on a button.
        action.setIconText(re.sub(r"\([A-Z]\)", "", action.iconText()))
        self.setDefaultAction(action)
        self.setIconSize(QSize(18, 18))
        self.setProperty("look", "primary" if primary else "")
        self.setAccessibleName(action.iconText())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        if text:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        theme.changed.connect(self._paint_icon)
        self._paint_icon()

    def show_icon(self, icon: str) -> None:
        self._icon = icon
        self._paint_icon()

    def _paint_icon(self) -> None:
        self.defaultAction().setIcon(theme.icon(self._icon, self._ink))


class Toolbar(QToolBar):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(tr("Toolbar"), movable=False)
        self._workspace = workspace
        self.toggleViewAction().setVisible(False)
        self.method, self.runs = MethodBar(workspace), RunChoice(workspace)
        self.doing = ElidedLabel(look="muted")
        self.progress = QProgressBar(textVisible=False, maximum=PROGRESS_STEPS)
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.setMaximumWidth(WIDEST_PROGRESS)
        activity = row(column(None, self.doing, self.progress, None, gap=2), gap=GAP)
        activity.addWidget(ActionButton(actions["stop"], "stop"))
        activity.setStretch(0, 1)
        # No run can be chosen while one is trained, so the two share a place.
        self._busy = holder(activity)
        self._idle = holder(row(label(tr("Run"), "muted"), self.runs, None, gap=TIGHT))
        several = ActionButton(actions["train_several"], "several", text=False)
        export = QAction(tr("Export"), self)
        export.setMenu(menu := QMenu(self))
        exports = "report", "export_everything", "export_model", "export_calculator"
        menu.addActions([actions[name] for name in exports])

        line = row(
            ActionButton(actions["open"], "open", text=False),
            ActionButton(actions["save"], "save", text=False),
            ActionButton(actions["samples"], "samples"),
            _divider(),
            self.method,
            ActionButton(actions["settings"], "settings"),
            ActionButton(actions["train"], "play", primary=True),
            several,
            _divider(),
            gap=TIGHT,
        )
        for status in self._idle, self._busy:
            line.addWidget(status, 1)
        line.addWidget(ActionButton(export, "report"))
        line.addWidget(ActionButton(actions["help"], "help", text=False))
        # One widget, so that on a narrow screen the lists shrink and no button is folded away.
        self.addWidget(whole := holder(line))
        whole.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        workspace.worker.activity_changed.connect(self._show_activity)
        self._show_activity()

    def _show_activity(self) -> None:
        doing, share = self._workspace.worker.activity or ("", 0)
        self.doing.setText(doing)
        self._idle.setVisible(not doing)
        self._busy.setVisible(bool(doing))
        self.progress.setValue(round(share * PROGRESS_STEPS))


def _divider() -> QFrame:
    line = QFrame()
    line.setProperty("look", "divider")
    return line
