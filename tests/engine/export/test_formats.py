"""One document, as Word, HTML, PDF and a workbook, and the folder that holds them all."""

import re
import shutil
import subprocess
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import docx
import numpy as np
import polars as pl
import pytest

from engine.commands.cli import run_command
from engine.errors import InputError
from engine.export.document import Document, Grid, Paragraph, Plate, Plates, Section, numbered
from engine.export.everything import workbook_bytes
from engine.export.html import html_bytes
from engine.export.material import Material
from engine.export.model import export_model
from engine.export.pdf import pdf_bytes
from engine.export.report import make_report
from engine.export.table_one import _decimals
from engine.export.word import word_bytes
from engine.model.file import read_model
from engine.names import Names
from engine.present.charts import Chart, Series
from engine.present.flow import flow_of
from engine.reopening import saved_sources
from engine.result import result_of
from engine.study import FollowUp, Operating, RiskGroups, RowFilter
from tests.explained import run_of, write_patients
from tests.reports import tables_of, words_of

TYPED = "<b>x</b>", "=1+1", "#panic()", "$x^2$ *a* _b_", "{{ 7*7 }}", "a&b", "脉搏", '"]\\'


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write_patients(tmp_path_factory.mktemp("formats") / "cases.csv")


@pytest.fixture(scope="module")
def document():
    line = Series("", "line", "model", np.array([0.0, 1]), np.array([0.0, 1]), TYPED[3])
    grid = Grid(("Name", "n"), [(text, "1,234.50") for text in TYPED], (1,), "Typed\x07 text")
    blocks = [*map(Paragraph, TYPED), grid, Plates([Plate(Chart("脉搏", "", "", (line,)), "Up.")])]
    return Document(TYPED[0], "", numbered([Section("Heading", blocks)]), "Footer")


def pdf_text(content):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF takes poppler-utils")
    done = subprocess.run(["pdftotext", "-layout", "-", "-"], input=content, capture_output=True)
    return done.stdout.decode()


def test_word_gets_real_headings_tables_and_captions(document):
    word = docx.Document(BytesIO(word_bytes(document)))
    styles = {paragraph.text: paragraph.style.name for paragraph in word.paragraphs}
    assert styles["Heading"] == "Heading 1" and all(text in styles for text in TYPED)
    assert [row.cells[0].text for row in word.tables[0].rows] == ["Name", *TYPED]
    assert "Caption" in styles.values() and len(word.inline_shapes) == 1
    markup = word.element.xml
    assert all(part in markup for part in ("SEQ Table", "SEQ Figure", "w:tblHeader"))


def test_typed_text_stays_text_in_html_and_pdf(document):
    html = html_bytes(document).decode()
    assert TYPED[0] not in html
    for text in unescape(re.sub("<[^>]+>", "", html)), pdf_text(pdf_bytes(document)):
        assert all(text.count(typed) >= 2 for typed in TYPED)
        assert "Table 1." in text and "Figure 1." in text


def test_a_workbook_has_numbers_as_numbers_and_no_formula(document):
    content = workbook_bytes(document)
    assert b"<f>" not in ZipFile(BytesIO(content)).read("xl/worksheets/sheet1.xml")
    sheet = pl.read_excel(BytesIO(content), sheet_name="Table 1", read_options={"header_row": 2})
    assert sheet.rows() == [(text, 1234.5) for text in TYPED]


def test_a_long_table_repeats_its_header_and_a_card_keeps_to_one_page():
    grid = Grid(("Predictor", "Value"), [("" if n % 5 else "name", f"<{n}>") for n in range(150)])
    for one_page in False, True:
        text = pdf_text(pdf_bytes(Document("Title", "", [Section("", [grid])], "", one_page)))
        assert text.count("Predictor") == text.count("\f") and "<149>" in text
        assert (text.count("\f") == 1) == one_page
        assert all(int(re.search(r"<(\d+)>", page)[1]) % 5 == 0 for page in text.split("\f")[:-1])


def test_the_card_names_its_study_and_has_a_box_for_the_total(table):
    names, groups = Names("Ward study", "Adults"), Operating(risk_groups=RiskGroups((0.3,)))
    card = Material(result_of(run_of(table, names=names, operating=groups))).card.document()
    facts, points, _, by_group = tables_of(card, "")
    assert facts["value"][:3] == ("Ward study", "Adults", "outcome: died")
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", facts["value"][3])
    assert points["Predictor"][-1] == "Total" and by_group["Group"] == ("Low", "High")
    grid = next(one for one in card.blocks() if isinstance(one, Grid) and one.boxes)
    assert (len(grid.rows) - 1, len(grid.header) - 1) in grid.boxes


