"""Every command, once: this table makes the menus, shortcuts and toolbar, and enables them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from engine.language import tr
from gui.calculator import save_calculator
from gui.language import list_languages
from gui.pages import PAGES
from gui.report import export_report
from gui.shell.help import show_about, show_help
from gui.shell.settings import show_settings
from gui.state.workspace import Workspace
from gui.theme import Mode, theme
from gui.widgets.fields import commit_typing
from gui.widgets.text import tooltip

if TYPE_CHECKING:
    from gui.shell.window import MainWindow

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[["MainWindow"], object]
    shortcut: str | Key = ""
    enabled: Callable[[Workspace], object] = lambda _workspace: True
    checked: Callable[[Workspace], bool] | None = None
    tip: str = ""


@dataclass(frozen=True)
class Submenu:
    """Filled anew each time that it opens."""

    name: str
    text: str
    fill: Callable[["MainWindow", QMenu], object]


def _page(number: int, name: str, title: str) -> Command:
    return Command(name, title, lambda window: window.pages.turn_to(name), f"Ctrl+{number}")


def _look(mode: Mode, text: str) -> Command:
    return Command(
        mode, text, lambda window: window.set_theme(mode), checked=lambda _: theme.mode == mode
    )


def _has_model(workspace: Workspace) -> bool:
    return workspace.result is not None and not workspace.training.running


def _has_rounds(workspace: Workspace) -> bool:
    return workspace.last_round > 0


# None is a dividing line.
MENUS: dict[str, list[Command | Submenu | None]] = {
    tr("&File"): [
        Command(
            "open",
            tr("&Open…"),
            lambda window: window.documents.choose(),
            Key.Open,
            tip=tr("Open a table, a project or a model"),
        ),
        Submenu("recent", tr("Open &recent"), lambda window, menu: window.list_recent(menu)),
        Submenu("samples", tr("Sa&mples"), lambda window, menu: window.list_samples(menu)),
        Command(
            "open_test",
            tr("Open a &test file…"),
            lambda window: window.documents.choose_test(),
            "Ctrl+Shift+O",
            lambda workspace: workspace.cohort or workspace.result,
        ),
        None,
        Command(
            "save",
            tr("&Save"),
            lambda window: window.documents.save(),
            Key.Save,
            lambda workspace: workspace.files.can_save,
            tip=tr("Save the project: the table, every choice, run and comparison"),
        ),
        Command(
            "save_as",
            tr("Save &as…"),
            lambda window: window.documents.save_as(),
            "Ctrl+Shift+S",
            lambda workspace: workspace.files.can_save,
        ),
        Command(
            "reload",
            tr("Check the source fi&le"),
            lambda window: window.workspace.data.offer_reload(say_if_unchanged=True),
            enabled=lambda workspace: workspace.cohort,
            tip=tr("Look whether the table's file has changed, and offer to reload it"),
        ),
        None,
        Command(
            "export_model",
            tr("&Export the model…"),
            lambda window: window.documents.export_model(),
            "Ctrl+E",
            _has_model,
            tip=tr("The model on show with its cut-off, for sharing. It holds no patient"),
        ),
        Command(
            "export_calculator",
            tr("Export the &calculator…"),
            lambda window: save_calculator(window, window.workspace),
            enabled=_has_model,
            tip=tr("One web page that gives this model's risks offline, on a phone or any PC"),
        ),
        Command(
            "report",
            tr("Export the re&port…"),
            lambda window: export_report(window, window.workspace),
            "Ctrl+R",
            _has_model,
            tip=tr("A report of the model on show: for Word, as a PDF or a web page"),
        ),
        Command(
            "export_everything",
            tr("Export ever&ything…"),
            lambda window: export_report(window, window.workspace, everything=True),
            enabled=_has_model,
            tip=tr("One folder with the report, each figure, the tables and the model"),
        ),
        None,
        Command("quit", tr("&Quit"), lambda window: window.close(), "Ctrl+Q"),
    ],
    tr("&Edit"): [
        Command(
            "undo",
            tr("&Undo"),
            lambda window: window.workspace.undo(),
            Key.Undo,
            lambda workspace: workspace.can_undo,
        ),
        Command(
            "redo",
            tr("&Redo"),
            lambda window: window.workspace.redo(),
            Key.Redo,
            lambda workspace: workspace.can_redo,
        ),
        None,
        Command(
            "paste",
            tr("&Paste cells as a table"),
            lambda window: window.documents.paste(),
            Key.Paste,
        ),
    ],
    tr("&Model"): [
        Command(
            "train",
            tr("&Train"),
            lambda window: window.train(),
            "F5",
            lambda workspace: workspace.training.can_start,
            tip=tr("Learn a model from the table, and validate it on rows that it has not seen"),
        ),
        Command(
            "train_several",
            tr("Train se&veral…"),
            lambda window: window.choose_several(),
            "Shift+F5",
            lambda workspace: workspace.training.can_start,
            tip=tr("Train several: a list of learning rates, round counts or methods"),
        ),
        Command(
            "stop",
            tr("&Stop"),
            lambda window: window.workspace.worker.stop(),
            "Esc",
            lambda workspace: workspace.worker.activity,
            tip=tr("Stop what is running. Training keeps its rounds so far"),
        ),
        Command(
            "settings",
            tr("S&ettings…"),
            show_settings,
            "Ctrl+,",
            lambda workspace: workspace.cohort,
            tip=tr("Choose how the model is learnt, and how it is validated"),
        ),
        None,
        Command(
            "previous",
            tr("P&revious round"),
            lambda window: window.round_bar.step(-1),
            "Alt+Left",
            _has_rounds,
        ),
        Command(
            "next",
            tr("&Next round"),
            lambda window: window.round_bar.step(1),
            "Alt+Right",
            _has_rounds,
        ),
        Command(
            "play",
            tr("&Play or pause"),
            lambda window: window.round_bar.play_or_pause(),
            "F6",
            _has_rounds,
        ),
        Command(
            "auto",
            tr("&Auto"),
            lambda window: window.round_bar.toggle_auto(),
            "F7",
            _has_rounds,
            checked=lambda workspace: workspace.round is None,
            tip=tr("Stand at the round that training chose. Only this gives the headline metrics"),
        ),
    ],
    tr("&View"): [
        _page(0, "home", tr("Welcome")),
        *(_page(number, page.name, page.title) for number, page in enumerate(PAGES, start=1)),
        None,
        _look("system", tr("Colours of the &system")),
        _look("light", tr("&Light")),
        _look("dark", tr("&Dark")),
        None,
        Submenu("language", tr("L&anguage (语言)"), list_languages),
    ],
    tr("&Help"): [
        Command("help", tr("&Help"), lambda window: show_help(window, window.pages.current), "F1"),
        Command("about", tr("&About Stumpwise"), show_about),
    ],
}


class Actions:
    def __init__(self, window: "MainWindow") -> None:
        self._workspace = window.workspace
        self._commands: list[Command] = []
        self._actions: dict[str, QAction] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, Submenu):
                    self._add_submenu(window, menu, entry)
                else:
                    self._add_command(window, menu, entry)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def update(self) -> None:
        for command in self._commands:
            self[command.name].setEnabled(bool(command.enabled(self._workspace)))
            if command.checked:
                self[command.name].setChecked(command.checked(self._workspace))

    def _add_command(self, window: "MainWindow", menu: QMenu, command: Command) -> None:
        def run() -> None:
            commit_typing()
            command.run(window)
            self.update()

        action = QAction(command.text, window, checkable=command.checked is not None)
        action.setShortcut(QKeySequence(command.shortcut))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tooltip(f"{command.tip or action.iconText()} ({keys})"))
        action.triggered.connect(run)
        menu.addAction(action)
        self._actions[command.name] = action
        self._commands.append(command)

    def _add_submenu(self, window: "MainWindow", menu: QMenu, entry: Submenu) -> None:
        def fill() -> None:
            submenu.clear()
            entry.fill(window, submenu)

        submenu = QMenu(entry.text, menu)
        menu.addMenu(submenu)
        submenu.setToolTipsVisible(True)
        submenu.aboutToShow.connect(fill)
        self._actions[entry.name] = submenu.menuAction()
