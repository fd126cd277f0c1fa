"""One case: a form, and the risk, the call and their reasons, which follow as the user types."""

from collections import defaultdict
from functools import partial
from itertools import islice

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.evaluation.assessment import focus_class
from engine.explain.case import Explanation, entered, explain_case, make_case
from engine.explain.stability import stability_of
from engine.language import tr
from engine.model.model import Model
from engine.present.formats import percent_text
from engine.present.risk_groups import group_text
from engine.present.stability import risk_interval_text
from engine.progress import Progress
from engine.study import Operating
from engine.tables.table import listed
from gui.predict.basis import basis_text
from gui.predict.card import CardTotal
from gui.predict.form import CaseForm
from gui.predict.waterfall import MOST_BARS, Waterfall
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import MARGIN, TIGHT
from gui.widgets.layout import column, holder, split
from gui.widgets.notes import Notes
from gui.widgets.panel import Panel, views
from gui.widgets.text import ElidedLabel, label

_MOST_FLAGS = 50


class CasePanel(Panel):
    needs = Need.MODEL
    follows = Change.RESULT | Change.POINT | Change.CASE

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Type a case's values. An empty field adds its predictor's average. “Not measured” "
            "says that no value exists, which can itself change the risk."
        )
        super().__init__(workspace, tr("One case"), explanation)
        self.form = CaseForm()
        self.form.fill(workspace.case)
        self.form.edited.connect(self._predict)
        self.outcome = ElidedLabel(look="title")
        self.risk, self.call = ElidedLabel(look="figure"), label(wrap=True)
        self.basis, self.flags = label(look="muted", wrap=True), Notes("warning")
        self.waterfall = Waterfall(workspace)
        self.span, self.interval = label(wrap=True), label(wrap=True)
        lines = self.outcome, self.risk, self.call, self.interval, self.span, self.basis, self.flags
        result = column(*lines, gap=TIGHT)
        self.card = CardTotal(workspace, self.form)
        parts: dict[str, QWidget] = {tr("Reasons"): self.waterfall, tr("Points card"): self.card}
        self.details = views(tr("How the risk comes about"), parts)
        result.addWidget(self.details, 100)
        result.addStretch(1)
        result.setContentsMargins(MARGIN, 0, 0, 0)
        self.body.addWidget(split("predict-case", (self.form, 6), (holder(result), 7)))
        workspace.changed.connect(self._follow_case)

    def _follow_case(self, changes: Change) -> None:
        """Also while hidden: what was typed for one study must not turn up in the next."""
        if Change.CASE in changes:
            self.form.fill(self.workspace.case)

    def refresh(self, changes: Change) -> None:
        result = self.workspace.result
        assert result is not None
        if Change.RESULT in changes:
            self.form.offer(result.run.model if result.run else result.model)
            self.outcome.setText(result.study.names.title or result.model.outcome.label)
        self._predict()

    def _predict(self) -> None:
        result = self.workspace.result
        if result is None or not self.isVisible():
            return
        model, operating, cutoff = result.model, result.operating, result.cutoff
        typed, case, problem = dict(self.form.typed), self.form.case, self.form.problem()

        def work(_progress: Progress) -> tuple[Explanation | str, str]:
            if problem:
                return problem, ""
            try:
                values = make_case(model.inputs, typed, case)
            except InputError as error:
                return str(error), ""
            found = explain_case(model, values, operating, cutoff, MOST_BARS)
            if (stability := stability_of(result.run, result.picked_round)) is None:
                return found, ""
            ends = stability.risk_interval(entered(model, values), operating, found.explained)
            return found, risk_interval_text(ends)

        basis = basis_text(result)
        learnt = result.run.training if result.run else None
        if case and learnt and case.table is learnt.table and case.row in learnt.rows:
            basis += " " + tr("It learnt from this row, so a held-out risk may differ.")
        self.compute(work, partial(self._show, model, operating, cutoff, basis))

    def _show(
        self,
        model: Model,
        operating: Operating,
        cutoff: float,
        basis: str,
        found: tuple[Explanation | str, str],
    ) -> None:
        explanation, interval = found
        self.interval.setText(interval)
        self.interval.setVisible(bool(interval))
        self.basis.setText(basis)
        if isinstance(explanation, str):
            self._withhold(tr("Correct the value, or empty its field."), explanation)
            return
        if not explanation.known:
            self._withhold(tr("Enter what is known of the case, or double-click a row elsewhere."))
            return
        classes = model.outcome.classes
        event = model.outcome.title(explanation.explained)
        risk = percent_text(explanation.risks[explanation.explained])
        self.risk.setText(tr("{risk} risk of “{event}”").format(risk=risk, event=event))
        focus = focus_class(len(classes), operating.focus)
        group = group_text(explanation.risks[focus], operating.risk_groups)
        call = _call_text(explanation, classes, cutoff)
        self.call.setText(f"{group}\n{call}" if group and focus == explanation.explained else call)
        self.span.setText(_span_text(explanation, model, cutoff))
        self.span.setVisible(bool(explanation.spans))
        self.flags.show_notes(_flag_texts(explanation, model))
        self.form.mark(explanation.flags.keys() & explanation.known)
        self.waterfall.show_explanation(explanation, event, cutoff if len(classes) == 2 else None)
        self.details.show()

    def _withhold(self, advice: str, *problems: str) -> None:
        self.risk.setText(tr("Risk not worked out"))
        self.call.setText(advice)
        self.flags.show_notes(problems)
        self.form.mark(set())
        self.span.hide()
        self.interval.hide()
        self.details.hide()


