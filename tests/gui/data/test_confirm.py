from PySide6.QtCore import Qt

from engine.samples import samples
from engine.study import Reading
from gui.data.checklist import AUC, REASON, VALUES
from gui.data.confirm import ConfirmDialog
from gui.data.overview import OverviewPanel


def predictors(workspace):
    return [column.name for column in workspace.cohort.dataset.predictors]


def test_train_and_enter_leave_out_what_is_known_afterwards(user, hands, workspace, shared):
    user.open(shared / "files" / "electric.sav")
    user.train(rounds=3)
    dialog = hands.dialog(ConfirmDialog)
    assert workspace.run is None
    assert dialog.answers.shown[:3] == ["FIRSTCHD", "DAYOFWK", "VITAL10"]
    assert all(dialog.answers.index(line, REASON).data() for line in range(3))
    aucs = [dialog.answers.index(line, AUC).data() for line in range(len(dialog.answers.shown))]
    assert aucs[0] == "1.00" and aucs[3:] == sorted(aucs[3:], reverse=True)
    assert "NO CHD" in dialog.answers.index(0, VALUES).data()
    assert "CASEID" in dialog.others.text()
    hands.press(dialog.checklist, Qt.Key.Key_Return)
    used = [feature.name for feature in workspace.run.model.features]
    assert used == ["AGE", "DBP58", "EDUYR", "CHOL58", "CGT58", "HT58", "WT58", "FAMHXCVR"]
    assert user.window.pages.current == "training"
    user.do("train")
    assert hands.dialog(ConfirmDialog) is None


def test_a_suspect_that_is_vouched_for_stays_in_and_is_named(user, hands, window, make_table):
    user.open(make_table(names=("age", "time", "ward", "outcome")))
    user.train(rounds=3)
    dialog = hands.dialog(ConfirmDialog)
    assert dialog.answers.shown == ["time", "age", "ward"]
    hands.press(dialog.checklist, Qt.Key.Key_Space)
    hands.click_cell(dialog.checklist, 2)
    user.click(dialog.train)
    assert predictors(user.workspace) == ["age", "time"]
    assert window.strip.checks.shown[0].columns == ("time",)
    user.page("data")
    user.click(user.panel(OverviewPanel).confirm)
    answers = hands.dialog(ConfirmDialog).answers
    assert [answers.is_ticked(name) for name in answers.shown] == [True, True, False]


def test_not_now_changes_nothing_and_asks_again(user, hands, workspace, make_table):
    user.open(make_table())
    user.do("train")
    dialog = hands.dialog(ConfirmDialog)
    user.click(dialog.untick_all)
    assert not dialog.train.isEnabled()
    user.click(dialog.cancel)
    assert (workspace.run, predictors(workspace)) == (None, ["age", "pulse", "ward"])
    user.click(user.page("decision").train_button)
    assert hands.dialog(ConfirmDialog)


def test_another_outcome_reading_or_file_is_confirmed_anew(user, hands, workspace, make_table):
    user.open(make_table())
    overview = user.panel(OverviewPanel)
    user.click(overview.confirm)
    dialog = hands.dialog(ConfirmDialog)
    dialog.search.setText("PUL")
    user.click(dialog.untick_all)
    user.click(dialog.confirm)
    assert (workspace.data.confirmed, predictors(workspace)) == (True, ["age", "ward"])
    assert workspace.run is None
    hands.choose(overview.outcome.column, "ward")
    assert not workspace.data.confirmed
    user.do("undo")
    assert workspace.data.confirmed
    workspace.data.edit(reading=Reading(encoding="utf-8"))
    user.wait()
    assert not workspace.data.confirmed
    user.open(make_table(rows=50))
    assert not workspace.data.confirmed


def test_the_checklist_follows_the_outcome_and_keeps_its_ticks(user, hands, make_table):
    user.open(make_table())
    user.do("train")
    dialog = hands.dialog(ConfirmDialog)
    hands.click_cell(dialog.checklist, dialog.answers.shown.index("pulse"))
    hands.choose(dialog.outcome.column, "age")
    assert dialog.outcome.problem.isVisible()
    assert not dialog.train.isEnabled()
    hands.choose(dialog.outcome.column, "ward")
    assert set(dialog.answers.shown) == {"age", "pulse", "outcome"}
    assert (dialog.answers.is_ticked("age"), dialog.answers.is_ticked("pulse")) == (True, False)


def test_samples_and_saved_studies_need_no_confirmation(user, hands, window, make_table, tmp_path):
    user.open(make_table())
    user.train(rounds=3)
    user.click(hands.dialog(ConfirmDialog).train)
    user.do("export_model", tmp_path / "model.stumpwise")
    user.open(make_table(rows=50))
    user.open(tmp_path / "model.stumpwise")
    assert user.workspace.data.confirmed
    five_points = [sample.title for sample in samples()].index("Five points")
    user.click(user.page("home").sample_tiles[five_points])
    user.do("train")
    assert len(user.workspace.run.model.rounds) == 3
