"""The files that were opened or saved last. Only their names are kept."""

from pathlib import Path

from PySide6.QtCore import QSettings

from gui.widgets.dialogs import start_dialogs_beside

MOST_RECENT = 8


def recent_files() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    newest_first = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", [str(each) for each in newest_first][:MOST_RECENT])
    start_dialogs_beside(path)


def forget_files() -> None:
    QSettings().remove("recent")
