import re
import xml.etree.ElementTree as ET
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from engine.errors import InputError
from engine.export.figures import FigureSettings, figure_bytes, layers_of
from engine.present.charts import Chart, Series
from engine.present.curves import marked_charts
from engine.present.metrics import named
from engine.result import result_of
from tests.explained import run_of, write_patients

pytestmark = pytest.mark.filterwarnings("error:Glyph")  # a letter that was drawn as a box


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return result_of(run_of(write_patients(tmp_path_factory.mktemp("figures") / "cases.csv")))


@pytest.fixture(scope="module")
def charts(result):
    return marked_charts(result.assessment, result.point)


def laid_out(chart, look=None):
    """The matplotlib figure, as it stood when it was saved."""
    figures = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            Figure, "savefig", lambda f, *_, **__: (f.draw_without_rendering(), figures.append(f))
        )
        figure_bytes(chart, "svg", look or FigureSettings())
    return figures[0]


def words(svg):
    return " ".join(" ".join(ET.fromstring(svg).itertext()).split())


def test_the_roc_is_square_and_white_and_gives_its_auc(result, charts):
    auc = named("auc", result.assessment.auc)
    legend = f"AUC {auc.value_text} (95% CI {auc.interval_text})"
    assert legend in words(figure_bytes(charts["roc"], "svg"))
    for look in FigureSettings(), FigureSettings(174, 90):
        box = laid_out(charts["roc"], look).axes[0].get_window_extent()
        assert box.width == pytest.approx(box.height)
    picture = Image.open(BytesIO(figure_bytes(charts["roc"], "png", FigureSettings(120, 100, 300))))
    assert picture.size == pytest.approx((120 / 25.4 * 300, 100 / 25.4 * 300), abs=1)
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert picture.getpixel((0, 0)) == (255, 255, 255, 255)


def test_every_mark_is_in_the_legend_and_no_two_lines_differ_by_colour_alone(charts):
    curves = [Series("", "line", "entry", *np.eye(2), f"run {at}", entry=at) for at in range(8)]
    for chart in *charts.values(), Chart("", "", "", tuple(curves)):
        figure = laid_out(chart, FigureSettings(layers=frozenset(layers_of(chart))))
        names = {" ".join(text.get_text().split()) for text in figure.legends[0].get_texts()}
        assert names == set(layers_of(chart)) and all(names)
        lines = [line for line in figure.axes[0].lines if line.get_linestyle() != "None"]
        for a, b in combinations(lines, 2):
            assert a._unscaled_dash_pattern != b._unscaled_dash_pattern


def test_extras_are_drawn_only_on_request_and_grey_has_no_colour(charts):
    assert "hull" not in words(figure_bytes(charts["roc"], "svg"))
    only = words(figure_bytes(charts["roc"], "svg", FigureSettings(layers=frozenset({"hull"}))))
    assert "hull" in only and "AUC" not in only
    grey = figure_bytes(charts["spread"], "png", FigureSettings(dpi=72, grey=True))
    assert np.ptp(np.array(Image.open(BytesIO(grey)))[..., :3], axis=2).max() <= 1


labels = st.lists(
    st.sampled_from(
        ["bright pink", "$x^2$", "入院后二十四小时", "<b>&", "_a", "x" * 30, "μmol/L\x00"]
    ),
    min_size=1,
    max_size=3,
).map(" ".join)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(labels, labels, labels, st.lists(labels, min_size=1, max_size=7))
def test_any_label_is_whole_and_on_the_paper(x_label, y_label, name, levels):
    bars = Series("", "bars", "event", np.arange(len(levels) + 1) - 0.5, np.ones(len(levels)), name)
    ticks = tuple(enumerate(levels))
    chart = Chart(name, x_label, y_label, (bars,), (-0.5, len(levels) - 0.5), x_ticks=ticks)
    figure = laid_out(chart, FigureSettings(titled=True))
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    shown = {re.sub(r"\s", "", text.get_text()) for text in texts}
    assert {re.sub(r"[\s\x00]", "", one) for one in (x_label, y_label, name, *levels)} <= shown
    for text in texts:
        box, paper = text.get_window_extent(), figure.bbox.padded(1)
        assert paper.contains(*box.p0) and paper.contains(*box.p1), text


@pytest.mark.parametrize(("title", "kind"), [("Pulse", b"/CIDFontType2"), ("脉搏", b"/Font")])
def test_a_pdf_holds_its_fonts(charts, title, kind):
    pdf = figure_bytes(replace(charts["roc"], x_label=title), "pdf")
    assert pdf.startswith(b"%PDF") and kind in pdf and b"LastResort" not in pdf


@pytest.mark.parametrize(
    ("look", "cause"),
    [(FigureSettings(30, 30), "too small"), (FigureSettings(500, 500, 2400), "million")],
)
def test_a_size_that_cannot_be_drawn_is_refused(charts, look, cause):
    with pytest.raises(InputError, match=cause):
        figure_bytes(charts["roc"], "png", look)
