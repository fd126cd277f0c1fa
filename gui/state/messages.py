"""Messages that stand above the page. Each has a name, by which it is replaced or cleared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

Level = Literal["info", "warning", "error"]


class Remedy(NamedTuple):
    """A button beside a message."""

    text: str
    run: Callable[[], object]


@dataclass(frozen=True)
class Message:
    text: str
    level: Level
    remedy: Remedy | None = None


class Messages(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: dict[str, Message] = {}

    def show(
        self, name: str, text: str, level: Level = "info", remedy: Remedy | None = None
    ) -> None:
        """Information fades after a while; warnings and errors stay until they are cleared."""
        self.shown[name] = Message(text, level, remedy)
        self.changed.emit()

    def refuse(self, text: str, remedy: Remedy | None = None) -> None:
        """Say why the last thing that the user asked for was not done."""
        self.show("refusal", text, "error", remedy)

    def clear(self, *names: str) -> None:
        if [self.shown.pop(name) for name in names if name in self.shown]:
            self.changed.emit()
