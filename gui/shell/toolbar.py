"""The toolbar: the main job from left to right, and how far slow work has come."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QMenu, QProgressBar, QSizePolicy, QToolBar, QToolButton

from engine.language import tr
from engine.study import PRESETS
from gui.shell.actions import Actions
from gui.shell.method_form import PRESET_ADVICE, PRESET_TITLES
from gui.shell.run_choice import RunChoice
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.widgets.layout import holder, row
from gui.widgets.text import ElidedLabel, describe, tooltip

PROGRESS_STEPS = 1000


class ActionButton(QToolButton):
    """A button for a command, whose icon follows the theme and stays out of the menus."""

    def __init__(self, action: QAction, icon: str, *, text: bool = True, primary: bool = False):
        super().__init__()
        self._icon, self._ink = icon, Colour.ON_ACCENT if primary else Colour.TEXT
        action.setIconVisibleInMenu(False)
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
        self.preset = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        describe(self.preset, tr("Preset"), tr("How the model is learnt"))
        self.preset.activated.connect(self._choose_preset)
        self.doing = ElidedLabel(look="muted")
        self.progress = QProgressBar(textVisible=False, maximum=PROGRESS_STEPS)
        self.progress.setFixedWidth(160)
        self.progress.setAccessibleName(tr("Progress"))
        status = holder(row(None, self.doing, self.progress))
        status.setContentsMargins(GAP, 0, GAP, 0)
        status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        for name in "open", "samples", "save":
            self.addWidget(ActionButton(actions[name], name))
        self.addSeparator()
        self.addWidget(self.preset)
        self.addWidget(ActionButton(actions["settings"], "settings"))
        self.addWidget(ActionButton(actions["train"], "play", primary=True))
        self.addWidget(ActionButton(actions["stop"], "stop"))
        self.addSeparator()
        self.runs = RunChoice(workspace)
        self.addWidget(self.runs)
        export = QAction(tr("Export"), self)
        export.setMenu(menu := QMenu(self))
        menu.addActions([actions["report"], actions["export_model"]])
        self.addWidget(ActionButton(export, "report"))
        self.addWidget(status)
        self.addWidget(ActionButton(actions["help"], "help", text=False))

        workspace.changed.connect(self._show_preset)
        workspace.worker.activity_changed.connect(self._show_activity)
        self._show_preset(Change.STUDY)
        self._show_activity()

    def _choose_preset(self, position: int) -> None:
        if position < len(PRESETS):
            self._workspace.edit(method=list(PRESETS.values())[position])

    def _show_preset(self, changes: Change) -> None:
        if Change.STUDY not in changes:
            return
        method = self._workspace.study.method
        self.preset.clear()
        for position, name in enumerate(PRESETS):
            self.preset.addItem(PRESET_TITLES[name])
            advice = tooltip(PRESET_ADVICE[name])
            self.preset.setItemData(position, advice, Qt.ItemDataRole.ToolTipRole)
        title = PRESET_TITLES[method.preset]
        if method != PRESETS[method.preset]:
            title = tr("{preset}, adjusted").format(preset=title)
            self.preset.addItem(title)
        self.preset.setCurrentText(title)
        self.preset.setEnabled(self._workspace.cohort is not None)

    def _show_activity(self) -> None:
        doing, share = self._workspace.worker.activity or ("", 0)
        self.doing.setText(doing)
        self.progress.setVisible(bool(doing))
        self.progress.setValue(round(share * PROGRESS_STEPS))
