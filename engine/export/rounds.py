"""The report's section on boosting itself: the first stumps, and the error by round."""

from ..language import tr
from ..model.model import Model, boosted_classes
from ..present.rounds import (
    alpha_chart,
    decision_gap_text,
    error_chart,
    milestones,
    training_vote_error,
    validation_error,
    validation_title,
)
from ..present.rules import rule_of
from ..result import Result
from .document import Block, Grid, Plate, Plates
from .material import Material

MOST_STUMPS = 10


def round_blocks(material: Material) -> list[Block]:
    result = material.result
    whole = result.run.model if result.run else result.model  # with the rounds past the best
    booster = boosted_classes(len(result.classes)).index(result.focus)
    plates = [
        Plate(error_chart(whole, result.run), tr("Of the plain vote, before any costs.")),
        Plate(alpha_chart(result.model, booster), tr("How much say each round has in the vote.")),
    ]
    return [_stumps(result, booster), _errors(result, whole), Plates(plates)]


def _stumps(result: Result, booster: int) -> Grid:
    model, rows = result.model, []
    for number, done in enumerate(model.rounds[:MOST_STUMPS], start=1):
        step = done.steps[booster]
        rule = rule_of(model, step.tree, booster)
        condition = rule.condition if step.tree.is_stump else f"{rule.condition} …"
        if any(model.features[one.feature].name in result.withheld for one in step.tree.nodes()):
            condition = tr("withheld")
        numbers = f"{step.weighted_error:.4f}", f"{step.alpha:.4f}"
        rows.append((str(number), rule.predictor, condition, rule.vote, *numbers))
    header = (
        *(tr("Round"), tr("Predictor"), tr("Condition"), tr("Vote")),
        *(tr("Weighted error (ε)"), tr("Stump weight (α)")),
    )
    caption = tr("The first {shown} of the model's {count:,} rounds")
    note = tr("Each rule is given by the cases that it speaks most for, and their class.")
    return Grid(
        header, rows, (4, 5), caption.format(shown=len(rows), count=result.round), note=note
    )


def _errors(result: Result, whole: Model) -> Grid:
    run, numbers = result.run, milestones(whole, result.run)
    table = {
        tr("Round"): [f"{number:,}" for number in numbers],
        tr("Training error"): [training_vote_error(whole, run, number).text for number in numbers],
    }
    if run and len(run.test_errors):
        table[validation_title(run)] = [validation_error(run, number).text for number in numbers]
    rows, caption = [*zip(*table.values(), strict=True)], tr("Errors of the plain vote, by round")
    return Grid([*table], rows, (1, 2), caption, note=decision_gap_text(result))
