"""The main window, which only puts the parts together."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QMenu

from engine.language import tr
from engine.samples import samples
from engine.study import Method
from gui.data.confirm import ConfirmDialog
from gui.pages import INPUT_PAGES
from gui.shell.actions import Actions
from gui.shell.banner import Banner, News
from gui.shell.checks import CheckList
from gui.shell.documents import Documents, file_in
from gui.shell.help import ICON
from gui.shell.navigation import Pages
from gui.shell.recent import forget_files, recent_files
from gui.shell.round_bar import RoundBar
from gui.shell.several import SeveralDialog
from gui.shell.strip import Strip
from gui.shell.toolbar import Toolbar
from gui.shell.welcome import Welcome
from gui.state.workspace import Workspace
from gui.theme import Mode, theme
from gui.widgets.layout import column, holder, row
from gui.widgets.text import literal, tooltip

FIRST_SIZE = QSize(1440, 900)
FRAME = QSize(8, 36)  # room for the desktop's title bar and borders


class MainWindow(QMainWindow):
    closed = Signal()

    workspace: Workspace
    documents: Documents
    pages: Pages
    round_bar: RoundBar

    def __init__(self) -> None:
        super().__init__()
        self._restore_layout()
        self.setWindowIcon(QIcon(str(ICON)))
        self.setAcceptDrops(True)
        self.workspace = workspace = Workspace(self)
        self.documents = Documents(self, workspace)
        self.commands = Actions(self)
        self.toolbar = Toolbar(workspace, self.commands)
        self.pages = Pages(workspace, Welcome(self.documents))
        self.round_bar = RoundBar(workspace, self.commands)
        self.strip = Strip(workspace, CheckList(workspace, self.commands["settings"].trigger))
        self.banner = Banner(workspace.messages)
        self.news = News(workspace.messages, self.pages)

        self._lay_out()
        self.pages.currentChanged.connect(self.news.raise_)
        self.pages.list.currentRowChanged.connect(self._turned)
        self.pages.list.setFocus()
        workspace.changed.connect(self._refresh)
        workspace.several_wanted.connect(self.choose_several)
        workspace.confirmation_wanted.connect(self._confirm)
        workspace.worker.activity_changed.connect(self._refresh)
        self._refresh()

    def train(self) -> None:
        self.workspace.data.when_ready(self._train)

    def _train(self) -> None:
        self.workspace.training.start()
        if self.workspace.training.running and self.pages.current in INPUT_PAGES:
            self.pages.turn_to("training")

    def choose_several(self) -> None:
        SeveralDialog(self, self.workspace.study.method, self._train_each).open()

    def _train_each(self, methods: Sequence[Method]) -> None:
        workspace = self.workspace
        if not workspace.data.confirmed:
            ConfirmDialog(self, workspace, partial(self._train_each, methods)).open()
            return
        self.pages.turn_to("compare")
        workspace.training.start_each(methods)

    def set_theme(self, mode: Mode) -> None:
        QSettings().setValue("theme", mode)
        theme.set_mode(mode)

    def list_samples(self, menu: QMenu) -> None:
        for sample in samples():
            action = menu.addAction(literal(sample.title))
            action.setToolTip(tooltip(sample.description))
            action.triggered.connect(partial(self.documents.open_sample, sample))

    def list_recent(self, menu: QMenu) -> None:
        for path in recent_files():
            action = menu.addAction(literal(path.name))
            action.setToolTip(tooltip(str(path)))
            action.triggered.connect(partial(self.documents.open, path))
        menu.addSeparator()
        menu.addAction(tr("Clear this list"), forget_files).setEnabled(bool(recent_files()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if file_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := file_in(event.mimeData()):
            event.acceptProposedAction()
            self.documents.open_dropped(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_quit():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.hide()  # at once, even if a job takes a moment to end
        self.round_bar.pause()
        self.pages.shut_down()
        self.workspace.worker.shut_down()
        self.closed.emit()

    def _turned(self) -> None:
        self.strip.set_wanted(self.pages.current not in INPUT_PAGES)
        self.round_bar.set_page(self.pages.current)

    def _confirm(self) -> None:
        ConfirmDialog(self, self.workspace, self.train).open()

    def _lay_out(self) -> None:
        """Tab goes round in the order of placing, and pages join at its end as they are built."""
        body = column(self.round_bar, gap=0)
        self.setCentralWidget(holder(body))
        self.addToolBar(self.toolbar)
        beside_list = column(self.strip, self.banner, gap=0)
        beside_list.addWidget(self.pages, 1)
        body.insertLayout(0, row(self.pages.list, beside_list, gap=0))

    def _refresh(self) -> None:
        self.commands.update()
        name = self.workspace.files.title
        self.setWindowTitle(f"{name}[*] – Stumpwise" if name else "Stumpwise[*]")
        self.setWindowModified(self.workspace.files.unsaved)

    def _restore_layout(self) -> None:
        settings = QSettings()
        theme.set_mode(next((m for m in get_args(Mode) if m == settings.value("theme")), "system"))
        geometry = settings.value("geometry")
        if isinstance(geometry, QByteArray) and self.restoreGeometry(geometry):
            return
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - FRAME))
        if self.size() != FIRST_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
