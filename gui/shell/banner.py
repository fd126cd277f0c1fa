"""Messages in place: warnings and errors above the page, passing news over its foot."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from engine.language import tr
from gui.state.messages import Message, Messages
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets.layout import column, empty_out, row
from gui.widgets.text import button, label

NEWS_MS = 7000
WIDEST_NEWS = 640  # pixels


class Banner(QWidget):
    """Warnings and errors. They stay until they are dismissed or mended."""

    shows_news = False

    def __init__(self, messages: Messages) -> None:
        super().__init__()
        self._messages = messages
        self._shown: dict[str, Message] = {}
        self._lines = column(gap=TIGHT)
        self._lines.setContentsMargins(GAP, GAP, GAP, 0)
        self.setLayout(self._lines)
        messages.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        wanted = {
            name: message
            for name, message in self._messages.shown.items()
            if (message.level == "info") == self.shows_news
        }
        if wanted != self._shown:
            self._shown = wanted
            self._rebuild()

    def _rebuild(self) -> None:
        empty_out(self._lines)
        for name, message in self._shown.items():
            line = self._line(name, message)
            self._lines.addWidget(line)
            line.show()
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message.text))
        self.setVisible(bool(self._shown))

    def _line(self, name: str, message: Message) -> QFrame:
        layout = row()
        layout.setContentsMargins(MARGIN, TIGHT, TIGHT, TIGHT)
        layout.addWidget(label(message.text, wrap=True), 1)
        if message.remedy:
            layout.addWidget(button(*message.remedy, "link"))
        layout.addWidget(button(tr("Dismiss"), lambda: self._messages.clear(name), "link"))
        line = QFrame()
        line.setProperty("look", f"message-{message.level}")
        line.setLayout(layout)
        return line


class News(Banner):
    """Information. It floats, so that its coming and going moves nothing."""

    shows_news = True

    def __init__(self, messages: Messages, over: QWidget) -> None:
        super().__init__(messages)
        self._over = over
        self.setParent(over)
        over.installEventFilter(self)
        self._fading = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._fading.timeout.connect(lambda: messages.clear(*self._shown))

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _rebuild(self) -> None:
        super()._rebuild()
        self._place()
        self.raise_()
        self._fading.start()

    def _place(self) -> None:
        width = min(WIDEST_NEWS, self._over.width())
        height = max(0, self.heightForWidth(width))
        left, top = (self._over.width() - width) // 2, self._over.height() - height - 2 * MARGIN
        self.setGeometry(left, top, width, height)
