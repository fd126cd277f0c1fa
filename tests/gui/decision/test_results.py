"""The tables and the words of the Decision page, for each kind of result."""

import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from engine.export.figures import USUAL, figure_bytes
from engine.samples import samples
from gui.decision.breakdown import ClassesPanel, FoldsPanel
from gui.decision.cost_curve import CostCurvePanel
from gui.decision.matrix import ClassMatrixPanel, MatrixPanel
from gui.decision.metrics import MetricsPanel
from gui.decision.roc import RocPanel
from gui.decision.rows import CellRowsPanel
from gui.decision.subgroups import SubgroupsPanel
from gui.theme import Colour
from gui.widgets.panel import Panel
from tests.predictions import predictions_of, true_risks


def click_cell(user, table, row, column):
    centre = table.visualRect(table.cells.index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre)
    user.wait()


def column_texts(table, column):
    return [table.text(row, column) for row in range(table.cells.count)]


def cautions(user):
    user.wait()
    return {check.key for check in user.window.strip.checks.shown}


def test_a_cell_lists_its_rows_and_a_row_opens_on_the_predict_page(trained):
    page = trained.page("decision")
    matrix, rows = trained.panel(MatrixPanel).table, page.findChild(CellRowsPanel)
    click_cell(trained, matrix, 1, 1)
    assert rows.isVisible()
    assert column_texts(rows.table, 1) == [matrix.text(1, 0)] * int(matrix.text(1, 1))
    assert all(float(risk.split()[0]) >= 50 for risk in column_texts(rows.table, 2))
    click_cell(trained, rows.table, 0, 0)
    assert page.isVisible()
    QTest.keyClick(rows.table, Qt.Key.Key_Return)
    trained.wait()
    assert trained.workspace.case.row + 1 == int(rows.table.text(0, 0))
    assert not page.isVisible()


def test_folds_their_export_and_subgroups(trained, answers, tmp_path):
    trained.page("decision")
    folds = trained.panel(FoldsPanel)
    assert column_texts(folds.table, 0)[4:] == ["Fold 5", "Macro average", "Micro average"]
    answers.give(tmp_path / "risks.csv")
    trained.click(folds.export)
    saved, counts = pl.read_csv(tmp_path / "risks.csv"), trained.workspace.point.counts
    assert sorted(saved["fold"].unique()) == [1, 2, 3, 4, 5]
    assert (saved["outcome"] != saved["prediction"]).sum() == counts.fp + counts.fn

    subgroups = trained.panel(SubgroupsPanel)
    assert subgroups.column.currentText() == "ward"
    assert set(column_texts(subgroups.table, 0)) == {"east", "west", "<b>x</b>"}
    assert sum(int(size.split()[-1]) for size in column_texts(subgroups.table, 1)) == 160


def test_textbook_risks_are_marked_and_recalibrated_with_one_click(user, make_table):
    user.open(make_table())
    user.train("Textbook", rounds=8)
    user.page("decision")
    assert "uncalibrated" in cautions(user)
    checks = user.window.strip.checks
    user.click(checks.toggle)
    user.click(next(one for one in checks.findChildren(QPushButton) if one.text() == "Calibrate"))
    user.page("decision")
    assert user.workspace.result.predictions.calibrated
    assert "uncalibrated" not in cautions(user)


def test_many_classes_and_any_one_against_the_rest(user, make_table):
    user.open(make_table(classes=("a", "b", "c")))
    user.train(rounds=8)
    page = user.page("decision")
    everything = page.findChild(ClassMatrixPanel)
    assert everything.isVisible()
    assert everything.table.counts.shape == (3, 3) and everything.table.counts.sum() == 160
    click_cell(user, everything.table, 2, 3)
    assert column_texts(page.findChild(CellRowsPanel).table, 1) == ["c"] * int(
        everything.table.text(2, 3)
    )
    assert column_texts(user.panel(ClassesPanel).table, 0)[:4] == ["a", "b", "c", "Macro average"]

    QTest.keyClick(page.rows_choice.focus_choice.list, Qt.Key.Key_Down)
    user.wait()
    one = user.panel(MatrixPanel).table
    assert column_texts(one, 0) == ["c", "not c"]
    assert one.counts[0].sum() == everything.table.counts[2].sum()


