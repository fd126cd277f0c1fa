"""The decision boundary over one or two predictors, as it stood at the round."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget

from engine.language import tr
from engine.model.words import rule_text
from engine.present.formats import percent_text
from engine.tables.table import listed
from engine.teaching.boundary import Boundary, Reading, boundary
from engine.teaching.moment import Moment
from engine.teaching.plane import leading_features
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import MARGIN, TIGHT, Colour, series_colour
from gui.training.base import MomentPanel, round_title
from gui.training.flat import FlatPlot
from gui.training.shading import QUANTITIES
from gui.training.surface import SurfacePlot
from gui.training.terrain import Camera
from gui.widgets.fields import Choice, Form
from gui.widgets.layout import column, row, scrolled
from gui.widgets.legend import Key
from gui.widgets.text import ElidedLabel, describe, label, tooltip

_SIDE_WIDTH = 260  # pixels
_LISTED_VALUES = 4


class BoundaryPanel(MomentPanel):
    follows = Change.VIEW | Change.POINT

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("What the model calls for each value of one or two predictors.")
        super().__init__(workspace, tr("Decision boundary"), explanation)
        self.headline = ElidedLabel(look="title")
        self.header.insertWidget(1, self.headline, 100)
        self.flat, self.surface = FlatPlot(workspace), SurfacePlot(workspace)
        self._plots = QStackedWidget()
        self._plots.addWidget(self.flat)
        self._plots.addWidget(self.surface)
        self.notes, self.held = label(look="muted", wrap=True), label(look="muted", wrap=True)
        self.newest = label(wrap=True)  # last, because its length changes from round to round
        texts = self.notes, self.held, self.caveat, self.newest
        side = scrolled(column(self._controls(), *texts, None))
        side.setFixedWidth(_SIDE_WIDTH)
        self.title.setFixedWidth(_SIDE_WIDTH + TIGHT)
        self.body.addLayout(row(side, self._plots, gap=MARGIN))
        self._names: list[str] = []
        self._picked = False  # until the user picks predictors, the leading ones are shown

    def refresh(self, changes: Change) -> None:
        self._list_predictors()
        workspace, picked = self.workspace, self._chosen()
        reading = Reading(self.quantity.value(), workspace.study.operating, workspace.viewer.cutoff)

        def work(moment: Moment) -> Boundary:
            chosen = picked or moment.lesson.kept(leading_features)
            return boundary(moment, chosen, reading)

        self.study_moment(work, self._draw)

    def _controls(self) -> Form:
        self.across, self.up = QComboBox(), QComboBox()
        for box in self.across, self.up:
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.activated.connect(self._pick)
        self.quantity = Choice(QUANTITIES)
        self.quantity.activated.connect(self.redraw)
        self.solid = QCheckBox(tr("As a 3-D surface"))
        describe(self.solid, self.solid.text(), self.surface.accessibleDescription())
        self.solid.toggled.connect(self.redraw)
        form = Form()
        form.add(tr("Across"), self.across, tr("The predictor along the bottom."))
        form.add(tr("Up"), self.up, tr("The second predictor. With none, the plot is a curve."))
        form.add(
            tr("Show"),
            self.quantity,
            tr(
                "The score is the sum of the rules' votes, and the vote is its sign. The mean vote "
                "is the score as a share of the most it could be. A risk is called at the cut-off."
            ),
        )
        form.addRow("", self.solid)
        return form

    def _list_predictors(self) -> None:
        names = [feature.name for feature in self.view.model.features]
        if names != self._names:
            self._names, self._picked = names, False
            for box, items in (self.across, names), (self.up, [tr("(none)"), *names]):
                box.clear()
                box.addItems(items)
            self.surface.camera = Camera()
            self.quantity.set_value("score" if len(names) == 1 else "risk")

    def _pick(self) -> None:
        self._picked = True
        self.redraw()

    def _chosen(self) -> tuple[int, ...] | None:
        across, up = self.across.currentIndex(), self.up.currentIndex() - 1
        if not self._picked:
            return None
        return (across,) if up in (-1, across) else (across, up)

    def _draw(self, moment: Moment, found: Boundary) -> None:
        chosen = found.plane.chosen
        if not self._picked:
            self.across.setCurrentIndex(chosen[0])
            self.up.setCurrentIndex(chosen[1] + 1 if len(chosen) == 2 else 0)
        self.solid.setEnabled(len(chosen) == 2)
        plot = self.surface if self.solid.isChecked() and len(chosen) == 2 else self.flat
        plot.show_boundary(found)
        plot.set_legend(_keys(found, outlined=plot is self.flat and len(chosen) == 2))
        self._plots.setCurrentWidget(plot)
        self.headline.setText(_headline(found))
        self.notes.setText(f"{_notes(found)} {plot.accessibleDescription()}".strip())
        self.newest.setText(_newest(found))
        text = tr(
            "The other predictors are held at typical values: {values}. Each point keeps its own "
            "values, so a mistake can lie on its own colour."
        )
        held = found.plane.held
        self.held.setText(text.format(values=listed(held, _LISTED_VALUES)) if held else "")
        self.held.setVisible(bool(held))
        self.held.setToolTip(tooltip(listed(held, 60)))


def _headline(found: Boundary) -> str:
    moment = found.moment
    text = tr("F1 {f1} for “{name}” on the {rows:,} training rows").format(
        f1=tr("undefined") if found.f1 is None else f"{found.f1:.3f}",
        name=moment.model.outcome.classes[moment.own_class],
        rows=len(moment.lesson.training),
    )
    return round_title(moment.number, text)


def _keys(found: Boundary, outlined: bool) -> list[Key]:
    classes = found.moment.model.outcome.classes
    keys = [Key(name, series_colour(position), "dot") for position, name in enumerate(classes)]
    keys.append(Key(tr("Mistake"), Colour.TEXT, "ring"))
    keys += [Key(tr("Where the call changes"), Colour.TEXT)] * outlined
    return keys + [Key(tr("Newest rule"), Colour.OPERATING, "dashes")] * bool(found.cuts)


def _newest(found: Boundary) -> str:
    moment = found.moment
    model, tree = moment.model, moment.step.tree
    newest = tr("Newest rule: {rule}.").format(rule=rule_text(model, tree, moment.booster))
    if not found.cuts:
        newest += " " + tr("It does not cross this plot.")
    elif not tree.is_stump:
        newest += " " + tr("Only a stump is one line, so this tree's first split is drawn.")
    return newest


def _notes(found: Boundary) -> str:
    moment, model, reading = found.moment, found.moment.model, found.reading
    name = model.outcome.classes[moment.own_class]
    called = tr("Cases are called by the plain vote.")
    if reading.quantity == "risk":
        called = tr("The risk is of “{name}”. The likeliest class is called.")
        if len(model.start) == 1:
            called = tr("From a risk of {cutoff}, a case is called “{name}”.")
        called = called.format(name=name, cutoff=percent_text(reading.cutoff))
        if not model.calibrated:
            called += " " + tr("The risks are uncalibrated.")
    points = tr("Larger points now weigh more.")
    if len(found.labels) < len(moment.lesson.training):
        points += " " + tr("A random {count} are drawn.").format(count=len(found.labels))
    return f"{called} {points}"
