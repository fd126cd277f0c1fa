"""The settings that say which rows validate the model."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.study import Scheme, Validation
from engine.tables.table import Column
from gui.widgets.fields import Choice, Form, Number
from gui.widgets.text import label

_SCHEMES: dict[Scheme, tuple[str, str]] = {
    "auto": (
        tr("Chosen for you"),
        tr("The test file if there is one; else cross-validation, or a hold-out for large tables."),
    ),
    "cv": (tr("Cross-validation"), tr("Every row is predicted by a model that never saw it.")),
    "holdout": (tr("A hold-out"), tr("A random share of the rows is kept out of training.")),
    "date": (tr("The latest rows"), tr("The model learns from the earlier rows only.")),
    "site": (
        tr("Each site in turn"),
        tr("Each site is predicted by a model learnt from the others."),
    ),
    "none": (tr("No rows"), tr("Quicker, but it tells you nothing about new cases.")),
}


class ValidationForm(QWidget):
    def __init__(self, validation: Validation, seed: int, columns: Sequence[Column]) -> None:
        super().__init__()
        dates = [column for column in columns if column.kind == "date"]
        sites = [column for column in columns if column.has_levels]
        numbers = [column for column in columns if column.kind == "number"]
        self.scheme = Choice({scheme: title for scheme, (title, _) in _SCHEMES.items()})
        self.folds, self.repeats = Number(2, 100), Number(1, 100)
        self.share = Number(1, 99, step=5, decimals=1)
        self.share.setSuffix(" %")
        self.date, self.site = _column_choice(dates + numbers), _column_choice(sites + numbers)
        self.seed = Number(0, 2**32 - 1)
        self._advice = label(look="muted", wrap=True)
        self._form = self._lay_out()
        self.setLayout(self._form)

        self.scheme.set_value(validation.scheme)
        self.folds.setValue(validation.folds)
        self.repeats.setValue(validation.repeats)
        self.share.setValue(100 * validation.share)
        self.date.set_value(validation.column)
        self.site.set_value(validation.column)
        self.seed.setValue(seed)
        self.scheme.currentIndexChanged.connect(self._show_what_applies)
        self._show_what_applies()

    def validation(self) -> Validation:
        scheme = self.scheme.value()
        return Validation(
            scheme=scheme,
            folds=int(self.folds.value()),
            repeats=int(self.repeats.value()),
            share=round(self.share.value() / 100, 6),
            column={"date": self.date.value(), "site": self.site.value()}.get(scheme),
        )

    def _lay_out(self) -> Form:
        form = Form()
        form.add(tr("Validate on"), self.scheme, tr("The rows that the metrics come from."))
        form.addRow(self._advice)
        form.add(tr("Folds"), self.folds, tr("The number of parts that take turns to be held out."))
        form.add(
            tr("Repeats"), self.repeats, tr("Splitting again steadies a small table's metrics.")
        )
        form.add(tr("Date column"), self.date, tr("It puts the rows in order of time."))
        form.add(tr("Site column"), self.site, tr("It names each row's hospital or centre."))
        form.add(
            tr("Validation share"), self.share, tr("The part of the rows kept out of training.")
        )
        form.add(tr("Seed"), self.seed, tr("The same seed gives the same splits and model."))
        return form

    def _show_what_applies(self) -> None:
        scheme = self.scheme.value()
        self._advice.setText(_SCHEMES[scheme][1])
        for control, schemes in (
            (self.folds, ("cv",)),
            (self.repeats, ("cv",)),
            (self.share, ("holdout", "date")),
            (self.date, ("date",)),
            (self.site, ("site",)),
        ):
            self._form.setRowVisible(control, scheme in schemes)


def _column_choice(columns: list[Column]) -> Choice[str | None]:
    return Choice({None: tr("Choose a column"), **{one.name: one.label for one in columns}})