def test_a_frozen_model_keeps_its_cutoff_on_another_file_even_one_without_events(trained):
    workspace, (risks, events) = trained.workspace, true_risks(90)
    workspace.set_operating(source="youden")
    cutoff = workspace.point.cutoff
    page = trained.page("decision")
    workspace.validate_on(predictions_of(risks, events))
    trained.wait()
    assert trained.panel(MatrixPanel).table.counts[:, 0].sum() == (risks >= cutoff).sum()
    assert "exploratory_cutoff" not in cautions(trained)
    recall = trained.panel(FoldsPanel).table.text(0, 6)
    assert recall.startswith(f"{100 * (risks[events] >= cutoff).mean():.1f}")

    workspace.validate_on(predictions_of(risks, events & False))
    trained.wait()
    for panel in page.findChildren(Panel):
        trained.bring_forward(panel)
    assert "with and without" in trained.panel(RocPanel).notice.text()
    assert trained.panel(MatrixPanel).table.counts[1].sum() == 90


def test_without_validation_the_training_rows_stand_in_and_say_so(user):
    user.window.documents.open_sample(next(s for s in samples() if s.title == "Five points"))
    user.wait()
    user.train()
    page = user.page("decision")
    assert user.panel(MatrixPanel).table.counts.tolist() == [[3, 0], [0, 2]]
    assert page.rows_choice.mark.isVisible() and not page.rows_choice.validation.isEnabled()
    assert user.panel(RocPanel).plot.chart.title == "ROC curve, training rows"
    for panel in page.findChildren(Panel):
        user.bring_forward(panel)
    assert "training rows" in user.panel(MetricsPanel).table.cells.fields[0].title


def test_the_training_rows_are_only_a_view(trained):
    page, workspace = trained.page("decision"), trained.workspace
    project, held_out = workspace.project, trained.panel(MatrixPanel).table.counts.tolist()
    strip = [value.text() for value, _ in trained.window.strip.metrics]
    trained.click(page.rows_choice.training)
    rows = workspace.run.training_at(None)
    wrong = ((rows.risks[0, :, 1] >= 0.5) != rows.labels).sum()
    assert trained.panel(MatrixPanel).errors.text() == f"Errors: {wrong} of the 160 training rows"
    assert [value.text() for value, _ in trained.window.strip.metrics] == strip
    trained.click(page.rows_choice.validation)
    assert trained.panel(MatrixPanel).table.counts.tolist() == held_out
    assert workspace.project is project and not page.rows_choice.mark.isVisible()


def test_the_roc_is_square_and_a_panel_enlarges_until_escape(trained):
    page = trained.page("decision")
    roc, cost = page.findChild(RocPanel), page.findChild(CostCurvePanel)
    box, width = roc.plot.plotItem.vb, roc.width()
    assert abs(box.width() - box.height()) <= 1 and box.height() > 300
    trained.click(roc.tools.enlarge)
    assert roc.width() > 0.95 * page.width() and not cost.isVisible()
    assert abs(box.width() - box.height()) <= 1
    QTest.keyClick(roc.plot, Qt.Key.Key_Escape)
    trained.wait()
    assert cost.isVisible() and roc.width() == width


def test_a_saved_drawing_is_all_lines_and_a_new_theme_leaves_the_scale(trained):
    trained.page("decision")
    plot = trained.panel(CostCurvePanel).plot
    try:
        trained.do("dark")
        drawing = figure_bytes(plot.drawing(USUAL), "svg")
    finally:
        trained.do("system")
    assert b"<image" not in drawing
    light, dark = (shade.encode() in drawing for shade in Colour.OPERATING.value)
    assert light and not dark
    assert plot.plotItem.getAxis("left").autoSIPrefixScale == 1
