"""Formulas with numbers in them, as plain text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """It reads "name = formula = numbers = value". The value is the one that training recorded."""

    name: str
    formula: str
    numbers: str
    value: float
    remark: str = ""

    @property
    def text(self) -> str:
        parts = self.name, self.formula, self.numbers, worked_number(self.value)
        return " = ".join(dict.fromkeys(part for part in parts if part))


@dataclass(frozen=True)
class WorkedStep:
    title: str
    explanation: str
    lines: tuple[Line, ...] = ()


def worked_number(value: float) -> str:
    """Four decimals, as the textbooks print them, or four digits of a small number."""
    text = f"{value:.4f}".rstrip("0").rstrip(".") if abs(value) >= 0.1 else f"{value + 0.0:.4g}"
    return text.replace("-", "−")


def filled(template: str, **values: float) -> str:
    return template.format(**{name: worked_number(value) for name, value in values.items()})
