"""How many predictors the model may have, which of them it must, and what each number is worth."""

from collections.abc import Iterator

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox

from engine.explain.stability import stability_of
from engine.language import tr
from engine.present.formats import percent_text
from engine.present.stability import chosen_terms
from engine.present.steering import DIRECTIONS, size_chart, size_sentence
from engine.progress import Progress
from engine.project_runs import with_findings
from engine.result import Result
from engine.study import MAX_CHOSEN
from engine.tables.table import Column
from engine.training.run import Run, SizePoint
from engine.training.size_curve import size_curve, sizes_to_try
from gui.explain.requests import finished_run
from gui.explain.steering import DirectionChoice, direction_of, is_among, marked
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.chart import ChartPlot
from gui.widgets.deliberate import ignore_wheel
from gui.widgets.fields import Number
from gui.widgets.layout import column, holder, row, split
from gui.widgets.panel import Panel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, button, describe, label

_CURVE = "AUC by number of predictors"


class PredictorsPanel(Panel):
    needs = Need.RUN
    follows = Change.RESULT | Change.STUDY | Change.COHORT

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Limit the number of predictors, and say which must be among them.")
        super().__init__(workspace, tr("Predictors"), explanation)
        self._columns: list[Column] = []  # by row
        self._picked = ""
        self.limit = Number(1, MAX_CHOSEN, blank=tr("All"))
        advice = tr("They are chosen inside each fold, so the metrics stay honest.")
        describe(self.limit, tr("Predictors, at most"), advice)
        self.limit.valueChanged.connect(self._set_limit)
        ignore_wheel(self.limit)
        self.table = LazyTable(workspace, tr("Candidate predictors"))
        self.table.row_reached.connect(self._pick)
        self.name = ElidedLabel(look="title")
        self.forced = QCheckBox(tr("Force it in"))
        advice = tr("Under a limit, it takes one of the places whatever it adds.")
        describe(self.forced, self.forced.text(), advice)
        self.forced.clicked.connect(self._force)
        self.direction = DirectionChoice(workspace)

        self.plot = ChartPlot(workspace, tr("AUC by number of predictors"))
        self.plot.setAccessibleDescription(tr("Double-click a point to take it as the limit."))
        self.plot.picked.connect(self._take_size)
        self.sentence = label(wrap=True)
        self.curve_button = button(tr("Work out the curve"), self._start_curve)
        workspace.worker.activity_changed.connect(self._offer_curve)

        left = column(row(label(tr("Predictors, at most")), self.limit, None), self.table)
        left.addLayout(row(self.name, self.forced, self.direction))
        right = column(label(tr("AUC by number of predictors"), "heading"), self.sentence)
        right.addLayout(row(self.curve_button, None))
        right.addWidget(self.plot, 100)
        right.addStretch(1)
        right.setContentsMargins(MARGIN, 0, 0, 0)
        self.body.addWidget(split("predictors", (holder(left), 1), (holder(right), 1)))

    def obstacle(self) -> str | None:
        result = self.workspace.result
        if result and result.run is None and not self.workspace.training.running:
            return tr("Predictors are chosen on the training rows, which are not at hand.")
        return super().obstacle()

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None and result.run is not None
        with QSignalBlocker(self.limit):
            self.limit.set_optional(self.workspace.study.method.max_predictors)
        self._show_curve(result.run, result.run.size_curve)
        run, stability = result.run, stability_of(result.run, result.picked_round)

        def work(_progress: Progress) -> dict[str, float] | None:
            columns = run.training.predictors
            return {one.name: stability.share_using(one) for one in columns} if stability else None

        self.compute(work, lambda chosen: self._list(result, run, chosen))

    def _list(self, result: Result, run: Run, chosen: dict[str, float] | None) -> None:
        workspace, kept = self.workspace, {feature.name for feature in result.model.features}
        columns = sorted(run.training.predictors, key=lambda one: one.name not in kept)
        forced, self._columns = workspace.study.method.forced, columns
        steered = workspace.study.method.increasing + workspace.study.method.decreasing
        directions = {
            one.name: direction_of(workspace, one.name) for one in (columns if steered else ())
        }

        def asked(at: int) -> str:
            name = columns[at].name
            words = [tr("Forced in")] * is_among(name, forced)
            return ", ".join(words + [DIRECTIONS[d] for d in [directions.get(name)] if d])

        fields = [
            Field(tr("Predictor"), lambda at: columns[at].label, stretch=True),
            Field(tr("In this model"), lambda at: tr("yes") * (columns[at].name in kept)),
            Field(tr("Steering"), asked, stretch=True),
        ]
        if (shares := chosen) is not None:
            title, meaning = chosen_terms()
            fields.insert(
                2, Field(title, lambda at: percent_text(shares[columns[at].name], 0), True, meaning)
            )
        self.table.set_rows(len(columns), fields)
        place = next((at for at, one in enumerate(columns) if one.name == self._picked), 0)
        self.table.select(place)
        self._pick(place)

    def _pick(self, place: int) -> None:
        method, self._picked = self.workspace.study.method, self._columns[place].name
        self.name.setText(self._columns[place].label)
        self.forced.setChecked(is_among(self._picked, method.forced))
        self.forced.setEnabled(method.max_predictors is not None)
        self.direction.offer(self._picked)

    def _force(self) -> None:
        method = self.workspace.study.method
        forced = marked(self._picked, method.forced, self.forced.isChecked())
        most = max(method.max_predictors or 1, len(forced))
        self.workspace.edit(method=replace(method, forced=forced, max_predictors=most))

    def _set_limit(self) -> None:
        method, value = self.workspace.study.method, self.limit.optional()
        most = None if value is None else max(int(value), len(method.forced))
        forced = method.forced if most else ()
        self.workspace.edit(method=replace(method, max_predictors=most, forced=forced))
        with QSignalBlocker(self.limit):
            self.limit.set_optional(most)

    def _take_size(self, x: float, _y: float) -> None:
        run = finished_run(self.workspace)
        if run and 0 <= round(x) < len(run.size_curve):
            self.limit.setValue(run.size_curve[round(x)].predictors)

    def _show_curve(self, run: Run, points: tuple[SizePoint, ...]) -> None:
        self._offer_curve()
        self.plot.setVisible(bool(points))
        if points:
            limit = run.study.method.max_predictors or len(run.training.predictors)
            self.plot.show_chart(size_chart(points, limit))
            self.sentence.setText(size_sentence(points))
        elif run.plan.validation_set is None:
            self.sentence.setText(tr("The curve needs validation, which this run does not have."))
        else:
            text = tr(
                "To see where more predictors stop helping, the study is trained and validated "
                "again at {count} limits."
            )
            self.sentence.setText(text.format(count=len(sizes_to_try(run))))

    def _offer_curve(self) -> None:
        run = finished_run(self.workspace)
        validated = run is not None and run.plan.validation_set is not None
        self.curve_button.setVisible(validated and run is not None and not run.size_curve)
        self.curve_button.setEnabled(not self.workspace.worker.is_busy(_CURVE))

    def _start_curve(self) -> None:
        workspace, run = self.workspace, finished_run(self.workspace)
        if run is None or workspace.result is None:
            return
        focus = workspace.result.focus

        def work(progress: Progress) -> Iterator[tuple[SizePoint, ...]]:
            return size_curve(run, focus, progress)

        def grown(points: tuple[SizePoint, ...]) -> None:
            if len(points) == len(sizes_to_try(run)):
                workspace.apply(with_findings(workspace.project, run, size_curve=points))
            elif workspace.run and workspace.run.inner_folds is run.inner_folds:
                self._show_curve(run, points)

        workspace.worker.submit(_CURVE, work, grown, doing=tr("Validating"), ended=self.redraw)
