"""The list of pages, and the page that is on show."""

from contextlib import suppress
from typing import cast

from PySide6.QtCore import QEvent, QObject, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QSplitter, QStackedWidget, QWidget

from engine.language import tr
from gui.pages import PAGES, PageEntry
from gui.state.workspace import Workspace
from gui.theme import MARGIN, theme
from gui.widgets.layout import focus_first
from gui.widgets.panel import Steps

_NAMES = ("home", *(page.name for page in PAGES))
IDLE_STEP_MS = 30


def side_list(name: str, titles: list[str]) -> QListWidget:
    made = QListWidget()
    made.setProperty("look", "pages")
    made.setAccessibleName(name)
    made.setIconSize(QSize(18, 18))
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.ensurePolished()  # or the items are laid out without the style sheet's padding
    made.addItems(titles)
    made.setFixedWidth(max(map(made.fontMetrics().horizontalAdvance, titles)) + 5 * MARGIN)
    return made


class Pages(QStackedWidget):
    """Pages are built in short steps: when they are wanted, or in idle time once work is open."""

    def __init__(self, workspace: Workspace, welcome: QWidget) -> None:
        super().__init__()
        self._workspace = workspace
        self._built = {"home": welcome}
        self._building: Steps[None] | None = None
        self._builder = QTimer(self, singleShot=True)
        self._builder.timeout.connect(self._build_on)
        self.addWidget(welcome)
        self.list = side_list(tr("Pages"), [tr("Welcome"), *(page.title for page in PAGES)])
        self.list.setCurrentRow(0)
        self.list.currentRowChanged.connect(self._carry_on)
        self.list.installEventFilter(self)
        workspace.page_wanted.connect(self.turn_to)
        workspace.worker.activity_changed.connect(self._carry_on)
        theme.changed.connect(self._paint_icons)
        self._paint_icons()

    @property
    def current(self) -> str:
        return _NAMES[self.list.currentRow()]

    def turn_to(self, name: str) -> None:
        self.list.setFocus()  # wherever the focus was, one Tab now leads into the page
        self.list.setCurrentRow(_NAMES.index(name))

    @property
    def ready(self) -> bool:
        """Whether the current page is on show."""
        return self.current in self._built

    def shut_down(self) -> None:
        """Finish a half-built page, whose panels would otherwise have no owner."""
        for _ in self._building or ():
            pass
        self._builder.blockSignals(True)

    def eventFilter(self, _list: QObject, event: QEvent) -> bool:
        """Tab leads from the list into the page, past the strip and the messages over it."""
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if pressed and cast(QKeyEvent, event).key() == Qt.Key.Key_Tab:
            return focus_first(self)
        return False

    def minimumSizeHint(self) -> QSize:
        # Or else the most demanding page, even a hidden one, could push the window off the screen.
        return QSize(720, 420)

    def _carry_on(self) -> None:
        workspace = self._workspace
        if not self.ready:
            self._builder.start(0)
            return
        self.setCurrentWidget(self._built[self.current])
        if (workspace.cohort or workspace.result) and workspace.worker.idle and self._unbuilt():
            self._builder.start(IDLE_STEP_MS)

    def _unbuilt(self) -> list[PageEntry]:
        """The most urgent first."""
        entries = [entry for entry in PAGES if entry.name not in self._built]
        return sorted(entries, key=lambda entry: entry.name != self.current)

    def _build_on(self) -> None:
        steps, self._building = self._building or self._build(self._unbuilt()[0]), None
        with suppress(StopIteration):
            next(steps)
            self._building = steps
        self._carry_on()

    def _build(self, entry: PageEntry) -> Steps[None]:
        page = yield from entry.build(self._workspace)
        for splitter in page.findChildren(QSplitter):
            self._remember(splitter, f"splitters/{entry.name}/{splitter.objectName()}")
        yield
        self.addWidget(page)
        page.ensurePolished()
        yield
        self._built[entry.name] = page

    def _paint_icons(self) -> None:
        for position, name in enumerate(_NAMES):
            self.list.item(position).setIcon(theme.icon(name))

    @staticmethod
    def _remember(splitter: QSplitter, key: str) -> None:
        if state := QSettings().value(key):
            splitter.restoreState(state)
        splitter.splitterMoved.connect(lambda: QSettings().setValue(key, splitter.saveState()))
