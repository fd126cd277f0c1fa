import re
from html import unescape

import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QLineEdit

from engine.model.scoring import risks
from gui.data.column import ColumnPanel
from gui.data.columns import ColumnsPanel
from gui.data.confirm import ConfirmDialog
from gui.data.overview import OverviewPanel
from gui.data.preparing.combine import CombineDialog
from gui.data.preparing.names_panel import NamesPanel
from gui.data.preparing.new_column import NewColumnDialog
from gui.explain.card import CardPanel
from gui.predict.case import CasePanel
from gui.predict.file import FilePanel

Key, Held = Qt.Key, Qt.KeyboardModifier


class Preparer:
    def __init__(self, user, hands, qtbot):
        self._user, self._hands, self._qtbot = user, hands, qtbot

    def write(self, field, text):
        field.selectAll()
        self._qtbot.keyClicks(field, text)
        self._user.wait()

    def new_column(self, kind):
        self._user.click(self._user.panel(OverviewPanel).new_column)
        dialog = self._hands.dialog(NewColumnDialog)
        [item] = dialog.kinds.findItems(kind, Qt.MatchFlag.MatchStartsWith)
        dialog.kinds.setCurrentItem(item)
        self._user.wait()
        return dialog

    def select(self, table, rows, column=0):
        for row in rows:
            index = table.model().index(row, column)
            table.scrollTo(index)
            held = Held.NoModifier if row == rows[0] else Held.ControlModifier
            centre = table.visualRect(index).center()
            self._qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, held, centre)
        self._user.wait()

    def type_in(self, grid, rows, column, text):
        self.select(grid, rows, column)
        self._qtbot.keyClick(grid, Key.Key_F2)
        editor = next(one for one in grid.findChildren(QLineEdit) if one.isVisible())
        self._hands.enter(editor, text)

    def paste(self, grid, row, column, *lines):
        self.select(grid, [row], column)
        QGuiApplication.clipboard().setText("\n".join(lines))
        self._qtbot.keyClick(grid, Key.Key_V, Held.ControlModifier)
        self._user.wait()

    def train(self):
        self._user.train(rounds=40)
        if dialog := self._hands.dialog(ConfirmDialog):
            self._user.click(dialog.train)


@pytest.fixture
def prepare(user, hands, qtbot):
    return Preparer(user, hands, qtbot)


def cells(table):
    model = table.model()
    return [table.text(r, c) for r in range(model.rowCount()) for c in range(model.columnCount())]


