"""A seeded random walk of user actions, many of them in the middle of other work.

STUMPWISE_WALK_STEPS and STUMPWISE_WALK_SEED make it longer, or send it another way.
"""

import os
import random
from functools import partial
from pathlib import Path
from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from engine.evaluation.assessment import Assessment
from engine.names import Names, Naming
from engine.study import (
    PRESETS,
    ColumnChoice,
    Combining,
    FollowUp,
    NewColumn,
    Reading,
    Rebalance,
    RiskGroups,
    RuleName,
    Validation,
)
from gui.data.edits import with_events, with_follow_up, with_outcome
from gui.data.preparing.edits import with_combining, with_derived, without_new_column
from gui.explain.requests import StabilityButton
from gui.pages import PAGES
from gui.validate.adding import add_cohort
from gui.validate.cohorts import CohortsPanel
from gui.validate.verdict import VerdictPanel
from gui.widgets.figure_dialog import FigureDialog
from gui.widgets.panel import Follower
from gui.widgets.panel_tools import PanelTools
from gui.widgets.plot import Plot
from gui.widgets.table import LazyTable
from tests.marked import RARE_WARDS, marks_in, write_ward

STEPS = int(os.environ.get("STUMPWISE_WALK_STEPS", 300))
SEED = int(os.environ.get("STUMPWISE_WALK_SEED", 0))
LEFT = Qt.MouseButton.LeftButton
KEYED = (QAbstractSpinBox, QComboBox, QLineEdit, QSlider)
CLICKED = (QAbstractItemView, QGraphicsView, QTabBar)


