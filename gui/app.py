"""Starting the window, or saying what the computer lacks for one."""

import ctypes
import gc
import os
import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from engine.language import tr

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

REFUSED = 2  # the exit status

_MODULES_OF_A_LIBRARY = 100
_DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_FEDORA_PACKAGES = (
    "mesa-libEGL mesa-libGL fontconfig dbus-libs libxkbcommon-x11 xcb-util-cursor xcb-util-wm "
    "xcb-util-keysyms"
)


def run(path: str | None, language: str | None = None) -> int:
    """Show the window, on a table, project or model if one is given, until it is closed."""
    try:
        application = _application()
    except ImportError as error:
        _say(_advice(str(error)))
        return REFUSED
    from gui.language import install_language

    install_language(application, language)
    try:
        _window = _open_window(application, path)
    except Exception:
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QMessageBox

        traceback.print_exc()
        text = tr("Stumpwise could not start. Installing it again may help.")
        box = QMessageBox(QMessageBox.Icon.Critical, "Stumpwise", text)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDetailedText(traceback.format_exc())
        box.exec()
        return REFUSED
    favour_the_window()
    return application.exec()


def _open_window(application: "QApplication", path: str | None) -> object:
    # Only now, because modules translate their titles as they load.
    from gui.shell.faults import report_faults
    from gui.shell.window import MainWindow
    from gui.theme import theme

    theme.install()
    window = MainWindow()
    report_faults(window.workspace.messages)
    # Qt does not end by itself after a window that hid while it was closing.
    window.closed.connect(application.exit)
    window.show()
    if path:
        window.documents.open(Path(path))
    return window


def favour_the_window() -> None:
    loaded = 0

    def spare_libraries(_phase: str, _details: object) -> None:
        """What a library loads stays for good, and need not lengthen every collection."""
        nonlocal loaded
        if len(sys.modules) > loaded + _MODULES_OF_A_LIBRARY:
            loaded = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(spare_libraries)
    # Each call from Qt into Python waits this long for a busy job to let go of the interpreter.
    sys.setswitchinterval(0.0005)


def _application() -> "QApplication":
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    complaints: list[str] = []

    def listen(kind: QtMsgType, _context: object, text: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            complaints.append(text)
            return
        _say(_advice("\n".join(complaints or [text])))
        os._exit(REFUSED)  # Qt would abort as soon as this returned

    qInstallMessageHandler(listen)
    application = QApplication(["stumpwise"])
    qInstallMessageHandler(None)
    application.setOrganizationName("Stumpwise")
    application.setApplicationName("Stumpwise")
    if sys.platform == "win32":  # or the taskbar would show Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Stumpwise")
    return application


def _say(text: str) -> None:
    """Without Qt. After a double click on Windows there is no console to write to."""
    print(text, file=sys.stderr, flush=True)
    if sys.platform == "win32" and sys.stderr is None:
        ctypes.windll.user32.MessageBoxW(None, text, "Stumpwise", 0x10)  # with the error icon


def _advice(complaint: str) -> str:
    headless = tr("The commands that `stumpwise --help` lists work without a window.")
    if sys.platform != "linux":
        cause = tr("Stumpwise cannot open its window. Qt said: {complaint}")
    elif not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        cause = tr(
            "Stumpwise found no display for its window. Start it from a desktop, or connect with "
            "`ssh -X`."
        )
    else:
        cause = tr(
            "Stumpwise cannot open its window: the display does not answer, or Qt lacks system "
            "libraries. To install those:\n"
            "  Debian, Ubuntu:  sudo apt install {debian}\n"
            "  Fedora:          sudo dnf install {fedora}\n"
            "Qt said: {complaint}"
        )
    cause = cause.format(debian=_DEBIAN_PACKAGES, fedora=_FEDORA_PACKAGES, complaint=complaint)
    return f"{cause}\n{headless}"
