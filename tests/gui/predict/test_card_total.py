import polars as pl

from engine.explain.card_validation import make_card
from gui.predict.case import CasePanel
from gui.predict.file import FilePanel


def test_the_form_and_a_file_get_the_cards_totals(trained, tmp_path):
    workspace = trained.workspace
    table, card = workspace.cohort.table, make_card(workspace.run, None, 1, 8)
    totals = card.totals(table.columns).tolist()
    trained.page("predict")
    case = trained.panel(CasePanel)
    for row in totals.index(min(totals)), totals.index(max(totals)):
        workspace.open_case(table, row)
        trained.wait()
        trained.bring_forward(case.card)
        assert case.card.total.text().startswith(f"Total {totals[row]} of {card.highest_total}.")
    shown = case.card.total.text()

    panel = trained.panel(FilePanel)
    trained.answers.give(workspace.study.data.path, tmp_path / "scored.csv")
    trained.click(panel.choose)
    panel.with_card.click()
    trained.wait()
    trained.click(panel.save)
    scored = pl.read_csv(tmp_path / "scored.csv")
    assert scored["card_total"].to_list() == totals and scored["card_risk"][row] in shown
