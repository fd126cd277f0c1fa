"""How the table was prepared, in words."""

from ..language import tr
from ..study import DataChoices, VisitSummary
from ..tables.table import listed

_MOST_FORMULAS = 30


def summary_names() -> dict[VisitSummary | None, str]:
    return {
        None: tr("First visit"),
        "last": tr("Last"),
        "mean": tr("Mean"),
        "lowest": tr("Lowest"),
        "highest": tr("Highest"),
    }


def preparation_sentences(data: DataChoices) -> list[str]:
    """For a methods section. Formulas go by the file's own names, so that they can be repeated."""
    sentences = []
    if data.derived:
        formulas = [f"{one.name} = {one.formula}" for one in data.derived[:_MOST_FORMULAS]]
        if (more := len(data.derived) - len(formulas)) > 0:
            formulas.append(tr("and {count:,} more").format(count=more))
        text = tr("New columns were calculated, each from its own row alone: {formulas}.")
        sentences.append(text.format(formulas="; ".join(formulas)))
    if combining := data.combining:
        text = tr(
            "Each patient's rows were combined into one, in the order of {order}. Predictors came "
            "from the first visit, and the outcome was whether the event was ever recorded."
        )
        sentences.append(
            text.format(order=f"“{combining.order}”" if combining.order else tr("the file"))
        )
        names = summary_names()
        if taken := [f"{name} ({names[how].lower()})" for name, how in combining.summaries.items()]:
            text = tr("These summarised the visits before the event instead: {names}.")
            sentences.append(text.format(names=listed(taken, _MOST_FORMULAS)))
    return sentences
