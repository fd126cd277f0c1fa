"""The usual new columns, none of which needs a formula to be typed."""

from PySide6.QtWidgets import QLineEdit

from engine.language import tr
from engine.study import NewColumn
from engine.tables.formulas.syntax import written_name
from engine.tables.offers import holds_readings
from engine.tables.table import Column
from gui.data.preparing.builder import Builder, IncompleteError, is_number
from gui.widgets.fields import Choice

# From, to, what for, and the formula. Those of mass and length are exact by definition.
_CONVERSIONS = (
    ("lb", "kg", "", "{} * 0.45359237"),
    ("g", "kg", "", "{} / 1000"),
    ("in", "cm", "", "{} * 2.54"),
    ("°F", "°C", "", "({} - 32) * 5 / 9"),
    ("mg/dL", "mmol/L", tr("glucose"), "{} / 18.016"),
    ("mg/dL", "mmol/L", tr("cholesterol"), "{} / 38.67"),
    ("mg/dL", "µmol/L", tr("creatinine"), "{} * 88.4"),
    ("days", "years", "", "{} / 365.25"),
)


def _show_range(field: QLineEdit, column: Column | None) -> None:
    if column is not None and column.low is not None and column.high is not None:
        text = tr("The values run from {low:.6g} to {high:.6g}")
        field.setPlaceholderText(column.with_unit(text.format(low=column.low, high=column.high)))


class Threshold(Builder):
    title = tr("Threshold")

    def build(self) -> None:
        self.column = self.ask_column(tr("Column"), is_number)
        self.side = Choice(
            {">=": tr("at least"), ">": tr("above"), "<": tr("below"), "<=": tr("at most")}
        )
        self.limit = QLineEdit()
        self.ask(tr("Yes when it is"), self.side)
        self.ask(tr("Threshold"), self.limit)

    def made(self) -> list[NewColumn]:
        _show_range(self.limit, column := self.chosen(self.column))
        [limit] = self.numbers(self.limit)
        name = f"{column.label} {self.side.currentText()} {column.with_unit(limit)}"
        return [NewColumn(name, f"{written_name(column.name)} {self.side.value()} {limit}")]


class Bands(Builder):
    title = tr("Bands")
    replaces_sources = True

    def build(self) -> None:
        self.column = self.ask_column(tr("Column"), is_number)
        self.limits = QLineEdit()
        advice = tr("For example 40; 65. A value on a limit is in the band above it.")
        self.ask(tr("A new band starts at"), self.limits, advice)

    def made(self) -> list[NewColumn]:
        _show_range(self.limits, column := self.chosen(self.column))
        limits = ", ".join(sorted(set(self.numbers(self.limits, most=49)), key=float))
        name = tr("{name}, in bands").format(name=column.heading)
        return [NewColumn(name, f"bands({written_name(column.name)}, {limits})")]


class TimeBetween(Builder):
    title = tr("Time between dates")

    def build(self) -> None:
        self.start = self.ask_column(tr("From"), lambda one: one.kind == "date")
        self.end = self.ask_column(tr("To"), lambda one: one.kind == "date", main=False)
        self.unit = Choice({"days": tr("days"), "months": tr("months"), "years": tr("years")})
        self.ask(tr("In"), self.unit, tr("Months and years follow the calendar."))

    def made(self) -> list[NewColumn]:
        start, end = self.chosen(self.start), self.chosen(self.end)
        name = tr("{start} to {end}").format(start=start.label, end=end.label)
        dates = f"{written_name(start.name)}, {written_name(end.name)}"
        return [NewColumn(name, f"{self.unit.value()}({dates})")]


class Conversion(Builder):
    title = tr("Another unit")
    replaces_sources = True

    def build(self) -> None:
        self.column = self.ask_column(tr("Column"), is_number)
        titles: dict[tuple[str, ...] | None, str] = {None: tr("Choose")}
        titles |= {one: f"{one[0]} → {one[1]}  {one[2]}".strip() for one in _CONVERSIONS}
        self.conversion = Choice(titles)
        self.ask(tr("Convert"), self.conversion, tr("For any other, change the formula below."))

    def made(self) -> list[NewColumn]:
        column, conversion = self.chosen(self.column), self.conversion.value()
        if conversion is None:
            raise IncompleteError(tr("Choose the units."))
        _, unit, _, formula = conversion
        return [NewColumn(f"{column.label} ({unit})", formula.format(written_name(column.name)))]

    def source_units(self) -> dict[str, str]:
        conversion = self.conversion.value()
        return {self.chosen(self.column).name: conversion[0]} if conversion else {}


class BodyMassIndex(Builder):
    title = tr("Body mass index")

    def build(self) -> None:
        self.weight = self.ask_column(tr("Weight"), is_number, main=False)
        self.weight_unit = Choice({"{}": "kg", "{} * 0.45359237": "lb"})
        self.ask(tr("Weight is in"), self.weight_unit)
        self.height_column = self.ask_column(tr("Height"), is_number, main=False)
        self.height_unit = Choice({"({} / 100)": "cm", "{}": "m", "({} * 0.0254)": tr("inches")})
        self.ask(tr("Height is in"), self.height_unit)

    def made(self) -> list[NewColumn]:
        weight = self.weight_unit.value().format(written_name(self.chosen(self.weight).name))
        height = self.height_unit.value().format(written_name(self.chosen(self.height_column).name))
        return [NewColumn(tr("BMI") + " (kg/m²)", f"{weight} / {height} ^ 2")]

    def source_units(self) -> dict[str, str]:
        asked = (self.weight, self.weight_unit), (self.height_column, self.height_unit)
        return {self.chosen(box).name: unit.currentText() for box, unit in asked}


class TwoNumbers(Builder):
    title = tr("Two numbers, as 120/80")
    replaces_sources = True

    def build(self) -> None:
        self.column = self.ask_column(tr("Column"), holds_readings)

    def made(self) -> list[NewColumn]:
        column = self.chosen(self.column)
        names = {1: tr("{name}, first number"), 2: tr("{name}, second number")}
        return [
            NewColumn(name.format(name=column.label), f"part({written_name(column.name)}, {which})")
            for which, name in names.items()
        ]


class Recorded(Builder):
    title = tr("Is it filled in?")

    def build(self) -> None:
        self.column = self.ask_column(tr("Column"), lambda _one: True)
        self.side = Choice({"not isblank({})": tr("recorded"), "isblank({})": tr("blank")})
        self.ask(tr("Yes when it is"), self.side, tr("A patient with a date of death has died."))

    def made(self) -> list[NewColumn]:
        column = self.chosen(self.column)
        formula = self.side.value().format(written_name(column.name))
        return [NewColumn(f"{column.label} {self.side.currentText()}", formula)]
