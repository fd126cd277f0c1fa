"""What a prediction rests on, in words."""

from engine.evaluation.assessment import focus_class
from engine.language import tr
from engine.present.formats import percent_text
from engine.study import Operating
from gui.state.viewer import View


def basis_text(view: View, operating: Operating) -> str:
    if view.run is None:
        text = tr("From the saved model, at round {number:,}.")
    elif view.chosen_round is None:
        text = tr("From the model at round {number:,} (Auto).")
    else:
        text = tr("From the model at round {number:,}, picked by hand.")
    parts, classes = [text.format(number=view.round)], view.model.outcome.classes
    if operating.prevalence is not None:
        event = classes[focus_class(len(classes), operating.focus)]
        text = tr("For a setting where {share} are “{event}”.")
        parts.append(text.format(share=percent_text(operating.prevalence), event=event))
    return " ".join(parts)