def test_the_flow_accounts_for_every_row_and_names_no_patient(tmp_path):
    lines = [f"Quillon{n},{n % 50},{n % 7},{'' if n < 10 else n % 3 == 0}" for n in range(200)]
    (path := tmp_path / "cases.csv").write_text("\n".join(["name,age,dose,died", *lines]))
    filters = RowFilter("age", "at least", "5"), RowFilter("name", "is not", "Quillon77")
    read, analysed, _ = flow_of(run_of(path, data={"filters": filters})).stages
    assert read.text == "200 rows read" and analysed.text.startswith("174 rows analysed")
    assert read.left_out == (
        "20 did not meet “age is at least 5”",
        "1 left out by the analyst",
        "5 without a usable outcome",
    )


def test_patients_who_were_lost_are_not_counted_as_free_of_the_event(table):
    run = run_of(table, data={"follow_up": FollowUp("followup_days", 200)})
    report = make_report(Material(result_of(run)), ["patients", "cutoff", "risk-groups"])
    titles = list(tables_of(report, "Patients and missing values")[0])
    sizes = [int(title.rsplit("= ")[1]) for title in titles[1:]]
    assert sizes[0] == sum(sizes[1:]) and sizes[3] == run.cohort.dataset.lost.sum() > 0
    assert "Counts are estimates" in words_of(report) and "Observed incidence" in words_of(report)


@pytest.mark.parametrize(
    ("values", "decimals"),
    [
        ([40, 55, 71], 0),
        ([0.61234, 1.04321, 1.5], 2),
        ([3.1, 4.2, 5.5], 1),
        ([1234.56, 2345.67, 9999.1], 0),
        ([1.0051, 1.0153, 1.0204], 3),
        ([0.00012, 0.00034, 0.00056], 5),
    ],
)
def test_table_1_has_sensible_digits(values, decimals):
    assert _decimals(np.array(values, float)) == decimals


def test_subgroups_pool_rare_values_and_refuse_an_identifier(table):
    result = result_of(run_of(table))
    report = make_report(Material(result, subgroups=("ward's name",)), ["subgroups"])
    (by_ward,) = tables_of(report, "Subgroups")
    assert "Lonely" not in words_of(report)
    assert [cells[-1] for cells in by_ward.values()][:4] == ["(all others)", "1", "–", "–"]
    with pytest.raises(InputError, match="cannot make subgroups"):
        make_report(Material(result, subgroups=("patient_name",)), ["subgroups"])


def test_the_checks_come_first_and_the_checklist_points_only_to_what_is_there(table):
    report = make_report(Material(result_of(run_of(table))), ["method", "tripod"])
    titles = [section.title for section in report.sections]
    assert titles == ["Checks", "Method and validation", "TRIPOD+AI checklist"]
    (items,) = tables_of(report, titles[-1])
    answers = {item: rest for item, _, *rest in zip(*items.values(), strict=True)}
    assert len(answers) == 52 and {int(re.match(r"\d+", n)[0]) for n in answers} == {*range(1, 28)}
    assert answers["13"] == ["Method and validation", ""] and answers["23a"] == ["", "Must answer"]


def test_everything_is_one_new_folder_whose_model_still_finds_its_data(table, tmp_path, capsys):
    export_model(result_of(run_of(table)), model := tmp_path / "m.stumpwise")
    folder = tmp_path / "paper"
    command = ["report", str(model), "--everything", str(folder), "--sections", "data", "patients"]
    assert run_command(command) == 0
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    figures = {f"figures/01 Flow of patients.{ending}" for ending in ("png", "svg", "pdf")}
    reports = {f"report.{ending}" for ending in ("docx", "html", "pdf")}
    assert files >= {*figures, *reports, "tables.xlsx", "points card.pdf", "model.stumpwise"}
    assert saved_sources(read_model(folder / "model.stumpwise"))
    for name in "report.docx", "tables.xlsx":
        parts = ZipFile(folder / name)
        assert not re.search(rb"Quillon|Lonely", b"".join(map(parts.read, parts.namelist())))
    assert not re.search("Quillon|Lonely", pdf_text((folder / "report.pdf").read_bytes()))
    assert run_command(command) == 2 and "there already" in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"m.stumpwise", "paper"}
