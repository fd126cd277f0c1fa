"""How the predictors of another file have shifted, as a table's fields and in a sentence."""

from collections.abc import Sequence

from engine.explain.shift import Shift
from engine.language import tr
from engine.present.shifts import before_text, now_text, shifted_text
from gui.theme import Colour
from gui.widgets.table import Field


def shift_fields(shifts: Sequence[Shift]) -> list[Field]:
    def colour(at: int) -> Colour | None:
        return Colour.WARNING if shifts[at].notable else None

    return [
        Field(tr("Predictor"), lambda at: shifts[at].feature.label, colour=colour),
        Field(
            tr("Shifted"),
            lambda at: tr("yes") if shifts[at].notable else "",
            explanation=tr("The gap is at least 10 %, and more than chance would give."),
            colour=colour,
        ),
        Field(tr("In training"), lambda at: before_text(shifts[at]), stretch=True),
        Field(tr("In this file"), lambda at: now_text(shifts[at]), stretch=True),
        Field(
            tr("Gap"),
            lambda at: f"{100 * shifts[at].gap:.0f} %",
            numeric=True,
            explanation=tr(
                "The largest difference found in the share of rows that is blank, that has one "
                "category, or that lies below some value."
            ),
            values=lambda: [shift.gap for shift in shifts],
            colour=colour,
        ),
    ]


def shift_text(shifts: Sequence[Shift], against_rows: bool) -> str:
    basis = (
        tr("Compared with the training rows.")
        if against_rows
        else tr("The training rows are not open, so this goes by what the model holds of them.")
    )
    return f"{shifted_text(shifts)} {basis}"
