"""The decision boundary over one or two predictors, as it stood at the round."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget

from engine.language import tr
from engine.present.formats import percent_text
from engine.present.rules import rule_text
from engine.tables.table import listed
from engine.teaching.boundary import Boundary, Shading, boundary
from engine.teaching.plane import leading_features
from engine.teaching.round_state import RoundState
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import MARGIN, TIGHT, Colour, series_colour
from gui.training.base import RoundPanel, round_title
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


class BoundaryPanel(RoundPanel):
    follows = Change.RESULT | Change.POINT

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
        _workspace, picked = self.workspace, self._chosen()
        shading = Shading(self.quantity.value(), self.result.operating, self.result.cutoff)

        def work(state: RoundState) -> Boundary:
            chosen = picked or state.lesson.kept(leading_features)
            return boundary(state, chosen, shading)

        self.study_round(work, self._draw)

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
        form.add(tr("X"), self.across, tr("The predictor along the bottom."))
        form.add(tr("Y"), self.up, tr("The second predictor. With none, the plot is a curve."))
        form.add(
            tr("Show"),
            self.quantity,
            tr(
                "The score is the sum of the rules' votes, and the vote is its sign. The mean vote "
                "is the score as a share of the most it could be. A risk is set against the "
                "cut-off."
            ),
        )
        form.addRow("", self.solid)
        return form

    def _list_predictors(self) -> None:
        names = [feature.label for feature in self.result.model.features]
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

    def _draw(self, state: RoundState, found: Boundary) -> None:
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
    state = found.state
    text = tr("F1 {f1} for “{name}” on the {rows:,} training rows").format(
        f1=tr("undefined") if found.f1 is None else f"{found.f1:.3f}",
        name=state.model.outcome.classes[state.own_class],
        rows=len(state.lesson.training),
    )
    return round_title(state.number, text)


def _keys(found: Boundary, outlined: bool) -> list[Key]:
    classes = found.state.model.outcome.classes
    keys = [Key(name, series_colour(position), "dot") for position, name in enumerate(classes)]
    keys.append(Key(tr("Mistake"), Colour.TEXT, "ring"))
    keys += [Key(tr("Where the call changes"), Colour.TEXT)] * outlined
    return keys + [Key(tr("Newest rule"), Colour.OPERATING, "dashes")] * bool(found.cuts)


def _newest(found: Boundary) -> str:
    state = found.state
    model, tree = state.model, state.step.tree
    newest = tr("Newest rule: {rule}.").format(rule=rule_text(model, tree, state.booster))
    if not found.cuts:
        newest += " " + tr("It does not cross this plot.")
    elif not tree.is_stump:
        newest += " " + tr("Only a stump is one line, so this tree's first split is drawn.")
    return newest


def _notes(found: Boundary) -> str:
    state, model, shading = found.state, found.state.model, found.shading
    name = model.outcome.classes[state.own_class]
    called = tr("Cases are classified by the plain vote.")
    if shading.quantity == "risk":
        called = tr("The risk is of “{name}”. The likeliest class is predicted.")
        if len(model.start) == 1:
            called = tr("From a risk of {cutoff}, a case is predicted “{name}”.")
        called = called.format(name=name, cutoff=percent_text(shading.cutoff))
        if not model.calibrated:
            called += " " + tr("The risks are uncalibrated.")
    points = tr("Larger points now weigh more.")
    if len(found.labels) < len(state.lesson.training):
        points += " " + tr("A random {count} are drawn.").format(count=len(found.labels))
    return f"{called} {points}"
