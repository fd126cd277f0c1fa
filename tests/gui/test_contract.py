"""What every page and panel must do, whatever it shows."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsTextItem,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

from gui.pages import PAGES
from gui.widgets.panel import Panel

MARKUP = "<b>x</b>"
CONTROLS = (QAbstractItemView, QAbstractSpinBox, QComboBox, QGraphicsView, QLineEdit, QSlider)


def check_every_panel(user):
    """Returns the pages that had something to show."""
    filled = set()
    for entry in PAGES:
        page = user.page(entry.name)
        check_widgets(user.window, entry.name)
        for panel in page.findChildren(Panel):
            user.bring_forward(panel)
            assert panel.accessibleName() and panel.accessibleDescription(), type(panel)
            if panel.isVisible():
                assert not panel.is_empty or panel.notice.text(), type(panel)
                check_widgets(panel, type(panel))
        needed = page.minimumSizeHint()
        assert needed.boundedTo(page.size()) == needed, f"{entry.name} does not fit a small screen"
        if page.is_empty:
            assert page.notice.text()
        else:
            filled.add(entry.name)
    return filled


def check_widgets(parent, where):
    parent.grab()
    for widget in filter(QWidget.isVisible, parent.findChildren(QWidget)):
        assert MARKUP not in widget.toolTip(), where
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            assert MARKUP not in widget.text(), where
        if isinstance(widget, QGraphicsView):
            texts = [item for item in widget.items() if isinstance(item, QGraphicsTextItem)]
            assert not any(">x</span>" in text.toHtml() for text in texts), where
        if is_control(widget):
            caption = isinstance(widget, QAbstractButton) and widget.text()
            assert caption or widget.accessibleName(), (
                f"a {type(widget).__name__} in {where} has no accessible name"
            )


def is_control(widget):
    is_part = isinstance(widget, QHeaderView) or isinstance(widget.parent(), CONTROLS)
    return isinstance(widget, (*CONTROLS, QAbstractButton)) and not is_part


class WindowWatcher(QObject):
    """A widget that is shown before it has a parent flashes up as a window, and takes the focus."""

    def __init__(self):
        super().__init__()
        self.shown = []

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
            self.shown.append(type(watched))
        return False


def test_tab_leads_from_the_list_into_each_page_and_no_window_strays(trained, window, qapp, qtbot):
    watcher = WindowWatcher()
    qapp.installEventFilter(watcher)
    for entry in PAGES:
        page = trained.page(entry.name)
        window.pages.list.setFocus()
        qtbot.keyClick(window.pages.list, Qt.Key.Key_Tab)
        assert page.isAncestorOf(window.focusWidget()), entry.name
    qapp.removeEventFilter(watcher)
    assert watcher.shown == []


def test_with_nothing_open_and_before_training(user, make_table):
    assert check_every_panel(user) == set()
    user.open(make_table())
    assert "data" in check_every_panel(user)


def test_trained_with_markup_in_every_name_and_after_a_change_of_theme(user, make_table):
    names = f"{MARKUP} age", "脉搏 & =1", "ward {0}", f"{MARKUP} outcome"
    user.open(make_table(classes=("a&b", MARKUP), names=names))
    user.train(rounds=12)
    assert check_every_panel(user) == {page.name for page in PAGES}
    user.do("dark")
    user.do("previous")
    assert check_every_panel(user) == {page.name for page in PAGES}


def test_many_classes_and_deeper_trees(user, make_table):
    user.open(make_table(classes=("mild", "severe", MARKUP)))
    user.train(rounds=6, depth=2)
    assert check_every_panel(user) == {page.name for page in PAGES}


def test_a_model_without_its_data(trained, tmp_path):
    trained.do("export_model", tmp_path / "model.stumpwise")
    Path(trained.workspace.study.data.path).unlink()
    trained.open(tmp_path / "model.stumpwise")
    assert check_every_panel(trained) >= {"explain", "predict"}
