"""The bar under the pages: the round on show."""

from math import ceil

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QFrame, QSlider, QSpinBox

from engine.language import tr
from gui.pages import INPUT_PAGES
from gui.shell.actions import Actions
from gui.shell.toolbar import ActionButton
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets.deliberate import ignore_wheel
from gui.widgets.layout import row
from gui.widgets.text import describe, label

PLAY_MS = 12_000  # about how long playing all the rounds takes
MOST_FRAMES = 200
SLOWEST_FRAME_MS = 900


class RoundBar(QFrame):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._page = workspace, "home"
        self.setProperty("look", "bar")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimumWidth(140)
        self.slider.setMaximumWidth(640)
        self.number = QSpinBox()
        self.number.setKeyboardTracking(False)
        self.number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.number.setFixedWidth(self.fontMetrics().horizontalAdvance("100000") + 2 * GAP)
        for control in self.slider, self.number:
            describe(control, tr("Round"), tr("Every page shows the model as it stood then."))
            control.valueChanged.connect(self._go_to)
        ignore_wheel(self.slider, self.number)
        self.total = label(look="muted")
        self.play = ActionButton(actions["play"], "play", text=False)
        auto = ActionButton(actions["auto"], "tick")
        auto.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        auto.setProperty("look", "toggle")
        self._player = QTimer(self)
        self._player.timeout.connect(self._advance)

        steps = [ActionButton(actions[name], name, text=False) for name in ("previous", "next")]
        layout = row(label(tr("Round"), "title"), row(steps[0], self.play, steps[1], gap=0))
        layout.addWidget(self.slider, 3)
        layout.addLayout(row(self.number, self.total, auto))
        layout.addStretch(1)
        layout.setContentsMargins(MARGIN, TIGHT, MARGIN, TIGHT)
        self.setLayout(layout)
        workspace.changed.connect(self._follow)
        self.hide()

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def set_page(self, name: str) -> None:
        self._page = name
        self._show_where_it_matters()

    def step(self, by: int) -> None:
        self._go_to(self.slider.value() + by)

    def toggle_auto(self) -> None:
        self._go_to(self.slider.value() if self._workspace.round is None else None)

    def play_or_pause(self) -> None:
        workspace = self._workspace
        if self.playing:
            self.pause()
            return
        if self._workspace.round in (None, workspace.last_round):
            workspace.set_round(1)
        self._player.start(min(SLOWEST_FRAME_MS, PLAY_MS // min(workspace.last_round, MOST_FRAMES)))
        self.play.show_icon("pause")

    def pause(self) -> None:
        if self.playing:
            self._player.stop()
            self.play.show_icon("play")

    def _go_to(self, number: int | None) -> None:
        self.pause()
        self._workspace.set_round(number)

    def _advance(self) -> None:
        workspace = self._workspace
        last = workspace.last_round
        if workspace.round is None or workspace.round >= last:
            self.pause()
        elif workspace.worker.idle or workspace.training.running:  # each frame is drawn in full
            workspace.set_round(workspace.round + ceil(last / MOST_FRAMES))

    def _follow(self, changes: Change) -> None:
        if not changes & (Change.RUN | Change.ROUND | Change.RESULT):
            return
        workspace = self._workspace
        result, movable = workspace.result, workspace.last_round
        shown = workspace.round or (result.round if result else 1)
        last = movable or (result.round if result else 0)
        for control in self.slider, self.number:
            with QSignalBlocker(control):
                control.setRange(1, max(1, last))
                if control.value() != shown:
                    control.setValue(shown)
            control.setEnabled(movable > 0)
        self.slider.setPageStep(max(1, last // 10))
        self.total.setText(tr("of {rounds}").format(rounds=last))
        self._show_where_it_matters()

    def _show_where_it_matters(self) -> None:
        """On Training; and on other pages of results, while a round is picked by hand."""
        workspace = self._workspace
        if self._page == "training":
            self.setVisible(bool(workspace.project.source or workspace.training.running))
        else:
            self.setVisible(self._page not in INPUT_PAGES and workspace.round is not None)