class Walker:
    def __init__(self, user, answers, tables, cohorts, folder):
        self.user, self.answers, self.tables = user, answers, tables
        self.window, self.workspace = user.window, user.workspace
        self.model, self.project = folder / "walk.stumpwise", folder / "walk.stumpwise-project"
        self.cohorts, self.folder = cohorts, folder
        self.dialog = None  # that the walk is in, and so is not dismissed
        self.random = random.Random(SEED)

    def step(self):
        shares = {
            self.open: 2,
            self.train: 5,
            self.change_role: 2,
            self.use_command: 6,
            self.turn_page: 7,
            self.use_control: 26,
            self.export_or_open_model: 2,
            self.save_and_reopen: 2,
            self.bring_back_a_run: 1,
            self.add_a_cohort: 3,
            self.update_the_model: 3,
            self.prepare: 4,
            self.name_something: 2,
            self.steer: 2,
            self.set_risk_groups: 1,
            self.check_stability: 1,
            self.use_a_dialog: 4,
            self.export: 1,
            self.close_and_cancel: 1,
            self.check: 6,
        }
        self.answers.queued.clear()
        action = self.random.choices(list(shares), list(shares.values()))[0]
        print(action.__name__, "on", self.window.pages.current)  # pytest shows it after a failure
        action()
        QApplication.processEvents()
        if self.random.random() < 0.7:
            self.user.wait()

    def do(self, command, *answers):
        if self.window.commands[command].isEnabled():
            print("   ", command, *answers)
            self.user.do(command, *answers, wait=False)

    def open(self):
        command = self.random.choice(["open", "open", "open", "open_test"])
        self.do(command, self.random.choice(self.tables), "Discard")

    def train(self):
        pick = self.random.choice
        method = replace(pick(list(PRESETS.values())), rounds=pick([1, 5, 20]))
        if self.random.random() < 0.4:
            rule, rebalance = pick(get_args(RuleName)), pick(get_args(Rebalance))
            method = replace(method, rule=rule, rebalance=rebalance, depth=pick([1, 1, 3]))
        scheme = pick(["auto", "auto", "cv", "holdout", "site", "none"])
        validation = Validation(scheme, 3, pick([1, 2]), column="ward")
        self.workspace.edit(method=method, validation=validation)
        self.do("train")
        if self.random.random() < 0.15:
            QTest.qWait(self.random.randrange(30))
            self.do("stop")

    def change_role(self):
        if cohort := self.workspace.cohort:
            name = self.random.choice(list(cohort.roles))
            role = self.random.choice(["ignored", "ignored", "predictor", "group"])
            self.workspace.data.edit(columns={name: ColumnChoice(role=role)})

    def prepare(self):
        """Add or take away a new column, the combining of visits or a horizon."""
        if not (cohort := self.workspace.cohort):
            return
        choices, pick = self.workspace.data.choices, self.random.choice
        new = pick([NewColumn("double", "2 * pulse"), NewColumn("fast", "pulse > 85")])
        edits = [with_derived(choices, [new]), without_new_column(choices, new.name)]
        if "mrn" in cohort.roles:
            combining = Combining("mrn", "visit", summaries=pick([{}, {"kg": "mean"}]))
            follow_up = pick([FollowUp("days", 180), FollowUp("last_seen", 90, "admitted"), None])
            edits += [
                with_combining(choices, pick([combining, combining, None])),
                with_follow_up(with_events(with_outcome(choices, "died"), ("yes",)), follow_up),
            ] * 2
        choices = pick(edits)
        print("   ", choices.derived, choices.combining, choices.follow_up)
        self.workspace.data.change(choices)

    def name_something(self):
        pick = self.random.choice
        ward = Naming(values=(("east", pick(["East wing", "=1+1"])),))
        pulse = Naming(pick(["Heart rate", "<i>HR</i>"]), pick(["bpm", None]))
        columns = pick([{}, {"pulse": pulse}, {"pulse": pulse, "ward": ward}])
        self.workspace.edit(names=Names(pick(["", "A & B"]), columns=columns))

    def steer(self):
        pick = self.random.choice
        limit = pick([None, 1, 2])
        steering = {"increasing": pick([(), ("pulse",)]), "max_predictors": limit}
        steering["forced"] = pick([(), ("ward",)]) if limit else ()
        print("   ", steering)
        self.workspace.edit(method=replace(self.workspace.study.method, **steering))
        self.do("train")

    def set_risk_groups(self):
        boundaries = self.random.choice([(), (0.3,), (0.001, 0.2, 0.6)])
        self.workspace.set_operating(risk_groups=RiskGroups(boundaries))

    def check_stability(self):
        self.settle()
        for one in self.user.page("explain").findChildren(StabilityButton):
            if one.isVisible() and one.isEnabled():
                self.use(one)

    def use_a_dialog(self):
        """Open one, use some of its controls, and most often press its main button."""
        self.settle()
        if not self.workspace.cohort:
            return
        plots = [one for one in self.window.pages.findChildren(Plot) if one.isVisible()]
        openers = [partial(self.do, "train_several"), partial(self.do, "settings")]
        if plots and self.random.random() < 0.3:
            opener = FigureDialog(self.random.choice(plots)).open
        else:
            buttons = self.user.page("data").findChildren(QAbstractButton)
            opening = [one for one in buttons if one.isVisible() and one.text().endswith("…")]
            opener = self.random.choice(openers + [partial(self.use, one) for one in opening])
        opener()
        dialog = self.dialog = QApplication.activeModalWidget()
        print("   ", type(dialog).__name__)
        for last in *[False] * self.random.randrange(6), True:
            if last or self.random.random() < 0.7:
                self.user.wait()
            if not (dialog and isValid(dialog) and dialog.isVisible()):
                break
            controls = controls_in(dialog)
            main = [one for one in controls if one.property("look") == "primary"]
            self.use(self.random.choice((last and main) or controls))
        self.dialog = None
        self.dismiss()

    def export(self):
        def few_sections(dialog):
            kept = self.random.sample(list(dialog.sections), 3)
            for key, box in dialog.sections.items():
                box.setChecked(key in kept or not box.isEnabled())

        self.settle()
        command = self.random.choice(
            ["report"] * 4 + ["export_calculator"] * 3 + ["export_everything"]
        )
        name = f"export {self.random.randrange(10**6)}{'' if 'everything' in command else '.html'}"
        self.do(command, *[few_sections] * ("calculator" not in command), self.folder / name)
        self.user.wait()
        shared = (*RARE_WARDS, "Zqdoctor")  # by two visits, which is enough in so small a table
        assert marks_in(self.folder / name, but=shared).keys() <= self.may_hold_cuts(name)

    def may_hold_cuts(self, name):
        """What scores must keep its cuts in an ID that was made a predictor."""
        result = self.workspace.result
        return {name, "calculator.html", "model.stumpwise"} if result and result.withheld else set()

    def dismiss(self):
        """Close a menu or a dialog that the walk has opened, which would wait for ever."""
        waiting = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if waiting and waiting is not self.dialog:
            waiting.close()

    def use_command(self):
        commands = "stop undo redo previous next play auto auto dark light"
        self.do(self.random.choice(commands.split()))

    def turn_page(self):
        self.do(self.random.choice(PAGES).name)

    def export_or_open_model(self):
        self.do(self.random.choice(["export_model", "open"]), self.model, "Discard")

    def add_a_cohort(self):
        """Mostly of new patients; else the training table, one of other classes, or none."""
        if self.workspace.result:
            path = self.random.choice([*self.cohorts * 4, *self.tables])
            add_cohort(self.window, self.workspace, path, Reading())

    def update_the_model(self):
        self.settle()
        panel = self.user.page("validate").findChild(VerdictPanel)
        controls = [*panel.remedies.values(), panel.use, panel.examine]
        if offered := [one for one in controls if one.isVisible() and one.isEnabled()]:
            self.use(self.random.choice(offered))

    def bring_back_a_run(self):
        if runs := self.workspace.project.runs:
            self.workspace.training.bring_back(self.random.choice(runs))

    def save_and_reopen(self):
        """All that the results' pages show must be there again."""
        self.settle()
        if not self.workspace.files.can_save:
            return
        before = self.state()
        self.user.do("save_as", self.project)
        self.user.open(self.project)
        assert self.state() == before
        assert not self.workspace.files.unsaved

    def state(self):
        workspace, shown = self.workspace, {}
        workspace.show_training_rows(False)  # only a view, which is not saved
        for tools in self.window.findChildren(PanelTools):
            tools.enlarge.setChecked(False)  # nor is this
        for name in "decision", "compare":
            shown[name] = self.words_afresh(self.user.page(name))
        page = self.user.page("validate")
        self.words_afresh(page)
        shown["cohorts"] = words_on(page.findChild(CohortsPanel))  # the chosen row is not saved
        result = workspace.result
        return shown | {
            "strip": words_on(self.window.strip),
            "study": workspace.study,
            "model": result and (result.model, result.cutoff, result.metrics),
            "runs": [(kept.run.model, kept.round, kept.name) for kept in workspace.project.runs],
        }

    def settle(self):
        self.window.round_bar.pause()
        self.dismiss()
        self.user.wait()

    def words_afresh(self, page):
        for follower in page.findChildren(Follower):
            if follower.resume.isVisible():
                self.user.click(follower.resume)
        return words_on(page)

    def close_and_cancel(self):
        if self.workspace.files.unsaved:
            assert not self.window.close()

    def use_control(self):
        if controls := controls_in(self.window.pages.currentWidget(), self.window.round_bar.slider):
            self.use(self.random.choice(controls))

    def use(self, control):
        print("   ", type(control).__name__, control.accessibleName())
        if isinstance(control, QAbstractButton):
            control.click()
        elif isinstance(control, QLineEdit) and self.random.random() < 0.8:
            control.selectAll()
            QTest.keyClicks(control, self.random.choice(["0", "1", "0,5", "-3", "1e9", "x", "70"]))
            QTest.keyClick(control, Qt.Key.Key_Return)
        elif isinstance(control, KEYED):
            keys = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End
            QTest.keyClick(control, self.random.choice(keys))
        else:
            self.drag(control if isinstance(control, QTabBar) else control.viewport())

    def drag(self, area):
        def somewhere():
            x, y = self.random.random() * area.width(), self.random.random() * area.height()
            return QPoint(int(x), int(y))

        place = somewhere()
        QTest.mousePress(area, LEFT, pos=place)
        if self.random.random() < 0.5:
            place = somewhere()
            QTest.mouseMove(area, place)
        QTest.mouseRelease(area, LEFT, pos=place)

    def check(self):
        self.settle()
        self.check_against_engine()
        # A panel that missed a change would say something else once it is made to start afresh.
        page = self.window.pages.currentWidget()
        shown = self.words_afresh(page)
        for follower in page.findChildren(Follower):
            follower.redraw()
        self.user.wait()
        assert shown == words_on(page)

    def check_against_engine(self):
        workspace = self.workspace
        run, result, operating = workspace.run, workspace.result, workspace.study.operating
        assert not workspace.training.running
        assert (result and result.run) is run
        if run and not result.external:
            assert result.model == run.model_at(workspace.round)
            assert self.window.round_bar.slider.value() == result.round
            predictions = run.validation_at(workspace.round)
            rows = predictions and Assessment(predictions, operating.focus)
            frozen = None if operating.source == "costs" else workspace.project.frozen_cutoff
            point = rows and rows.point(operating, frozen)
            assert workspace.point == point


