"""Choosing the follow-up time and the horizon, with the course of follow-up in view."""

import time
from dataclasses import replace

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.errors import InputError
from engine.language import tr
from engine.names import Names, Naming
from engine.present.charts import Chart
from engine.present.curves import upright
from engine.present.follow_up import follow_up_chart, follow_up_summary
from engine.progress import Progress
from engine.study import FollowUp
from engine.tables.cohort import open_cohort
from engine.tables.dataset import with_time_unit
from engine.tables.follow_up.offer import Course, Timing, course_of
from engine.tables.labelling import in_labels
from engine.tables.outcomes import named_outcome
from gui.data.edits import with_follow_up
from gui.data.names import ColumnChoiceBox
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.at_risk import AtRiskPlot
from gui.widgets.fields import Choice, Form, Number, commit_typing
from gui.widgets.layout import card, column, row, scrolled
from gui.widgets.panel import SETTLE_SECONDS
from gui.widgets.text import button, label, set_look

SIZE = QSize(940, 520)
FORM_WIDTH = 330
UNITS = {
    "": tr("Not stated"),
    "hours": tr("Hours"),
    "days": tr("Days"),
    "weeks": tr("Weeks"),
    "months": tr("Months"),
    "years": tr("Years"),
}
ENDINGS = {False: tr("Ends follow-up"), True: tr("Competes with the event")}


