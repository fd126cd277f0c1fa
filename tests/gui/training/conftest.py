import pytest
from PySide6.QtCore import QPointF, Qt

from engine.samples import samples


@pytest.fixture
def train_sample(user):
    """Opens a sample by its title and presses Train, which turns to the Training page."""

    def train(title, **method):
        user.window.documents.open_sample(next(s for s in samples() if s.title == title))
        user.wait()
        user.train(**method)
        return user.page("training")

    return train


@pytest.fixture
def click_at(user, qtbot):
    """Clicks a plot at an x and y, or a table at a row and column."""

    def click(view, first, second, twice=False, button=Qt.MouseButton.LeftButton):
        if hasattr(view, "plotItem"):
            place = view.plotItem.vb.mapViewToScene(QPointF(first, second)).toPoint()
        else:
            view.scrollTo(view.model().index(first, second))
            place = view.visualRect(view.model().index(first, second)).center()
        qtbot.mouseClick(view.viewport(), button, pos=place)
        if twice:
            qtbot.mouseDClick(view.viewport(), button, pos=place)
        user.wait()

    return click
