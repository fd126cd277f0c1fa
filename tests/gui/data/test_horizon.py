"""Choosing a horizon in the window, and what follows from it."""

import polars as pl
import pytest
from PySide6.QtCore import Qt

from gui.data.confirm import ConfirmDialog
from gui.data.horizon import HorizonDialog
from gui.data.overview import OverviewPanel
from gui.decision.incidence import IncidencePanel
from gui.decision.matrix import MatrixPanel
from tests.cohorts import simulate, write_cohort


@pytest.fixture
def picker(user, hands, tmp_path):
    """The outcome's controls, on a cohort with competing deaths whose event has been ticked."""
    user.open(write_cohort(tmp_path / "cohort.csv", simulate("competing", 300, 0)))
    picker = user.panel(OverviewPanel).outcome
    hands.tick_event(picker, "relapsed")
    return picker


def type_horizon(dialog, hands, qtbot, text):
    dialog.horizon.selectAll()
    qtbot.keyClicks(dialog.horizon, text)
    hands.press(dialog.horizon, Qt.Key.Key_Tab)
    dialog.horizon.interpretText()
    hands.dialog(HorizonDialog)


def test_the_confirm_step_offers_a_horizon_and_everything_follows_it(user, hands, qtbot, tmp_path):
    user.open(write_cohort(tmp_path / "cohort.csv", simulate("staggered", 300, 0)))
    user.train(rounds=15)
    confirm = hands.dialog(ConfirmDialog)
    assert "“years” looks like a follow-up time" in confirm.outcome.offer.text()
    user.click(confirm.outcome.horizon)
    dialog = hands.dialog(HorizonDialog)
    assert (dialog.time.currentText(), dialog.unit.value()) == ("years", "years")
    assert dialog.plot.chart.footing[0][1][0] == (0, "300")

    type_horizon(dialog, hands, qtbot, "50")
    assert "Too few patients" in dialog.summary.text()
    assert not dialog.use.isEnabled()
    type_horizon(dialog, hands, qtbot, "3")
    summary = dialog.summary.text()
    assert "“relapsed within 3 years”" in summary
    user.click(dialog.use)
    assert confirm.outcome.summary.text() == summary
    assert not confirm.outcome.offer.isVisible()
    assert "years" not in confirm.answers.names
    assert not confirm.answers.is_ticked("year")
    user.click(confirm.train)

    user.page("decision")
    matrix = user.panel(MatrixPanel)
    assert matrix.table.text(0, 0) == "relapsed within 3 years"
    assert matrix.table.text(0, 1).startswith("≈")
    chart = user.panel(IncidencePanel).plot.chart
    high, _, low = chart.series
    assert (high.name, chart.x_range) == ("Highest third", (0, 3))
    assert high.y[-1] > low.y[-1] + 0.2
    assert sum(int(cells[0][1]) for _, cells in chart.footing) == 300

    auc, project = user.workspace.result.assessment.auc, tmp_path / "p.stumpwise-project"
    user.do("save", project)
    user.open(project)
    assert user.workspace.result.assessment.auc == auc
    user.page("decision")
    assert user.panel(IncidencePanel).plot.chart.footing == chart.footing


def test_competing_values_and_the_unit_are_one_step_of_undo(user, hands, picker):
    user.click(picker.horizon)
    dialog = hands.dialog(HorizonDialog)
    hands.choose(dialog.time, "years")
    assert list(dialog.endings) == ["alive", "died"]
    hands.choose(dialog.endings["died"], "Competes with the event")
    hands.choose(dialog.unit, "Months")
    assert dialog.plot.chart["curve"].name == "Aalen-Johansen estimate"
    user.click(dialog.use)
    assert user.workspace.cohort.choices.follow_up.competing == ("died",)
    assert "had a competing event" in picker.summary.text()
    assert " month" in picker.summary.text()

    hands.tick_event(picker, "died")
    assert user.workspace.cohort.choices.follow_up.competing == ()
    user.do("undo")
    user.do("undo")
    assert user.workspace.cohort.dataset.follow_up is None
    assert not user.workspace.study.names.columns


def test_the_horizon_can_be_taken_off_and_goes_with_its_outcome(user, hands, picker):
    for take_off in "link", "outcome":
        user.click(picker.horizon)
        hands.choose(hands.dialog(HorizonDialog).time, "years")
        user.click(hands.dialog(HorizonDialog).use)
        assert user.workspace.cohort.dataset.lost.any()
        if take_off == "link":
            user.click(picker.horizon)
            user.click(hands.dialog(HorizonDialog).remove)
        else:
            hands.choose(picker.column, "age")
        assert user.workspace.cohort.choices.follow_up is None


def test_two_dates_are_offered_as_the_follow_up_time(user, hands, tmp_path):
    path = write_cohort(tmp_path / "cohort.csv", simulate("staggered", 300, 0))
    began = pl.date("year", 1, 1)
    ended = began + pl.duration(days=(pl.col("years") * 365).ceil())
    frame = pl.read_csv(path).with_columns(enrolled=began, last_contact=ended)
    frame.drop("year", "years").write_csv(path)
    user.open(path)
    picker = user.panel(OverviewPanel).outcome
    assert "“last_contact” looks like" in picker.offer.text()
    user.click(picker.horizon)
    dialog = hands.dialog(HorizonDialog)
    assert dialog.start.isVisible()
    assert (dialog.start.currentText(), dialog.horizon.text()) == ("enrolled", "730 days")
    user.click(dialog.use)
    assert "“relapsed within 730 days”" in picker.summary.text()
