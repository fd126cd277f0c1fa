"""Questions to the user. Tests answer them through the `answers` fixture."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.language import tr
from engine.tables.readers import SUFFIXES

# A description, and the file-name endings that it covers: {"Pictures": ("png", "svg")}.
FileKinds = dict[str, tuple[str, ...]]


def table_kinds() -> FileKinds:
    return {tr("Tables"): tuple(suffix.lstrip(".") for suffix in SUFFIXES)}


def export_kinds() -> FileKinds:
    return {tr("CSV file"): ("csv",), tr("Excel workbook"): ("xlsx",)}


def ask_open_path(parent: QWidget, title: str, kinds: FileKinds) -> Path | None:
    dialog = _file_dialog(parent, title, [*_filters(kinds), tr("All files") + " (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: FileKinds) -> Path | None:
    """`name` is proposed, without an ending: the kind that is chosen supplies it."""
    endings = dict(zip(_filters(kinds), (each[0] for each in kinds.values()), strict=True))
    dialog = _file_dialog(parent, title, list(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(endings.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    return _named(dialog, name)


def ask_new_folder(parent: QWidget, title: str, name: str) -> Path | None:
    dialog = _file_dialog(parent, title, [tr("New folder") + " (*)"])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    return _named(dialog, name)


def _named(dialog: QFileDialog, name: str) -> Path | None:
    # A dot would pass for the start of an ending.
    dialog.selectFile(re.sub(r'[\\/:*?"<>|.]+', " ", name).strip())
    return _chosen(dialog)


def ask_choice(parent: QWidget, question: str, choices: list[str]) -> str | None:
    """Return the choice that was clicked, or None for Cancel.

    Enter takes the first of several choices. A lone choice is a confirmation, so there it cancels.
    """
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Stumpwise", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    cancel = box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(buttons[0] if len(buttons) > 1 else cancel)
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return next(
        (text for text, each in zip(choices, buttons, strict=True) if each is clicked), None
    )


def start_dialogs_beside(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def _filters(kinds: FileKinds) -> list[str]:
    return [
        f"{kind} ({' '.join('*.' + ending for ending in endings)})"
        for kind, endings in kinds.items()
    ]


def _file_dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", str(Path.home()))))
    dialog.setNameFilters(filters)
    return dialog


def _chosen(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    start_dialogs_beside(path)
    return path