def _call_text(explanation: Explanation, classes: tuple[str, ...], cutoff: float) -> str:
    called = classes[explanation.called]
    if len(classes) > 2:
        others = [at for at in np.argsort(-explanation.risks) if at != explanation.called]
        risks = listed(
            [f"{classes[at]} {percent_text(explanation.risks[at], 1)}" for at in others], 5
        )
        return tr("Predicted “{name}”, the likeliest. Then: {risks}.").format(
            name=called, risks=risks
        )
    if explanation.called:
        text = tr("Predicted “{name}”: the risk reaches the cut-off of {cutoff}.")
    else:
        text = tr("Predicted “{name}”: the risk is below the cut-off of {cutoff}.")
    return text.format(name=called, cutoff=percent_text(cutoff))


def _span_text(explanation: Explanation, model: Model, cutoff: float) -> str:
    def between(span: tuple[float, float]) -> str:
        low, high = (percent_text(risk, 0).replace(" ", "\N{NO-BREAK SPACE}") for risk in span)
        return tr("{low} to {high}").format(low=low, high=high)

    labels = {feature.name: feature.label for feature in model.features}
    spans, (low, high) = explanation.spans, explanation.span
    names = [
        f"{labels[name]} ({between(span)})" if len(spans) > 1 else labels[name]
        for name, span in spans.items()
    ]
    text = tr("Once all is entered, the risk could be from {span}.")
    if len(model.outcome.classes) == 2 and low < cutoff <= high:
        text = tr("Once all is entered, the risk could be from {span}, across the cut-off.")
    waiting = tr("Not entered, so taken as average: {names}.").format(names=listed(names, 3))
    return f"{text.format(span=between(explanation.span))}\n{waiting}"


def _flag_texts(explanation: Explanation, model: Model) -> list[str]:
    """Odd values come before blanks, and predictors with the same flag share a line."""
    names, labels = (
        defaultdict(list),
        {one.name: one.label for one in (*model.sources, *model.features)},
    )
    for name in sorted(explanation.flags, key=lambda name: name not in explanation.known):
        names[explanation.flags[name]].append(labels[name])
    texts = [f"{listed(each, 5)}: {flag}." for flag, each in islice(names.items(), _MOST_FLAGS)]
    if len(names) > _MOST_FLAGS:
        texts.append(tr("And {count:,} more.").format(count=len(names) - _MOST_FLAGS))
    if not model.calibrated:
        texts.insert(0, tr("The risk is uncalibrated: it ranks cases, but is no probability."))
    return texts