class HorizonDialog(QDialog):
    """Nothing changes until it is accepted. `others` are the outcome's values but the event."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, others: list[str], likely: Timing | None
    ) -> None:
        super().__init__(parent)
        assert workspace.cohort is not None
        self._workspace, self._cohort = workspace, workspace.cohort
        self._course: Course | None = None
        self._counted: FollowUp | None = None  # what the summary is of, if it can be used
        self._own_unit: str | None = None
        self.setWindowTitle(tr("Risk within a time"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(SIZE)
        self.time, self.start = ColumnChoiceBox(""), ColumnChoiceBox("")
        self.unit = Choice(UNITS)
        self.horizon = Number(0.001, 1e9, decimals=3)
        self.endings = {value: Choice(ENDINGS) for value in others if len(others) > 1}
        self.plot = AtRiskPlot(workspace, tr("Follow-up"))
        self.summary = label(wrap=True)
        self.remove = button(tr("Use no horizon"), lambda: self._apply(None), "link")
        self.use = button(tr("Use this horizon"), self._accept, "primary")
        self.use.setDefault(True)
        self._arrange()
        self._fill(self._cohort.choices.follow_up, likely)
        for box in self.time, self.start:
            box.activated.connect(self._choose_time)
        for ending in self.endings.values():
            ending.activated.connect(lambda: self._draw(propose=False))
        self.unit.activated.connect(self._choose_unit)
        self.horizon.valueChanged.connect(self._count)
        self.plot.draggable = ("line",)
        self.plot.picked.connect(lambda x, _y: self.horizon.setValue(float(f"{x:.3g}")))
        self.plot.stepped.connect(self.horizon.stepBy)
        workspace.changed.connect(self._follow)
        self.finished.connect(self._cancel_work)

    def _arrange(self) -> None:
        form = self._form = Form()
        until = tr("How long each patient was followed, or the date of the event or last contact.")
        form.add(tr("Follow-up time"), self.time, until)
        form.add(tr("Counted from"), self.start, tr("The date on which follow-up began."))
        form.add(tr("Unit"), self.unit, tr("What the time is counted in. No number is converted."))
        form.add(tr("Horizon"), self.horizon, tr("The model gives the risk of the event by then."))
        ending = tr(
            "After a competing event, such as death from another cause, the event cannot happen. "
            "After follow-up ends it still can, unseen."
        )
        status = self._cohort.table.column(self._cohort.choices.outcome or "")
        for value, box in self.endings.items():
            name = self.fontMetrics().elidedText(
                status.value_label(value), Qt.TextElideMode.ElideRight, 110
            )
            form.add(f"“{name}”", box, ending)
        advice = tr(
            "Patients who were lost before the horizon count neither way: their weight passes to "
            "those who were followed for longer. Type the horizon, or drag its line."
        )
        choices = scrolled(column(form, label(advice, "muted", wrap=True), None, gap=MARGIN))
        choices.setFixedWidth(FORM_WIDTH)
        buttons = row(self.remove, None, button(tr("Cancel"), self.reject), self.use)
        body = card(row(choices, self.plot, gap=MARGIN), self.summary)
        self.summary.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.setLayout(column(body, buttons, margin=MARGIN))

    def _fill(self, chosen: FollowUp | None, likely: Timing | None) -> None:
        cohort = self._cohort
        columns = [one for one in cohort.table.columns if one.name != cohort.choices.outcome]
        times = {one.name: one for one in columns if one.kind in ("number", "date")}
        dates = {one.name: one for one in columns if one.kind == "date"}
        first = chosen or likely
        ended = first.time if first and first.time in times else None
        self.time.show_columns(list(times.values()), ended)
        began = first.start if first and first.start in dates else None
        self.start.show_columns(list(dates.values()), began)
        self.remove.setVisible(chosen is not None)
        if chosen:
            self.horizon.setValue(chosen.horizon)
            for value, box in self.endings.items():
                box.set_value(value in chosen.competing)
        self._draw(propose=chosen is None)

    def _follow_up(self) -> FollowUp | None:
        name = _name(self.time)
        dated = name in self.start.names
        if not name or (dated and not _name(self.start)):
            return None
        competing = tuple(value for value, box in self.endings.items() if box.value())
        start = _name(self.start) if dated else None
        return FollowUp(name, self.horizon.value(), start, competing)

    def _names(self) -> Names:
        names, name = self._workspace.study.names, _name(self.time)
        if self._own_unit is None:
            return names
        naming = structs.replace(names.columns.get(name, Naming()), unit=self._own_unit)
        return structs.replace(names, columns=names.columns | {name: naming})

    def _choose_time(self) -> None:
        self._own_unit = None
        self._draw(propose=True)

    def _choose_unit(self) -> None:
        self._own_unit = self.unit.value()
        self._draw(propose=False)

    def _draw(self, propose: bool) -> None:
        cohort, follow_up, names = self._cohort, self._follow_up(), self._names()
        dated = _name(self.time) in self.start.names
        self._form.setRowVisible(self.start, dated)
        self._form.setRowVisible(self.unit, not dated)
        self._cancel_work()
        self._course = None
        if follow_up is None:
            text = tr("Choose the column that says how long each patient was followed.")
            self._without_curve(tr("Choose the date on which follow-up began.") if dated else text)
            return

        def work(_progress: Progress) -> tuple[Course, Chart]:
            course = course_of(cohort, follow_up, names)
            return course, follow_up_chart(course.follow_up, course.outcome)

        def show(found: tuple[Course, Chart]) -> None:
            self._course, unit = found[0], found[0].outcome.time_naming.unit or ""
            self.plot.show_chart(found[1])
            self.unit.set_value(unit)
            with QSignalBlocker(self.horizon):
                self.horizon.setSuffix(with_time_unit("", unit) if unit else "")
                if propose:
                    self.horizon.setValue(found[0].follow_up.horizon)
            self._count()

        self._say("…")
        self._workspace.worker.submit(id(self), work, show, refused=self._without_curve)

    def _count(self) -> None:
        """By making the very cohort that the choice would give, so that the numbers are its own."""
        cohort, follow_up, names = self._cohort, self._follow_up(), self._names()
        if self._course is None or follow_up is None:
            return
        self.plot.show_marks([replace(upright(follow_up.horizon), name=tr("horizon"))])

        def work(progress: Progress) -> str:
            time.sleep(SETTLE_SECONDS)  # so that a drag's next step cancels it
            progress("", 0)
            tried = open_cohort(with_follow_up(cohort.choices, follow_up), progress, cohort)
            if tried.dataset is None or tried.dataset.follow_up is None:
                raise InputError(tried.problem)
            outcome = named_outcome(tried.dataset.outcome, names)
            return follow_up_summary(tried.dataset.follow_up, outcome)

        def show(summary: str) -> None:
            self._say(summary, usable=follow_up)

        self._say("…")
        self._workspace.worker.submit(id(self), work, show, refused=self._refuse)

    def _say(self, text: str, usable: FollowUp | None = None) -> None:
        self._counted = usable
        self.summary.setText(text)
        set_look(self.summary, "")
        self.use.setEnabled(usable is not None)

    def _refuse(self, reason: str) -> None:
        self._say(in_labels(reason, self._cohort.table))
        set_look(self.summary, "error")

    def _without_curve(self, reason: str) -> None:
        self.plot.show_marks(())
        self.plot.show_chart(Chart("", "", "", ()))
        (self._refuse if self._follow_up() else self._say)(reason)

    def _accept(self) -> None:
        commit_typing()
        if self._counted is not None:
            self._apply(self._counted)

    def _apply(self, follow_up: FollowUp | None) -> None:
        workspace = self._workspace
        study = workspace.study
        data = with_follow_up(study.data, follow_up)
        names = self._names() if follow_up else study.names
        self.accept()
        workspace.apply(workspace.project.edited(structs.replace(study, data=data, names=names)))

    def _follow(self, changes: Change) -> None:
        if changes & (Change.OPENED | Change.COHORT):
            self.reject()

    def _cancel_work(self) -> None:
        self._workspace.worker.cancel(id(self))


def _name(box: ColumnChoiceBox) -> str:
    return box.chosen.name if box.chosen else ""
