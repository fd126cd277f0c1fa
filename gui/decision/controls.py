"""The operating point in words and fields: costs, cut-off and prevalence."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLayout, QSlider

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.costs import LEAST_RATIO
from engine.language import tr
from engine.present.formats import PERCENT
from engine.present.sentences import event_title
from engine.study import CutoffSource
from gui.decision import steering
from gui.decision.base import DecisionPanel, on_show
from gui.decision.fields import FIELD_WIDTH, number_field, show_quietly
from gui.decision.steering import RATIO_STOPS, rounded
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.deliberate import ignore_wheel
from gui.widgets.fields import Choice
from gui.widgets.layout import row
from gui.widgets.text import ElidedLabel, button, describe, label

LONGEST_NAME = 90  # pixels, of a class in a phrase


def _share(percent: float) -> float:
    return rounded(percent / 100, 12)


class ControlsPanel(DecisionPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("What each mistake costs, and the risk from which a case raises an alarm.")
        super().__init__(workspace, tr("Operating point"), explanation)
        self.title.hide()
        self.tools.hide()
        line = row(gap=MARGIN)
        line.addLayout(self._costs(), 1)
        line.addLayout(self._cutoff())
        line.addLayout(self._setting())
        self.body.addLayout(line)
        ignore_wheel(self.slider, self.source)

    def _costs(self) -> QLayout:
        workspace = self.workspace
        self.missing = ElidedLabel()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, len(RATIO_STOPS) - 1)
        self.slider.setMinimumWidth(FIELD_WIDTH)
        self.slider.setMaximumWidth(4 * FIELD_WIDTH)
        self.slider.valueChanged.connect(
            lambda stop: steering.set_ratio(workspace, RATIO_STOPS[stop])
        )
        explanation = tr("How many false alarms you would accept to prevent one miss.")
        describe(self.slider, tr("Cost ratio"), explanation)
        unit = tr("In any unit. Only the ratio of the two costs moves the cut-off.")
        self.miss = number_field(LEAST_RATIO, 1e12, tr("Cost of a miss"), unit, self._set_costs)
        self.false_alarm = number_field(
            LEAST_RATIO, 1e12, tr("Cost of a false alarm"), unit, self._set_costs
        )
        false_alarm = label(tr("and a false alarm")), self.false_alarm
        line = row(self.missing, self.slider, self.miss, *false_alarm, None)
        line.setStretchFactor(self.slider, 100)
        return line

    def _cutoff(self) -> QLayout:
        workspace = self.workspace
        self.cutoff = number_field(
            0,
            100,
            tr("Cut-off"),
            tr("A case raises an alarm when its risk is at or above this."),
            lambda percent: steering.set_cutoff(workspace, _share(percent)),
        )
        self.source = Choice[CutoffSource](
            {
                "costs": tr("as the costs imply"),
                "hand": tr("set by hand"),
                "sensitivity": tr("for a sensitivity of"),
                "specificity": tr("for a specificity of"),
                "youden": tr("by Youden's index"),
            }
        )
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.source.activated.connect(self._set_source)
        describe(
            self.source,
            tr("Source of the cut-off"),
            tr("Only the costs give a cut-off that has not seen the validation rows."),
        )
        self.required = number_field(
            0,
            100,
            tr("Required sensitivity or specificity"),
            tr("The cut-off is the best one that reaches this on the validation rows."),
            lambda percent: workspace.set_operating(required=_share(percent)),
        )
        for percentage in self.cutoff, self.required:
            percentage.setSuffix(PERCENT)
        return row(label(tr("Cut-off")), self.cutoff, self.source, self.required)

    def _setting(self) -> QLayout:
        workspace = self.workspace
        self.prevalence_label = label()
        self.prevalence = number_field(
            0.0001,
            99.9999,
            tr("Prevalence"),
            tr(
                "How common the event is where the model will be used. Until you type another, it "
                "is that of the training rows. Every risk is shifted to it."
            ),
            self._set_prevalence,
        )
        self.as_in_data = button(
            tr("Reset"), lambda: workspace.set_operating(prevalence=None), "link"
        )
        self.prevalence.setSuffix(PERCENT)
        return row(self.prevalence_label, self.prevalence, self.as_in_data)

    def _set_prevalence(self, percent: float) -> None:
        usual = percent == self._training_percent()
        self.workspace.set_operating(prevalence=None if usual else _share(percent))

    def _training_percent(self) -> float:
        """The prevalence that the risks assume until another is typed, whatever rows are shown."""
        assessment = on_show(self.workspace)[0]
        return rounded(100 * assessment.predictions.base_rates[assessment.focus])

    def _set_costs(self, _typed: float) -> None:
        steering.set_costs(self.workspace, self.miss.value(), self.false_alarm.value())

    def _set_source(self) -> None:
        point = on_show(self.workspace)[1]
        if self.source.value() != point.operating.source:
            self.workspace.set_operating(source=self.source.value(), cutoff=point.cutoff)

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        if Change.RESULT in changes:
            self._show_classes(assessment)
        self._show_costs(point)
        operating = point.operating
        show_quietly(self.cutoff, rounded(100 * point.cutoff, 4))
        self.source.set_value(operating.source)
        show_quietly(self.required, 100 * operating.required)
        self.required.setVisible(operating.source in ("sensitivity", "specificity"))
        own = operating.prevalence is not None
        show_quietly(
            self.prevalence, rounded(100 * point.prevalence, 6) if own else self._training_percent()
        )
        self.prevalence_label.setText(tr("Your prevalence") if own else tr("Training prevalence"))
        self.as_in_data.setVisible(own)

    def _show_costs(self, point: Point) -> None:
        miss, false_alarm = point.costs
        show_quietly(self.slider, steering.nearest_stop(point.cost_ratio))
        show_quietly(self.miss, miss if point.operating.source == "costs" else rounded(miss))
        show_quietly(self.false_alarm, false_alarm)

    def _show_classes(self, assessment: Assessment) -> None:
        event = event_title(assessment)
        fits = self.fontMetrics().horizontalAdvance(event) <= LONGEST_NAME
        text = tr("Missing “{event}” costs") if fits else tr("A miss costs")
        self.missing.setText(text.format(event=event))
