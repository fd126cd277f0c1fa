"""A metric with its name and interval, written the same way wherever it is shown."""

from ..evaluation.estimate import Estimate, Estimates
from ..language import tr
from ..study import Operating
from .formats import PERCENT, percent_text
from .glossary import metric_terms

_PERCENTAGES = {"error", "accuracy", "sensitivity", "specificity", "ppv", "npv", "precision"}
_PERCENTAGES |= {"ppv_at_prevalence", "npv_at_prevalence", "recall"}
_UNDEFINED, _USUAL = Estimate(None), Operating()


class Metric(Estimate, frozen=True, kw_only=True):
    key: str  # never translated
    name: str
    explanation: str  # one line
    percent: bool = False

    @property
    def value_text(self) -> str:
        return tr("undefined") if self.value is None else self._text(self.value)

    @property
    def interval_text(self) -> str:
        if self.interval is None:
            return ""
        low, high = map(self._text, self.interval)
        return tr("{low} to {high}").format(low=low.removesuffix(PERCENT), high=high)

    @property
    def text(self) -> str:
        return f"{self.value_text} ({self.interval_text})" if self.interval else self.value_text

    def _text(self, value: float) -> str:
        if self.percent:
            return percent_text(value, decimals=1)
        size = abs(value if self.value is None else self.value)  # so that the limits match it
        return f"{value:z,.{3 if size < 2 else 2 if size < 10 else 1}f}"


def named(
    key: str, estimate: Estimate = _UNDEFINED, operating: Operating = _USUAL, event: str = ""
) -> Metric:
    """The metric of this key. Of many classes, `event` is the one that is set against the rest."""
    scopes = {
        "class": tr("{metric}, “{event}” against the rest"),
        "macro": tr("{metric}, macro average"),
        "micro": tr("{metric}, micro average"),
    }
    scope, _, rest = key.partition("_")
    plain = rest if scope in scopes else key
    name, explanation = metric_terms()[plain]
    name = name.format(
        beta=f"{operating.beta:g}", prevalence=percent_text(operating.prevalence or 0)
    )
    return Metric(
        estimate.value,
        estimate.low,
        estimate.high,
        key=key,
        name=scopes.get(scope, "{metric}").format(metric=name, event=event),
        explanation=explanation,
        percent=plain in _PERCENTAGES,
    )


def all_named(estimates: Estimates, operating: Operating, event: str) -> list[Metric]:
    return [named(key, estimate, operating, event) for key, estimate in estimates.items()]
