"""What the user asked of the predictors, in words."""

from ..language import tr
from ..model.model import Model
from ..study import Method


def steering_sentences(model: Model, method: Method) -> list[str]:
    """For the methods paragraph."""
    groups = {
        tr("The risk was constrained never to fall as these rise: {names}."): [
            one.label for one in model.features if one.direction > 0
        ],
        tr("The risk was constrained never to rise as these rise: {names}."): [
            one.label for one in model.features if one.direction < 0
        ],
        tr("These were forced in: {names}."): [one.label for one in model.features if one.forced],
    }
    sentences = [text.format(names=", ".join(names)) for text, names in groups.items() if names]
    if method.max_predictors is None:
        return sentences
    limit = tr(
        "At most {count:,} predictors were allowed, chosen by forward selection on the effects in "
        "a model of all candidates, and afresh within every fold."
    )
    return [limit.format(count=method.max_predictors), *sentences]