def controls_in(parent, *others):
    return [
        widget
        for widget in [*parent.findChildren(QWidget), *others]
        if isinstance(widget, (QAbstractButton, *KEYED, *CLICKED))
        and not isinstance(widget, QHeaderView)
        and widget.isVisible()
        and widget.isEnabled()
    ]


def words_on(page):
    words = []
    for widget in filter(QWidget.isVisible, page.findChildren(QWidget)):
        if isinstance(widget, QLabel) and widget.property("look") != "read-out":
            words.append(widget.text())
        elif isinstance(widget, LazyTable):
            rows = range(min(widget.cells.count, 5))
            words += [field.text(row) for field in widget.cells.fields for row in rows]
    return words


def test_a_random_walk_breaks_nothing(user, answers, make_table, tmp_path):
    tables = [make_table(), make_table(rows=24), make_table(classes=("a", "b", "c"))]
    cohorts = [make_table(rows=90, seed=1), make_table(rows=70, classes=("a", "b", "c"), seed=2)]
    tables += [write_ward(tmp_path / "visits.csv", patients=90, visits=2)] * 2
    cohorts += [write_ward(tmp_path / "later visits.csv", patients=70, visits=2, seed=1)]
    walker = Walker(user, answers, [*tables, *tables, tmp_path / "gone.csv"], cohorts, tmp_path)
    timer = QTimer(user.window, interval=50)
    timer.timeout.connect(walker.dismiss)
    timer.start()
    user.open(tables[-1 if SEED % 2 else 0])
    user.train(rounds=10)
    for _ in range(STEPS):
        walker.step()
    walker.check()
    (settings := QSettings()).sync()
    assert marks_in(Path(settings.fileName())) == {}
    walker.train()  # the window is closed in the middle of this
