"""Pages and panels: widgets that follow the workspace, and do no work while they are hidden."""

from collections.abc import Callable, Generator, Iterator, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabWidget, QWidget

from engine.language import tr
from engine.progress import Progress
from gui.state.change import EVERYTHING, NOTHING, Change
from gui.state.needs import Need, next_step
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN, TIGHT, theme
from gui.widgets.layout import card, column, holder, row
from gui.widgets.panel_tools import PanelTools
from gui.widgets.text import button, describe, label, literal, set_look, tooltip

T = TypeVar("T")
SETTLE_SECONDS = 0.12  # longer than the gap between two steps of a drag
Steps = Generator[None, None, T]  # work that lets the window respond at each `yield`


class Follower(QFrame):
    """Shows `body` when the workspace has what it `needs`, and else says what to do next."""

    needs = Need.NOTHING
    follows = NOTHING  # the changes that call for `refresh`

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.body = column()
        self.notice = label(look="muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.resume = button(tr("Try again"), self.redraw)
        self.resume.hide()
        resume = row(None, self.resume, None)
        self._vacancy = column(None, self.notice, resume, None, gap=MARGIN, margin=MARGIN)
        self._faces = QStackedWidget(self)
        self._faces.hide()  # until a subclass gives it a place
        self._faces.addWidget(holder(self._vacancy))
        self._faces.addWidget(holder(self.body))
        self._missed = EVERYTHING
        workspace.changed.connect(self._follow)
        theme.changed.connect(self.redraw)

    def obstacle(self) -> str | None:
        """Why there is nothing to show, and what to do about it. Extend it to add reasons."""
        return next_step(self.workspace, self.needs)

    def refresh(self, changes: Change) -> None:
        """Bring the body up to date. Called only when it is visible and there is no obstacle.

        `changes` is all that happened since the last call; everything, at first and on a new theme.
        """

    def redraw(self) -> None:
        """Refresh as if everything had changed: for when one of the panel's own controls has."""
        self._follow(EVERYTHING)

    def compute(
        self, work: Callable[[Progress], T], done: Callable[[T], None], doing: str = ""
    ) -> None:
        """Run `work` in the worker, in place of any that this panel began earlier.

        Hiding the panel cancels it, and showing the panel refreshes it. An InputError is shown in
        place of the body. Say what it is `doing` to give it the progress bar and Stop.
        """
        arrived = False

        def take(result: T) -> None:
            nonlocal arrived
            arrived = True
            done(result)

        def ended() -> None:
            if not arrived and not self.is_empty:  # what is on show is out of date
                self._vacate(tr("This was stopped before it was ready."))
                self.resume.show()

        worker = self.workspace.worker
        worker.submit(id(self), work, take, doing=doing, refused=self._vacate, ended=ended)

    @property
    def is_empty(self) -> bool:
        return self._faces.currentIndex() == 0

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow(NOTHING)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.workspace.worker.is_busy(id(self)):
            self.workspace.worker.cancel(id(self))
            self._missed = EVERYTHING

    def _follow(self, changes: Change) -> None:
        self._missed |= changes
        if not self.isVisible():
            return
        if obstacle := self.obstacle():
            self.workspace.worker.cancel(id(self))
            self._vacate(obstacle)
            self._missed = EVERYTHING
        elif self._missed == EVERYTHING or self._missed & self.follows:
            missed = EVERYTHING if self.is_empty else self._missed
            self._missed = NOTHING
            self._faces.setCurrentIndex(1)
            self.refresh(missed)

    def _vacate(self, reason: str) -> None:
        self.notice.setText(reason)
        self.resume.hide()
        self._faces.setCurrentIndex(0)


class Page(Follower):
    """Arranges panels in `body`. While it is empty, it offers the next step as a button."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.train_button = button(tr("Train"), workspace.training.start, "primary")
        self.begin_button = button(tr("Choose a table"), lambda: workspace.page_wanted.emit("home"))
        self._vacancy.insertLayout(2, row(None, self.begin_button, self.train_button, None))
        self.setLayout(column(self._faces, margin=GAP))
        self._faces.show()

    def build(self) -> Steps[None]:
        """Fill `body`. Making every panel in one go would freeze the window for a moment."""
        raise NotImplementedError

    def make(self, *kinds: Callable[[Workspace], T]) -> Steps[list[T]]:
        """One panel of each kind, a step each."""
        panels = []
        for kind in kinds:
            yield
            panels.append(kind(self.workspace))
        return panels

    def _vacate(self, reason: str) -> None:
        super()._vacate(reason)
        workspace = self.workspace
        self.begin_button.setVisible(workspace.cohort is None and workspace.result is None)
        self.train_button.setVisible(
            workspace.training.can_start and workspace.project.source is None
        )


class Panel(Follower):
    """A card with a title. Small controls go in `header`, at its right; the rest in `body`.

    Its Export button calls `export()` on the plot or table in it, or asks which if it has several.
    """

    needs = Need.VALIDATION
    follows = Change.RESULT

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace)
        self.title = label(title, "title")
        self.header = row(self.title, None)
        self.setProperty("look", "card")
        self.setAccessibleName(title)
        self.setAccessibleDescription(explanation)
        describe(self.title, title, explanation)
        self.tools = PanelTools(self, lambda: self)
        self._faces.currentChanged.connect(lambda: self.tools.follow())
        top = row(gap=GAP)
        top.addLayout(self.header, 1)
        top.addWidget(self.tools)
        frame = column(top, gap=TIGHT)
        frame.addWidget(self._faces, 1)
        frame.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        self.setLayout(frame)
        self._faces.show()


def tabbed(*panels: Panel) -> QWidget:
    """One card that holds several panels, with their titles as its tabs."""
    tabs = QTabWidget()
    tabs.tabBar().setAccessibleName(", ".join(panel.title.text() for panel in panels))
    frame = card(tabs)
    tools = PanelTools(frame, lambda: tabs.currentWidget() or frame)
    tools.setContentsMargins(0, TIGHT, GAP, 0)
    tabs.setCornerWidget(tools)
    for panel in panels:
        set_look(panel, "")
        panel.title.hide()
        panel.tools.hide()
        panel.tools.deleteLater()
        panel.tools = tools
        position = tabs.addTab(panel, literal(panel.title.text()))
        tabs.setTabToolTip(position, tooltip(panel.accessibleDescription()))
    tabs.currentChanged.connect(lambda: tools.follow())
    if layout := frame.layout():
        layout.setContentsMargins(TIGHT, TIGHT, TIGHT, 0)
    return frame


def views(name: str, parts: Mapping[str, QWidget]) -> QTabWidget:
    """A page's views by their titles: each is a card, or several in a splitter."""
    tabs = QTabWidget()
    tabs.tabBar().setAccessibleName(name)
    for title, part in parts.items():
        frame = column(part)
        frame.setContentsMargins(0, GAP, 0, 0)
        tabs.addTab(holder(frame), literal(title))
    return tabs


def bring_forward(widget: QWidget) -> None:
    """Turn to every tab that holds it."""
    for tabs, position in _tabs_holding(widget):
        tabs.setCurrentIndex(position)


def offer_tab(widget: QWidget, offered: bool) -> None:
    """Show or hide the nearest tab that holds it."""
    tabs, position = next(_tabs_holding(widget))
    if tabs.isTabVisible(position) != offered:
        tabs.setTabVisible(position, offered)


def _tabs_holding(widget: QWidget) -> Iterator[tuple[QTabWidget, int]]:
    while stack := widget.parentWidget():
        if isinstance(tabs := stack.parentWidget(), QTabWidget):
            yield tabs, tabs.indexOf(widget)
        widget = stack
