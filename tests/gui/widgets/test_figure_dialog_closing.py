from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gui.widgets.figure_dialog import FigureDialog
from gui.widgets.plot import Plot


def test_a_plot_that_is_redrawn_as_the_dialog_closes_breaks_nothing(trained):
    plot = next(one for one in trained.page("decision").findChildren(Plot) if one.isVisible())
    (dialog := FigureDialog(plot)).open()
    dialog.reject()
    plot.redrawn.emit()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    trained.wait()  # a preview that still arrived would raise in its slot
    assert not plot.findChildren(FigureDialog)
