"""The list of pages, and the page that is on show."""

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtWidgets import QListWidget, QSplitter, QStackedWidget, QWidget

from engine.language import tr
from gui.pages import PAGES
from gui.state.workspace import Workspace
from gui.theme import MARGIN, theme

_NAMES = ("home", *(page.name for page in PAGES))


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
    def __init__(self, workspace: Workspace, welcome: QWidget) -> None:
        super().__init__()
        self._workspace = workspace
        self._built = {"home": welcome}
        self.addWidget(welcome)
        self.list = side_list(tr("Pages"), [tr("Welcome"), *(page.title for page in PAGES)])
        self.list.setCurrentRow(0)
        self.list.currentRowChanged.connect(self._show)
        workspace.page_wanted.connect(self.turn_to)
        theme.changed.connect(self._paint_icons)
        self._paint_icons()

    @property
    def current(self) -> str:
        return _NAMES[self.list.currentRow()]

    def turn_to(self, name: str) -> None:
        self.list.setCurrentRow(_NAMES.index(name))

    def page(self, name: str) -> QWidget:
        if name not in self._built:
            page = next(page for page in PAGES if page.name == name).build(self._workspace)
            for splitter in page.findChildren(QSplitter):
                self._remember(splitter, f"splitters/{name}/{splitter.objectName()}")
            self._built[name] = page
            self.addWidget(page)
        return self._built[name]

    def minimumSizeHint(self) -> QSize:
        # Or else the most demanding page, even a hidden one, could push the window off the screen.
        return QSize(720, 420)

    def _show(self) -> None:
        self.setCurrentWidget(self.page(self.current))

    def _paint_icons(self) -> None:
        for position, name in enumerate(_NAMES):
            self.list.item(position).setIcon(theme.icon(name))

    @staticmethod
    def _remember(splitter: QSplitter, key: str) -> None:
        if state := QSettings().value(key):
            splitter.restoreState(state)
        splitter.splitterMoved.connect(lambda: QSettings().setValue(key, splitter.saveState()))
