"""What a panel's Export button opens: a figure's preview, or a table's menu."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from engine.export.figures import USUAL
from engine.present.metrics import named
from gui.decision.roc import RocPanel
from gui.theme import Colour, theme
from gui.training.stump import StumpPanel
from gui.widgets.figure_dialog import FigureDialog
from gui.widgets.table import Field, LazyTable


@pytest.fixture
def dark(trained):
    trained.do("dark")
    yield trained
    trained.do("system")


def opened(user, panel):
    user.click(panel.tools.export)
    return user.window.findChild(FigureDialog)


def test_a_figure_is_saved_white_and_as_chosen_and_the_next_starts_alike(dark, answers, tmp_path):
    dark.page("decision")
    dialog = opened(dark, panel := dark.panel(RocPanel))
    auc = named("auc", dark.workspace.result.assessment.auc)
    assert dialog.layers[f"model: AUC {auc.value_text} (95% CI {auc.interval_text})"].isChecked()
    before = dialog.preview.pixmap().toImage()
    dialog.layers["hull"].click()
    dark.wait()
    assert dialog.preview.pixmap().toImage() != before
    dialog.columns.setCurrentIndex(1)
    dialog.columns.activated.emit(1)
    dialog.dpi.setValue(100)
    answers.give(tmp_path / "roc.png")
    dark.click(dialog.save)
    picture = Image.open(tmp_path / "roc.png")
    assert picture.width == round(174 / 25.4 * 100) and picture.getpixel((0, 0))[:3] == (255,) * 3

    dialog = opened(dark, panel)
    assert (dialog.across.value(), dialog.dpi.value()) == (174, 100)
    dialog.down.setValue(30)
    dialog.across.setValue(40)
    dark.wait()
    assert "too small" in dialog.preview.text() and not dialog.save.isEnabled()
    dialog.down.set_optional(None)
    dialog.across.setValue(174)
    dark.wait()
    dark.click(dialog.copy)
    assert QGuiApplication.clipboard().image().width() == picture.width


def test_a_painted_plot_leaves_in_papers_colours_and_the_window_stays_as_it_was(dark):
    dark.page("training")
    plot = dark.panel(StumpPanel).plot
    before = plot.grab().toImage()
    drawing = plot.drawing(USUAL)
    assert np.median(drawing.pixels) > 220 and drawing.pixels.std() > 20
    assert Colour.EVENT.value[0] in {swatch.colour for swatch in drawing.legend}
    dark.wait()
    assert theme.dark and plot.grab().toImage() == before


def test_a_table_is_copied_as_a_table_with_its_cells_as_shown(user, window, workspace):
    table = LazyTable(workspace, "Rows")
    window.centralWidget().layout().addWidget(table)
    texts = ["=1+1", "<b>x</b>", "1-2"]
    share = Field("Share", lambda _: "12.3 %", True, values=lambda: [0.12345] * 3)
    table.set_rows(3, [Field("Name", texts.__getitem__), share])
    table.export()
    menu = QApplication.activePopupWidget()
    menu.actions()[0].trigger()
    menu.close()
    user.wait()
    html = QGuiApplication.clipboard().mimeData().html()
    assert html.count("<tr>") == 4 and html.count(">12.3 %</td>") == 3
    assert ">=1+1" not in html and "&lt;b&gt;x" in html and "mso-number-format:'\\@';\">1-2" in html
