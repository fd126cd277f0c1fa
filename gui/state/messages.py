"""Messages that stand above the page. Each has a name, by which it is replaced or cleared."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QObject, Signal

Level = Literal["info", "warning", "error"]


@dataclass(frozen=True)
class Message:
    text: str
    level: Level
    details: str = ""  # for the user to copy


class Messages(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: dict[str, Message] = {}

    def show(self, name: str, text: str, level: Level = "info", details: str = "") -> None:
        """Information fades after a while; warnings and errors stay until they are cleared."""
        self.shown[name] = Message(text, level, details)
        self.changed.emit()

    def refuse(self, text: str) -> None:
        """Say why the last thing that the user asked for was not done."""
        self.show("refusal", text, "error")

    def clear(self, *names: str) -> None:
        if [self.shown.pop(name) for name in names if name in self.shown]:
            self.changed.emit()
