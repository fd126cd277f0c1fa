import re

from engine.export.document import Document, Grid, Paragraph, Section
from gui.report_pages import paginate, strips
from gui.report_pdf import write_pdf


def pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_there_is_no_report_before_there_is_a_model(user, make_table):
    user.open(make_table())
    assert not user.window.commands["report"].isEnabled()


def test_the_report_stands_at_the_round_and_the_costs_on_show(trained, tmp_path):
    trained.workspace.set_round(5)
    trained.workspace.set_operating(miss_cost=4)
    trained.do("report", tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "round 5 (picked by hand)" in html and "20 %" in html and "Exploratory" in html
    assert f"{trained.workspace.result.assessment.auc.value:.3f}" in html
    assert "Save the model as" in html
    trained.do("report", tmp_path / "report.pdf")
    assert pages(tmp_path / "report.pdf") > 3


def test_a_model_without_its_data_drops_figures_of_another_cut_off(user, make_table, tmp_path):
    user.open(table := make_table())
    user.train(rounds=12)
    user.do("export_model", tmp_path / "model.stumpwise")
    table.unlink()
    user.open(tmp_path / "model.stumpwise")
    user.do("report", tmp_path / "before.html")
    user.workspace.set_operating(miss_cost=4)
    user.do("report", tmp_path / "after.html")
    before, after = (
        (tmp_path / f"{n}.html").read_text(encoding="utf-8") for n in ("before", "after")
    )
    assert "Sensitivity" in before and "Sensitivity" not in after and "20 %" in after


def long_document(rows, one_page=False):
    grid = Grid(("Predictor", "Value"), rows)
    return Document("Title", "", [Section("Heading", [Paragraph("Text"), grid])], "", one_page)


def test_nothing_runs_off_a_page_and_a_table_repeats_its_header():
    rows = [("" if row % 5 else "name", "word " * (row % 40)) for row in range(200)]
    rows += [("", "one predictor with very many lines")] * 100
    laid_out = paginate(strips(long_document(rows), 1740), 2500)
    assert all(y + strip.height <= 2500 for page in laid_out for y, strip in page)
    assert all(page[0][1] is page[1][1].header for page in laid_out[1:])


def test_the_largest_card_is_set_small_enough_for_one_page(tmp_path):
    rows = [("" if row % 5 else "name", "under 10") for row in range(120)]
    write_pdf(long_document(rows, one_page=True), tmp_path / "card.pdf")
    assert pages(tmp_path / "card.pdf") == 1
