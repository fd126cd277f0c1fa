import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from engine.errors import InputError
from gui.state.change import EVERYTHING, Change
from gui.theme import Colour, theme
from gui.widgets.figure_dialog import FigureDialog
from gui.widgets.legend import Key
from gui.widgets.panel import Panel
from gui.widgets.plot import Plot, pen


class Probe(Panel):
    follows = Change.POINT

    def __init__(self, workspace):
        super().__init__(workspace, "Probe", "What it shows")
        self.plot = Plot(workspace, "Probe", "<b>x</b>", "y")
        self.body.addWidget(self.plot)
        self.refreshes = []
        self.line = pg.PlotCurveItem([0, 1], [0, 1])
        self.plot.themed(lambda: self.line.setPen(pen(Colour.EVENT)))
        self.plot.addItem(self.line)
        self.plot.set_legend([Key("a&b", Colour.EVENT)])

    def refresh(self, changes):
        self.refreshes.append(changes)


@pytest.fixture
def probe(window, workspace):
    panel = Probe(workspace)
    window.centralWidget().layout().addWidget(panel)
    panel.show()
    return panel


def test_an_empty_panel_says_what_to_do_next(probe, user, make_table):
    assert "Open a table" in probe.notice.text()
    user.open(make_table())
    assert "Press Train" in probe.notice.text()
    assert probe.is_empty
    assert probe.refreshes == []


def test_a_hidden_panel_does_no_work_and_catches_up(trained, probe, workspace):
    probe.hide()
    workspace.set_operating(miss_cost=2)
    workspace.edit(seed=1)
    assert probe.refreshes == [EVERYTHING]
    probe.show()
    assert probe.refreshes == [EVERYTHING, Change.POINT | Change.STUDY]


def test_hiding_cancels_a_computation_and_a_refusal_stands_in_place(trained, probe):
    def refuse(_progress):
        raise InputError("Needs stumps")

    results = []
    probe.compute(lambda _: 1, results.append)
    probe.hide()
    probe.show()
    trained.wait()
    assert (results, len(probe.refreshes)) == ([], 2)
    probe.compute(refuse, results.append)
    trained.wait()
    assert (probe.is_empty, probe.notice.text()) == (True, "Needs stumps")


def test_a_plot_reads_out_picks_and_follows_the_theme(trained, probe, qtbot):
    plot, picked = probe.plot, []
    plot.read_out = lambda x, _y: f"<b>{x:.0f}</b>"
    plot.handles = lambda: [(0.8, 0.5)]
    plot.picked.connect(lambda x, y: picked.append((x, y)))
    trained.wait()
    plot.grab()
    place = QPoint(plot.mapFromScene(probe.line.mapToScene(0.8, 0.5)))
    qtbot.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    qtbot.mouseMove(plot.viewport(), place + QPoint(6, 0))
    qtbot.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert picked[0] == pytest.approx((0.8, 0.5), abs=0.03)
    assert plot.bubble.text() == "<b>1</b>"
    assert plot.getAxis("bottom").label.toPlainText().strip() == "<b>x</b>"
    trained.do("dark")
    assert probe.line.opts["pen"].color() == theme.colour(Colour.EVENT)


def test_an_axis_never_rescales_its_numbers(trained, probe):
    probe.plot.setRange(xRange=(0, 0.01), yRange=(0, 0.5))
    probe.plot.set_labels("another", "label")
    trained.do("dark")
    assert [probe.plot.getAxis(side).autoSIPrefixScale for side in ("bottom", "left")] == [1, 1]


def test_a_plot_is_saved_in_each_format_and_in_no_other(trained, probe, answers, tmp_path):
    for name in "plot.png", "plot.svg", "plot.pdf", "plot.jpg":
        trained.click(probe.tools.export)
        answers.give(tmp_path / name)
        trained.click(trained.window.findChild(FigureDialog).save)
    assert ".png, .svg or .pdf" in trained.message() and not (tmp_path / "plot.jpg").exists()
    picture = QImage(tmp_path / "plot.png")
    column = [picture.pixelColor(picture.width() // 2, y) for y in range(picture.height() * 3 // 4)]
    assert sum(colour.red() - colour.blue() > 60 for colour in column) >= 4
    drawing = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert "a&amp;b" in drawing and "&lt;b&gt;x" in drawing
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
