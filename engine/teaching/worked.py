"""One round worked through: each formula, this round's numbers put into it, and the result."""

from dataclasses import replace

import numpy as np

from ..evaluation.logistic import expit
from ..language import tr
from ..present.rules import rule_text, vote_names
from .formulas import Line, WorkedStep, filled, worked_number
from .round_state import RoundState
from .worked_votes import alpha_stage, gap_stage, votes_stage

_MOST_TERMS = 6


def work_through(state: RoundState) -> list[WorkedStep]:
    rule = state.lesson.recipe.rule
    stages = [_rule(state), _error(state)]
    stages += [votes_stage(state), gap_stage(state)] if rule.confident else [alpha_stage(state)]
    if rule.exponential:
        stages += [_normaliser(state), _rescaled(state), _score(state)]
    else:
        stages += [_score(state), _residual(state)]
    if not state.lesson.caveat:
        return stages
    # Sums of weights that training never used would not lead to the values that it recorded.
    return [
        replace(stage, lines=tuple(replace(line, numbers="") for line in stage.lines))
        for stage in stages
    ]


def _rule(state: RoundState) -> WorkedStep:
    own, rest = vote_names(state.model, state.booster)
    text = tr(
        "Each row has a weight w, and the weights sum to 1. Its class y is +1 for “{own}” and −1 "
        "for “{rest}”. This round's rule is: {rule}."
    ).format(own=own, rest=rest, rule=rule_text(state.model, state.step.tree, state.booster))
    recipe = state.recipe
    if recipe.pairs:
        text += " " + tr("Single predictors had no more to give, so it asks about a pair of them.")
    if recipe.random_cuts:
        text += " " + tr("Only a few random cuts were tried, which guards against fitting noise.")
    if recipe.resample:
        text += " " + tr("It was sought among rows drawn by their weights, and is weighed on all.")
    return WorkedStep(tr("The rule"), text)


def _error(state: RoundState) -> WorkedStep:
    weights = state.before[state.rule_is_wrong]
    # Equal weights are gathered, which keeps the first rounds of a large table readable too.
    distinct, counts = np.unique(weights.astype(np.float32), return_counts=True)
    terms = ""
    if len(distinct) <= _MOST_TERMS and state.votes.any():
        pairs = zip(counts.tolist(), map(worked_number, distinct.tolist()), strict=True)
        terms = " + ".join(f"{count} × {w}" if count > 1 else w for count, w in pairs)
    text = tr("Add up the weights of the rows that the rule gets wrong: {wrong:,} of {rows:,}.")
    return WorkedStep(
        tr("Weighted error"),
        text.format(wrong=len(weights), rows=len(state.before)),
        (Line("ε", "Σ w", terms, state.step.weighted_error),),
    )


def _normaliser(state: RoundState) -> WorkedStep:
    step, leaves = state.step, state.leaves
    assert step.normaliser is not None
    formula, numbers = "Σ w exp(−y v)", ""
    if not state.lesson.recipe.rule.confident and not any(each.leaf.is_missing for each in leaves):
        template = "(1 − {e}) × exp(−{a}) + {e} × exp({a})"
        formula = "(1 − ε) exp(−α) + ε exp(α)"
        numbers = filled(template, e=step.weighted_error, a=step.alpha)
    elif 2 * len(leaves) <= _MOST_TERMS:
        terms = [(each.own, -each.leaf.vote) for each in leaves]
        terms += [(each.other, each.leaf.vote) for each in leaves]
        numbers = " + ".join(filled("{w} × exp({v})", w=w, v=v) for w, v in terms if w)
    lines = [Line("Z", formula, numbers, step.normaliser)]
    rounds = state.model.rounds
    if rounds[-1].bound is not None:
        product = filled("{b} × {z}", b=rounds[-1].bound / step.normaliser, z=step.normaliser)
        remark = tr("The training error cannot be higher than this")
        formula = tr("the bound before × Z")
        lines.append(Line(tr("bound"), formula, product, rounds[-1].bound, remark))
    text = tr("Each weight is multiplied by exp(−y v). Z is what they then add up to.")
    return WorkedStep(tr("Normaliser"), text, tuple(lines))


def _rescaled(state: RoundState) -> WorkedStep:
    text = tr("Dividing by Z makes them sum to 1 again. The rule's mistakes now weigh more.")
    lines = []
    for row, remark in _examples(state):
        numbers = filled(
            "{w} × exp({v}) / {z}",
            w=state.before[row],
            v=state.votes[row] * (-1 if state.is_own[row] else 1),
            z=state.step.normaliser or 1,
        )
        lines.append(Line("w′", "w exp(−y v) / Z", numbers, float(state.after[row]), remark))
    return WorkedStep(tr("New weights"), text, tuple(lines))


def _score(state: RoundState) -> WorkedStep:
    rows = len(state.lesson.training)
    text = tr(
        "The vote is added to each row's score F. The scores now call {wrong:,} of the {rows:,} "
        "rows wrongly."
    ).format(wrong=round(state.model.rounds[-1].train_error * rows), rows=rows)
    lines = []
    for row, remark in _examples(state)[-1:]:
        score, vote = float(state.scores[state.booster, row]), state.votes[row]
        template = "{f} + {v}" if vote >= 0 else "{f} − {v}"
        numbers = filled(template, f=round(score - vote, 12), v=abs(vote))
        lines.append(Line("F", tr("F before + v"), numbers, round(score, 12), remark))
    return WorkedStep(tr("The score"), text, tuple(lines))


def _residual(state: RoundState) -> WorkedStep:
    text = tr(
        "A row weighs the risk that it still has of the wrong class. The normaliser T, the total "
        "of those risks, makes the weights sum to 1."
    )
    exponents = 2 * np.where(state.is_own, 1, -1) * state.scores[state.booster]
    cases = state.lesson.training.weights
    shares = np.ones(len(exponents)) if cases is None else cases
    total = float(shares @ expit(-exponents))
    formula = ("1" if cases is None else tr("case weight")) + " / (1 + exp(2 y F)) / T"
    lines = []
    for row, remark in _examples(state):
        numbers = filled("{c} / (1 + exp({f})) / {t}", c=shares[row], f=exponents[row], t=total)
        lines.append(Line("w′", formula, numbers, float(state.after[row]), remark))
    return WorkedStep(tr("New weights"), text, tuple(lines))


def _examples(state: RoundState) -> list[tuple[int, str]]:
    """The first row that the rule gets right, and the first that it gets wrong."""
    wrong, places = state.rule_is_wrong, state.lesson.training.rows
    kinds = (
        (~wrong, tr("Row {row}, which the rule gets right")),
        (wrong, tr("Row {row}, which the rule gets wrong")),
    )
    firsts = [(int(marked.argmax()), text) for marked, text in kinds if marked.any()]
    return [(row, text.format(row=places[row] + 1)) for row, text in firsts]
