"""How slow work says where it stands, and how it is stopped."""

from collections.abc import Callable

# Takes what is being done and the share that is finished. It raises Stopped to end the work.
Progress = Callable[[str, float], None]


class Stopped(Exception):
    """The user pressed Stop."""


def silent(_doing: str, _share: float) -> None:
    """The progress of work that nobody watches."""
