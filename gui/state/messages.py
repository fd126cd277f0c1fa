"""Messages that stand above the page. Each has a name, by which it is replaced or cleared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from engine.errors import InputError

Level = Literal["info", "warning", "error"]


class Refusal(str):
    """The text of an error that remembers the error, from which a remedy may learn more."""

    error: InputError

    def __new__(cls, error: InputError) -> "Refusal":
        text = super().__new__(cls, error)
        text.error = error
        return text


class Remedy(NamedTuple):
    """A button beside a message."""

    text: str
    run: Callable[[], object]

    def for_error(self, _error: InputError) -> "Remedy":
        """A subclass may have a better one for some errors."""
        return self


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
        if remedy and isinstance(text, Refusal):
            remedy = remedy.for_error(text.error)
        self.show("refusal", text, "error", remedy)

    def clear(self, *names: str) -> None:
        if [self.shown.pop(name) for name in names if name in self.shown]:
            self.changed.emit()
