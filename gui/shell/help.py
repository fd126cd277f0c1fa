"""The help window, whose text is in resources/help, and the About box."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QTextCursor
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from engine.language import language, tr
from gui.pages import PAGES
from gui.shell.navigation import side_list
from gui.theme import MARGIN, RESOURCES
from gui.widgets.layout import row

ICON = RESOURCES / "icons" / "stumpwise.svg"
DISCLAIMER = tr("Stumpwise is a research tool, not a certified medical device.")

TOPICS = {
    "home": tr("Getting started"),
    **{page.name: page.title for page in PAGES},
    "preparing": tr("Preparing the data"),
    "settings": tr("Settings"),
    "saving": tr("Saving and reports"),
    "words": tr("Glossary"),
    "keyboard": tr("Keyboard"),
}


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Stumpwise help"))
        self.resize(860, 600)
        self.topics = side_list(tr("Topics"), list(TOPICS.values()))
        self.text = QTextBrowser(openLinks=False)
        self.text.setProperty("look", "manual")
        self.text.setAccessibleName(tr("Help"))
        self.text.document().setDocumentMargin(2 * MARGIN)
        self.topics.currentRowChanged.connect(self._show)
        self.setLayout(row(self.topics, self.text, gap=0))

    def _show(self, position: int) -> None:
        folder = RESOURCES / "help" / ("" if language() == "en" else language())
        source = folder / f"{list(TOPICS)[position]}.md"
        self.text.setMarkdown(source.read_text(encoding="utf-8"))
        self._space_headings()

    def _space_headings(self) -> None:
        """Qt sets a Markdown heading hard against the paragraph above it."""
        block = self.text.document().begin()
        while (block := block.next()).isValid():
            if (style := block.blockFormat()).headingLevel():
                style.setTopMargin(2 * MARGIN)
                QTextCursor(block).setBlockFormat(style)


def show_help(parent: QWidget, topic: str) -> None:
    window = parent.findChild(HelpWindow) or HelpWindow(parent)
    window.topics.setCurrentRow(list(TOPICS).index(topic))
    window.show()
    window.raise_()
    window.activateWindow()


def show_about(parent: QWidget) -> None:
    from engine.about import program  # importlib.metadata would slow the launch

    purpose = tr(
        "An offline workbench for AdaBoost risk models and cost-based cut-offs. It opens no "
        "network connection. Free software under the MIT licence, built on Qt for Python (LGPL)."
    )
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(tr("About Stumpwise"))
    box.setIconPixmap(QIcon(str(ICON)).pixmap(64))
    box.setText(program())
    box.setInformativeText(f"{purpose}\n\n{DISCLAIMER}")
    box.open()
