"""What a prediction rests on, in words."""

from engine.language import tr
from engine.present.formats import percent_text
from engine.result import Result


def basis_text(result: Result) -> str:
    if result.updates:
        text = tr("From the updated model, at round {number:,}.")
    elif result.run is None:
        text = tr("From the saved model, at round {number:,}.")
    elif result.picked_round is None:
        text = tr("From the model at round {number:,} (Auto).")
    else:
        text = tr("From the model at round {number:,}, picked by hand.")
    parts, operating = [text.format(number=result.round)], result.operating
    if operating.prevalence is not None:
        text = tr("For a setting where {share} are “{event}”.")
        parts.append(text.format(share=percent_text(operating.prevalence), event=result.event))
    return " ".join(parts)
