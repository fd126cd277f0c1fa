"""What the user sees of an error that nobody expected."""

import platform
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6 import __version__ as qt_version
from PySide6.QtGui import QGuiApplication

from engine.errors import InputError
from engine.language import tr
from gui.state.messages import Messages, Remedy


def report_faults(messages: Messages) -> None:
    """From now on an exception in a slot or a job becomes a message, and the work stays open."""

    def report(_kind: type, error: BaseException, _trace: TracebackType | None) -> None:
        if isinstance(error, InputError):
            messages.refuse(str(error))
            return
        text = tr(
            "Something went wrong inside Stumpwise, and the last step may be incomplete. Your work "
            "is still open. The details, which hold none of your data, help to mend the fault."
        )
        found = details(error)
        print(found, file=sys.stderr)
        copy = Remedy(tr("Copy details"), lambda: QGuiApplication.clipboard().setText(found))
        messages.show("fault", text, "error", copy)

    sys.excepthook = report


def details(error: BaseException) -> str:
    """Where it happened. The error's own text is left out, since it may quote a patient's cell."""
    places = [
        f"  {Path(*Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}: {frame.line}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    system = f"Python {platform.python_version()}, Qt {qt_version}, {platform.platform()}"
    return "\n".join(["Traceback:", *places, type(error).__name__, system])
