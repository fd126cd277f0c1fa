import re

from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog

from engine.explain.card_validation import make_card
from gui.explain.card import CardPanel
from gui.explain.effects import EffectsPanel


def shown(user, kind):
    user.page("explain")
    return user.panel(kind)


def cells(table, column):
    return [table.text(row, column) for row in range(table.cells.count)]


def pages(path):
    return len(re.findall(rb"/Type ?/Page\b", path.read_bytes()))


def test_picking_a_predictor_draws_it_and_it_follows_the_round(trained, qtbot):
    panel = shown(trained, EffectsPanel)
    names = cells(panel.ranking, 0)
    assert panel.name.text() == names[0] and "“died”" in panel.sentence.text()
    qtbot.keyClick(panel.ranking, Qt.Key.Key_Down)
    assert panel.plot.chart.title == names[1] and cells(panel.steps, 0)[-1] == "missing"
    assert "missing: odds" in panel.plot.read_out(panel.plot.chart.missing_at, 0)
    trained.workspace.set_round(1)
    trained.wait()
    assert len(cells(panel.ranking, 0)) == 1
    trained.do("auto")
    assert panel.name.text() == names[1]


def test_a_model_without_its_data_still_has_effects(user, make_table, tmp_path):
    user.open(table := make_table())
    user.train(rounds=12)
    user.do("export_model", tmp_path / "model.stumpwise")
    table.unlink()
    user.open(tmp_path / "model.stumpwise")
    panel = shown(user, EffectsPanel)
    assert panel.plot.isVisible() and "spread" not in [s.key for s in panel.plot.chart.series]
    assert "Without the data" in panel.notes.text()
    assert "not at hand" in user.panel(CardPanel).notice.text()


def test_many_classes_and_deeper_trees(user, make_table, qtbot):
    user.open(make_table(classes=("mild", "moderate", "severe")))
    user.train(rounds=8, depth=2)
    panel = shown(user, EffectsPanel)
    assert "needs stumps" in panel.notes.text()
    user.workspace.set_operating(prevalence=0.01)
    qtbot.keyClick(panel.focus_choice.list, Qt.Key.Key_Down)
    user.wait()
    assert user.workspace.study.operating.prevalence is None
    assert "“severe”" in panel.sentence.text()
    assert "“severe” against all other classes" in user.panel(CardPanel).use.text()


def test_the_card_follows_its_size_the_costs_and_the_round(trained, qtbot):
    panel, workspace = shown(trained, CardPanel), trained.workspace
    assert panel.metrics[1].text().startswith(f"{workspace.result.assessment.auc.value:.3f}")
    assert len(set(cells(panel.points, 0)) - {""}) > 1
    called = cells(panel.totals, 2).count("died")
    workspace.set_operating(miss_cost=4)
    trained.wait()
    assert cells(panel.totals, 2).count("died") > called and "20 %" in panel.use.text()
    panel.size_field.selectAll()
    qtbot.keyClicks(panel.size_field, "1")
    qtbot.keyClick(panel.size_field, Qt.Key.Key_Return)
    workspace.set_round(3)
    trained.wait()
    (item,) = make_card(workspace.run, 3, 1, 1).items
    assert cells(panel.points, 2) == [band.text for band in item.bands]
    assert "Exploratory" in panel.warnings.text()


def test_a_stopped_card_says_so_and_is_made_again(trained, monkeypatch):
    def endless(*arguments):
        while True:
            arguments[-1]("", 0)

    panel = shown(trained, CardPanel)
    with monkeypatch.context() as patch:
        patch.setattr("gui.explain.card.validate_card", endless)
        trained.workspace.edit(card_size=1)
        trained.do("stop")
    assert panel.is_empty and "stopped" in panel.notice.text()
    trained.click(panel.resume)
    assert not panel.is_empty and len(panel.sheet.items) == 1


def test_the_card_is_one_page_on_paper_and_as_a_pdf(trained, answers, tmp_path, monkeypatch):
    def choose_a_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return True

    monkeypatch.setattr(QPrintDialog, "exec", choose_a_file)
    panel = shown(trained, CardPanel)
    trained.click(panel.print_button)
    answers.give(tmp_path / "card.pdf")
    trained.click(panel.pdf_button)
    assert pages(tmp_path / "printed.pdf") == pages(tmp_path / "card.pdf") == 1
