"""What to bear in mind about a comparison, and about each of its entries."""

from collections.abc import Iterator

from ..comparing.comparison import Comparison, Pair, Performance
from ..language import tr


def comparison_notes(comparison: Comparison) -> Iterator[str]:
    first = comparison.performances[0]
    classes, shared = first.assessment.classes, len(first.entry.predictions.rows)
    if len(classes) > 2:
        text = tr("Error and log-loss are over all classes. The other metrics are for “{name}”.")
        yield text.format(name=classes[first.assessment.focus])
    if len(comparison.runs) > 1:
        yield tr(
            "The best of {count} runs owes something to luck, so its metrics are optimistic."
        ).format(count=len(comparison.runs))
    if shared < comparison.rows:
        text = tr("All are compared on the {shared:,} of {rows:,} rows that have every score.")
        yield text.format(shared=shared, rows=comparison.rows)
    bearers: dict[str, list[str]] = {}  # so that what holds for several entries is said once
    for at, performance in enumerate(comparison.performances):
        own = entry_notes(performance)
        if at not in comparison.alike:
            text = tr(
                "It was validated on other rows, so it is neither drawn nor tested with {name}."
            )
            own.insert(0, text.format(name=first.entry.name))
        if own:
            bearers.setdefault(" ".join(own), []).append(performance.entry.name)
    for text, names in bearers.items():
        everyone = len(names) == len(comparison.performances) > 1
        yield f"{tr('Each entry') if everyone else '; '.join(names)}: {text}"


def entry_notes(performance: Performance) -> list[str]:
    predictions, auc = performance.entry.predictions, performance.assessment.auc
    texts = (
        performance.backwards and backwards_text(),
        auc.interval is not None
        and auc.interval[0] <= 0.5 <= auc.interval[1]
        and tr("It may be no better than chance."),
        not performance.assessment.table.has_both_classes
        and tr("Its rows hold only one class, so it has no AUC."),
        not predictions.held_out and tr("It learnt from these rows, so the metrics flatter it."),
        not predictions.calibrated and tr("Its risks are uncalibrated."),
        predictions.exploratory and tr("Exploratory: its round was picked by hand."),
    )
    return [*(text for text in texts if text), *performance.entry.notes]


def backwards_text() -> str:
    return tr(
        "It runs backwards (its AUC is under 0.5), so it is not tested against the others. Nothing "
        "was flipped: if a higher value means a lower risk, reverse it."
    )


def verdict_text(pair: Pair, first: str = "", second: str = "") -> str:
    """Which of the two has the higher AUC: by its name, unless other words are given."""
    if pair.backwards:
        return tr("no verdict: a score runs backwards")
    low, high = pair.test.interval or (0, 0)
    return first or pair.first if low > 0 else second or pair.second if high < 0 else tr("unclear")
