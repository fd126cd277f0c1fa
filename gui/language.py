"""The window's language: asked for at launch, chosen in the menu, or else the system's."""

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, QTranslator
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QWidget

from engine.language import LANGUAGES, language, nearest_language, set_language, speaking, tr

_SETTING = "language"


def install_language(application: QApplication, asked: str | None) -> None:
    set_language(asked or _chosen() or _of_the_system())
    qt_dialogs = QTranslator(application)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if qt_dialogs.load(f"qtbase_{language()}", folder):
        application.installTranslator(qt_dialogs)


def list_languages(window: QWidget, menu: QMenu) -> None:
    titles = {"": tr("Language of the system"), **LANGUAGES}
    titles["zh_CN"] += "（机器翻译, machine translation）"
    for code, title in titles.items():
        action = menu.addAction(title)
        action.setCheckable(True)
        action.setChecked(code == _chosen())
        action.triggered.connect(lambda _=False, code=code: _choose(window, code))


def _chosen() -> str:
    return next((code for code in LANGUAGES if code == QSettings().value(_SETTING)), "")


def _of_the_system() -> str:
    """Qt is asked, because a program that macOS's Finder starts has no locale variables."""
    return nearest_language(next(iter(QLocale.system().uiLanguages()), ""))


def _choose(window: QWidget, code: str) -> None:
    QSettings().setValue(_SETTING, code)
    wanted = code or _of_the_system()
    if wanted != language():
        both = f"{_restart_text(wanted)}\n\n{_restart_text(language())}"
        box = QMessageBox(QMessageBox.Icon.Information, "Stumpwise", both, parent=window)
        box.finished.connect(box.deleteLater)
        box.open()


def _restart_text(code: str) -> str:
    with speaking(code):
        return tr("The language changes when Stumpwise next starts. Your work stays open.")