def test_a_study_of_birth_weight_needs_no_spreadsheet(user, hands, prepare, shared, tmp_path):
    raw, workspace = shared / "files/lbw.dta", user.workspace
    user.open(raw)
    hands.choose(user.panel(OverviewPanel).outcome.column, "bwt")
    dialog = hands.dialog(NewColumnDialog)
    hands.choose(dialog.builder.side, "below")
    prepare.write(dialog.builder.limit, "2500")
    prepare.write(dialog.name, "Low birth weight")
    assert "yes: 59" in dialog.summary.text()
    user.click(dialog.add)

    dialog = prepare.new_column("Another unit")
    hands.choose(dialog.builder.column, "lwt")
    hands.choose(dialog.builder.conversion, "lb → kg")
    prepare.write(dialog.name, "Mother's weight (kg)")
    user.click(dialog.add)
    left_out = [name for name, one in workspace.cohort.roles.items() if one.role == "ignored"]
    assert left_out == ["low", "lwt", "bwt"]

    names = user.panel(NamesPanel)
    labels = ["Low weight, as filed", "Mother's age", "Last weight", "Ethnicity", "Smoking"]
    labels += [
        "Premature labours",
        "Hypertension",
        "Uterine irritability",
        "Visits",
        "Birth weight",
    ]
    prepare.paste(names.grid, 0, 1, *labels)
    prepare.type_in(names.grid, [1], 2, "years")
    prepare.select(names.grid, [3])
    prepare.paste(names.values, 0, 1, "white", "black", "another")
    prepare.select(names.grid, [4, 6, 7])
    prepare.paste(names.values, 0, 1, "absent", "present")
    hands.enter(names.study_fields["title"], "Baystate births")
    hands.enter(names.study_fields["population"], "Mothers in 1986")
    prepare.train()
    result = workspace.result
    expected = risks(result.model, result.run.training.predictors)[:, 1]

    user.page("explain")
    card = " | ".join(cells(user.panel(CardPanel).points))
    user.page("predict")
    form = user.panel(CasePanel).form
    asked = [one.text() for one in form.findChildren(QLabel)]
    asked += [form.fields[name].itemText(at) for name in ("race", "ht") for at in (2, 3)]
    user.do("report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    # The command that repeats the study has to name the file's columns.
    report = re.sub(r'<p class="code">.*?</p>|<(svg|style)\b.*?</\1>', "", report, flags=re.S)
    report = unescape(re.sub("<[^>]*>", " ", report))
    assert "Mother's weight (kg)" in card and "present" in card and "white" in card
    assert {"Last weight (lb)", "Mother's age (years)", "black", "present"} <= set(asked)
    assert all(one in report for one in ("Baystate births", "Mothers in 1986", "Low birth weight"))
    for text in card, " | ".join(asked), report:
        assert not re.search(
            r".{,60}(\b(lwt|race|smoke|ptl|ht|ui|ftv|bwt)\b|= (1|yes)\b|above 1.5).{,60}", text
        )

    user.do("export_model", tmp_path / "lbw.stumpwise")
    user.open(tmp_path / "lbw.stumpwise")
    user.page("predict")
    scoring = user.panel(FilePanel)
    user.answers.give(raw, tmp_path / "scored.csv")
    user.click(scoring.choose)
    user.click(scoring.save)
    assert pl.read_csv(tmp_path / "scored.csv")["risk"].to_numpy() == pytest.approx(expected)
    assert workspace.result.model.features == result.model.features


def test_a_label_needs_no_new_run_and_is_undone_and_saved(
    user, hands, prepare, make_table, tmp_path
):
    user.open(make_table())
    prepare.train()
    workspace, rounds = user.workspace, user.workspace.run.model.rounds
    user.page("data")
    names = user.panel(NamesPanel)
    prepare.type_in(names.grid, [0], 1, "<b>Age</b>")
    prepare.type_in(names.grid, [0, 1], 2, "u")
    hands.enter(names.study_fields["event"], "Death")
    assert not workspace.project.stale and workspace.run.model.rounds is rounds
    assert [one.heading for one in workspace.result.model.features] == [
        *("<b>Age</b> (u)", "pulse (u)", "ward")
    ]
    assert workspace.result.assessment.classes == ("lived", "Death")
    prepare.type_in(names.grid, [1], 1, "<b>Age</b>")
    assert "both be called" in user.message()
    prepare.select(names.grid, [2])
    prepare.select(names.values, [0])
    user.click(names.down)
    assert workspace.result.model.features[2].choices == ("east", "<b>x</b>", "west")

    user.do("save", tmp_path / "p.stumpwise-project")
    kept = workspace.result.model
    for _ in range(4):
        user.do("undo")
    assert (workspace.result.model.features[0].heading, workspace.result.event) == ("age", "died")
    user.open(tmp_path / "p.stumpwise-project")
    assert workspace.result.model == kept
    user.page("data")
    hands.tick_event(user.panel(OverviewPanel).outcome, "lived")
    assert workspace.cohort.dataset.outcome.classes == ("died", "lived")


def test_several_columns_are_changed_at_once(user, hands, prepare, make_table):
    user.open(make_table())
    prepare.select(user.panel(ColumnsPanel).table, [0, 1])
    panel = user.panel(ColumnPanel)
    assert panel.name.text() == "2 columns"
    hands.enter(panel.codes, "80")
    hands.choose(panel.role, "Ignored")
    chosen = user.workspace.study.data.columns
    assert {name: (one.role, one.missing_codes) for name, one in chosen.items()} == dict.fromkeys(
        ("age", "pulse"), ("ignored", ("80",))
    )
    hands.choose(panel.role, "Weight")
    assert "Only one" in user.message()
    user.click(panel.reset)
    assert not user.workspace.study.data.columns


def test_a_formula_is_checked_changed_and_deleted(user, hands, prepare, make_table):
    user.open(make_table())
    dialog = prepare.new_column("Formula")
    prepare.write(dialog.name, "ratio")
    prepare.write(dialog.formula, "age / puls")
    assert 'Did you mean "pulse"' in dialog.summary.text() and not dialog.add.isEnabled()
    prepare.write(dialog.formula, "age / ")
    hands.choose(dialog.builder.column, "pulse")
    user.click(dialog.add)
    dialog = prepare.new_column("Bands")
    hands.choose(dialog.builder.column, "ratio")
    prepare.write(dialog.builder.limits, "1,000")
    assert "two ways" in dialog.summary.text()
    prepare.write(dialog.builder.limits, "1; 0.5")
    user.click(dialog.add)
    assert user.workspace.cohort.table.columns[-1].naming.order == ("< 0.5", "0.5 – < 1", "≥ 1")

    origin = hands.pick("ratio").origin
    user.click(origin.delete)
    assert "ratio, in bands" in user.message()
    user.click(origin.change)
    dialog = hands.dialog(NewColumnDialog)
    prepare.write(dialog.formula, "age * 100")
    prepare.write(dialog.name, "Hundredfold")
    user.click(dialog.add)
    assert user.workspace.cohort.table.columns[-1].text(0) == "≥ 1"
    user.click(hands.pick("ratio, in bands").origin.delete)
    columns = user.panel(ColumnsPanel)
    columns.search.setText("Hundredfold")
    prepare.select(columns.table, [0])
    user.click(origin.delete)
    assert user.workspace.cohort.table.names == ["age", "pulse", "ward", "outcome"]


def test_the_usual_columns_need_no_formula(user, hands, prepare, tmp_path):
    lines = ["born,seen,kg,cm,ward,outcome,died on"]
    lines += [
        f"1960-03-01,2020-03-{n + 1:02},81,{180 + n},{'abc'[n % 3]},{n % 2}," for n in range(12)
    ]
    (tmp_path / "t.csv").write_text("\n".join(lines) + "2021-01-01\n")
    user.open(tmp_path / "t.csv")
    for kind, answers, first in (
        ("Time", {"start": "born", "end": "seen", "unit": "years"}, "60"),
        ("Body", {"weight": "kg", "height_column": "cm"}, "25"),
        ("Is it", {"column": "died on"}, "no"),
    ):
        dialog = prepare.new_column(kind)
        for field, text in answers.items():
            hands.choose(getattr(dialog.builder, field), text)
        user.click(dialog.add)
        assert user.workspace.cohort.table.columns[-1].text(0) == first
    dialog = prepare.new_column("Merge")
    hands.choose(dialog.builder.column, "ward")
    prepare.select(dialog.builder.grid, [0, 2])
    user.click(dialog.builder.merge)
    user.click(dialog.add)
    cohort = user.workspace.cohort
    assert [cohort.table.columns[-1].text(row) for row in range(3)] == ["a or c", "b", "a or c"]
    assert cohort.roles["ward"].role == "ignored"


def test_two_numbers_are_offered_for_a_blood_pressure(user, hands, shared):
    user.open(shared / "faults/blood_pressure.csv")
    offers = user.panel(OverviewPanel).outcome.offers
    user.click(offers.buttons["reading"])
    user.click(hands.dialog(NewColumnDialog).add)
    assert [one.text(0) for one in user.workspace.cohort.dataset.predictors[-2:]] == ["167", "82"]
    assert not offers.buttons


def test_a_long_export_is_offered_one_row_a_patient(user, hands, prepare, shared, tmp_path):
    user.open(shared / "faults/redcap_long.csv")
    overview = user.panel(OverviewPanel)
    user.click(overview.outcome.offers.buttons["combine"])
    dialog = hands.dialog(CombineDialog)
    assert dialog.order.currentText() == "redcap_event_name"
    prepare.select(dialog.columns, [1])
    hands.choose(dialog.how, "Highest")
    assert "200 rows become 100 patients" in dialog.summary.text()
    user.click(dialog.combine)
    prepare.train()
    assert [one.label for one in user.workspace.result.model.features] == ["age", "crp, highest"]
    user.do("save", tmp_path / "p.stumpwise-project")
    user.open(tmp_path / "p.stumpwise-project")
    user.do("report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "200" in report and "combined into one" in report
    user.page("data")
    user.click(overview.combine)
    user.click(hands.dialog(CombineDialog).separate)
    assert len(user.workspace.cohort.table) == 200
